//===- Flags.cpp - Compile flags between clangd and the driver ------------===//

#include "Flags.h"
#include "libtorch-tidy/Project/Flags.h"
#include "libtorch-tidy/Project/Project.h"
#include "libtorch-tidy/Support/Files.h"
#include "libtorch-tidy/Support/Text.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"
#include <mutex>

using namespace llvm;
using namespace torchtidy::driver;
using clang::tooling::CompileCommand;

namespace torchtidy::editor {

static std::vector<std::string> flagsOf(const Command &C) {
  std::vector<std::string> Flags = C.Macros;
  for (const IncludeDir &Dir : C.Includes)
    Flags.push_back(Dir.Flag + Dir.Path);
  return Flags;
}

std::vector<std::string>::iterator findFile(CompileCommand &C) {
  return find_if(C.CommandLine, [&](StringRef Arg) {
    return sys::path::filename(Arg) == sys::path::filename(C.Filename);
  });
}

static std::vector<std::string> infer(const std::string &File,
                                      StringRef Folder) {
  Request Asked;
  Asked.Folder = Folder;
  const std::optional<Command> C = expectedToOptional(
      Project(Asked, [](StringRef) { return ExtraFlags(); }).commandFor(File));
  if (!C)
    return {};
  std::vector<std::string> Flags = C->Language;
  append_range(Flags, flagsOf(*C));
  for (const std::string &Header : C->Forced)
    Flags.insert(Flags.end(), {"-include", Header});
  if (C->isCuda() || !isSourceFile(File))
    Flags.emplace_back(C->isCuda() ? C->arguments().back() : "-xc++-header");
  return Flags;
}

void inferFlags(CompileCommand &Fallback, const std::string &File,
                StringRef Folder) {
  if (!isSourceFile(File) && !isHeaderFile(File) && !isFragment(File))
    return;
  // clangd asks at each edit, and the answer rests on the saved text.
  static std::mutex Mutex;
  static StringMap<std::pair<uint64_t, std::vector<std::string>>> Known;
  const std::lock_guard<std::mutex> Lock(Mutex);
  auto &[Hash, Flags] = Known[File];
  if (const uint64_t Now = hashContents(readFile(File));
      Now != std::exchange(Hash, Now))
    Flags = infer(File, Folder);
  std::vector<std::string> &Line = Fallback.CommandLine;
  Line.insert(findFile(Fallback), Flags.begin(), Flags.end());
}

std::vector<std::string> addedFlags(const CompileCommand &Before,
                                    const CompileCommand &After) {
  const auto Read = [](const CompileCommand &Whole) {
    Command C{Whole.Filename, Whole.Directory};
    addUserFlags(C, ArrayRef(Whole.CommandLine)
                        .drop_front(!Whole.CommandLine.empty())
                        .take_until([](StringRef Arg) { return Arg == "--"; }));
    return flagsOf(C);
  };
  const std::vector<std::string> Old = Read(Before);
  std::vector<std::string> Added = Read(After);
  erase_if(Added, [&](const std::string &Flag) {
    return is_contained(Old, Flag) || !json::isUTF8(Flag);
  });
  return Added;
}

std::string databaseOf(const CompileCommand &Listed) {
  for (StringRef Dir = Listed.Directory; !Dir.empty();
       Dir = sys::path::parent_path(Dir)) {
    if (sys::fs::exists(Dir + "/compile_commands.json"))
      return Dir.str();
    if (sys::fs::exists(Dir + "/compile_flags.txt"))
      break;
  }
  return "";
}

} // namespace torchtidy::editor
