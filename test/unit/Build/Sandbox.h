//===- Sandbox.h - A project in a temporary folder --------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_TEST_UNIT_BUILD_SANDBOX_H
#define LIBTORCH_TIDY_TEST_UNIT_BUILD_SANDBOX_H

#include "Project/Build/Builds.h"
#include "libtorch-tidy/Project/Tree.h"
#include "libtorch-tidy/Support/Paths.h"
#include "libtorch-tidy/Support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "gtest/gtest.h"

class Sandbox : public testing::Test {
protected:
  void SetUp() override {
    llvm::SmallString<128> Made;
    ASSERT_FALSE(llvm::sys::fs::createUniqueDirectory("build-test", Made));
    Root = torchtidy::realPath(Made);
  }
  void TearDown() override { (void)!llvm::sys::fs::remove_directories(Root); }

  void write(llvm::StringRef Name, llvm::StringRef Text = "") {
    const std::string Path = Root + "/" + Name.str();
    ASSERT_FALSE(
        llvm::sys::fs::create_directories(llvm::sys::path::parent_path(Path)));
    llvm::cantFail(torchtidy::replaceFile(Path, Text));
  }

  std::vector<torchtidy::driver::Command> commands(llvm::StringRef File) {
    using namespace torchtidy::driver;
    Tree Files;
    Files.scan(Root);
    IncludeScanner Scanner;
    return Builds(
               Root, [&] { return llvm::ArrayRef(Files.Scripts); }, Scanner)
        .commandsFor(Root + "/" + File.str(), /*MayBorrow=*/true);
  }

  /// Those of each command, with ` | ` between, and without the root.
  std::string flags(llvm::StringRef File) {
    std::vector<std::string> Each;
    for (const torchtidy::driver::Command &C : commands(File)) {
      std::vector<std::string> Words = C.Macros;
      for (const auto &Deferred : C.Deferred)
        Words.push_back(Deferred.Flag);
      llvm::sort(Words);
      for (const auto &Dir : C.Includes)
        Words.push_back(Dir.Flag + Dir.Path);
      for (const std::string &Header : C.Forced)
        Words.push_back("-include " + Header);
      Each.push_back(llvm::join(Words, " "));
    }
    return torchtidy::replaceAll(llvm::join(Each, " | "), Root + "/", "");
  }

  static std::string repeated(llvm::StringRef Text, size_t Count) {
    return llvm::join(std::vector<llvm::StringRef>(Count, Text), "");
  }

  std::string Root;
};

#endif // LIBTORCH_TIDY_TEST_UNIT_BUILD_SANDBOX_H
