//===- FixerTest.cpp - Applying fixes to files ----------------------------===//

#include "libtorch-tidy/Report/Fixer.h"
#include "libtorch-tidy/Support/Files.h"
#include "libtorch-tidy/Support/Text.h"
#include "llvm/Support/FileUtilities.h"
#include "gtest/gtest.h"

using namespace torchtidy;

namespace {

struct Fixer : testing::Test {
  void SetUp() override {
    int FD = -1;
    llvm::SmallString<128> Name;
    ASSERT_FALSE(llvm::sys::fs::createTemporaryFile("fixer", "cpp", FD, Name));
    llvm::raw_fd_ostream(FD, /*shouldClose=*/true) << "keep(a + b);";
    Path = Name.str();
    Remover.setFile(Path);
  }

  std::string apply(const std::vector<std::vector<Edit>> &Fixes,
                    llvm::StringRef Analysed = "keep(a + b);") {
    std::vector<Finding> Findings(Fixes.size());
    for (size_t I = 0; I < Fixes.size(); ++I)
      Findings[I].Fix = Fixes[I];
    return toString(
        applyFixes(Findings, false, {{Path, hashContents(Analysed)}}, Applied));
  }

  std::string Path;
  llvm::FileRemover Remover;
  unsigned Applied = 0;
};

TEST_F(Fixer, InsertionsAtOnePlaceCompose) {
  EXPECT_EQ(apply({{{Path, 5, 0, "("}, {Path, 10, 0, ").detach()"}},
                   {{Path, 5, 0, "("}, {Path, 10, 0, ").clone()"}}}),
            "");
  EXPECT_EQ(readFile(Path), "keep(((a + b).detach()).clone());");
}

TEST_F(Fixer, AFixThatOverlapsAnotherIsLeftOutWhole) {
  EXPECT_EQ(
      apply({{{Path, 5, 5, "c"}}, {{Path, 0, 0, "x"}, {Path, 6, 0, "y"}}}), "");
  EXPECT_EQ(readFile(Path), "keep(c);");
  EXPECT_EQ(Applied, 1U);
}

TEST_F(Fixer, EditsThatDoNotFitAreRefused) {
  EXPECT_NE(apply({{{Path, 5, 5, "c"}, {Path, 6, 1, "d"}}}), "");
  EXPECT_NE(apply({{{Path, 10, 5, "c"}}}), "");
  EXPECT_EQ(readFile(Path), "keep(a + b);");
}

TEST_F(Fixer, AFileThatChangedIsLeftAlone) {
  EXPECT_EQ(apply({{{Path, 5, 5, "c"}}}, "keep(a - b);"),
            "'" + Path +
                "' was not fixed: it has changed since it was analysed");
  EXPECT_EQ(readFile(Path), "keep(a + b);");
  EXPECT_EQ(Applied, 0U);
}

} // namespace
