//===- Git.cpp - Asking git, without changing the repository --------------===//

#include "Git.h"
#include "libtorch-tidy/Support/Files.h"
#include "libtorch-tidy/Support/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include <unistd.h>

using namespace llvm;

namespace torchtidy {

static bool isInCheckout(StringRef Folder) {
  const std::string Real = realPath(Folder);
  for (StringRef Dir = Real; !Dir.empty(); Dir = sys::path::parent_path(Dir))
    if (sys::fs::exists(Dir + "/.git"))
      return true;
  return false;
}

/// A hook's variables hold for the folder that it runs in, and git runs in
/// another.
static std::vector<std::string> environmentFor(const Git &Repository) {
  std::vector<std::string> Entries;
  for (char **Entry = environ; *Entry; ++Entry) {
    const auto [Name, Value] = StringRef(*Entry).split('=');
    if (Repository.IsSubmodule &&
        is_contained({"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE",
                      "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY"},
                     Name))
      continue;
    // By itself it would make git take any folder for the top of the checkout.
    if (Name == "GIT_DIR" && !std::getenv("GIT_WORK_TREE") &&
        isInCheckout(Repository.Folder))
      continue;
    Entries.push_back(Name == "GIT_DIR" || Name == "GIT_WORK_TREE"
                          ? (Name + "=" + realPath(Value)).str()
                          : *Entry);
  }
  return Entries;
}

Expected<std::string> Git::run(ArrayRef<StringRef> Args,
                               StringRef Input) const {
  const ErrorOr<std::string> Program = sys::findProgramByName("git");
  if (!Program)
    return createStringError("git is not on the path");
  SmallString<128> Streams[3];
  FileRemover Removers[3];
  for (const auto [Path, Remover] : zip(Streams, Removers)) {
    if (const std::error_code Failed =
            sys::fs::createTemporaryFile("libtorch-tidy-git", "", Path))
      return createStringError("cannot create a temporary file: " +
                               Failed.message());
    Remover.setFile(Path);
  }
  if (Error E = replaceFile(Streams[0], Input))
    return E;

  // Even `git diff` rewrites the index unless it is told not to.
  SmallVector<StringRef> Command{"git", "--no-optional-locks",
                                 "-c",  "diff.autoRefreshIndex=false",
                                 "-C",  Folder};
  append_range(Command, Args);
  const std::vector<std::string> Entries = environmentFor(*this);
  const SmallVector<StringRef> Environment(Entries.begin(), Entries.end());
  const int Status = sys::ExecuteAndWait(
      *Program, Command, ArrayRef(Environment),
      {Streams[0].str(), Streams[1].str(), Streams[2].str()});
  const auto Printed = MemoryBuffer::getFile(Streams[Status == 0 ? 1 : 2]);
  if (!Printed)
    return errorCodeToError(Printed.getError());
  const StringRef Text = (*Printed)->getBuffer();
  if (Status != 0)
    return createStringError("git " + Args.front() + ": " + Text.trim());
  return Text.str();
}

Expected<std::vector<std::string>> Git::read(ArrayRef<StringRef> Ids) const {
  std::string Printed;
  if (Error E = run({"cat-file", "--batch"}, join(Ids, "\n")).moveInto(Printed))
    return E;
  // Each object is `ID TYPE SIZE`, a line break, its bytes and a line break.
  std::vector<std::string> Objects;
  for (StringRef Rest = Printed; Objects.size() < Ids.size();) {
    const auto [Header, Body] = Rest.split('\n');
    size_t Size = 0;
    if (Header.rsplit(' ').second.getAsInteger(10, Size))
      return createStringError("git cat-file: " + Header);
    Objects.push_back(Body.take_front(Size).str());
    Rest = Body.substr(Size + 1);
  }
  return Objects;
}

} // namespace torchtidy
