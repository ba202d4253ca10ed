#include "Confirm/Trace/Process.h"
#include "libtorch-tidy/Support/Files.h"
#include "libtorch-tidy/Support/Paths.h"
#include "llvm/Support/FileSystem.h"
#include <cstdlib>
#include <gtest/gtest.h>

using namespace llvm;

namespace torchtidy::confirm {
namespace {

TEST(Process, ShortensPathsInAFolderEnteredThroughALink) {
  SmallString<128> Before, Folder;
  ASSERT_FALSE(sys::fs::current_path(Before));
  ASSERT_FALSE(sys::fs::createUniqueDirectory("process", Folder));
  const std::string Link = (Folder + ".link").str();
  ASSERT_FALSE(sys::fs::create_link(Folder, Link));
  const auto Enter = [](const char *Where) {
    EXPECT_FALSE(sys::fs::set_current_path(Where));
    setenv("PWD", Where, /*replace=*/1);
  };
  Enter(Link.c_str());
  EXPECT_EQ(displayPath(realPath(Folder) + "/train.cpp"), "train.cpp");
  Enter(Before.c_str());
  EXPECT_FALSE(sys::fs::remove(Link));
  EXPECT_FALSE(sys::fs::remove(Folder));
}

} // namespace
} // namespace torchtidy::confirm
