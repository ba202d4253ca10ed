//===- Command.cpp - How to parse one file --------------------------------===//

#include "libtorch-tidy/Project/Command.h"
#include "libtorch-tidy/Project/Cuda.h"
#include "libtorch-tidy/Project/Resources.h"
#include "libtorch-tidy/Support/Paths.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Process.h"

using namespace llvm;

namespace torchtidy::driver {

StringRef macroName(StringRef Flag) {
  return Flag.drop_front(2).take_until(
      [](char C) { return C == '=' || C == '('; });
}

bool isLibraryMacro(StringRef Name) {
  return Name != "TORCH_EXTENSION_NAME" &&
         any_of(std::initializer_list<StringRef>{"_", "NDEBUG", "USE_CUDA",
                                                 "USE_ROCM", "USE_DISTRIBUTED",
                                                 "USE_C10D_", "USE_RPC",
                                                 "USE_TENSORPIPE", "C10_",
                                                 "AT_", "TORCH_", "Py_"},
                [&](StringRef Prefix) { return Name.starts_with(Prefix); });
}

void Command::addInclude(StringRef Flag, StringRef Path) {
  IncludeDir Dir{Flag.str(), absolutePath(Path, Directory)};
  // pkg-config names a library's folder as it would the project's.
  if (Flag == "-I" && (isBelow(Dir.Path, "/usr/include") ||
                       isBelow(Dir.Path, "/usr/local/include")))
    Dir.Flag = "-isystem";
  // Naming a standard folder again would break libstdc++'s #include_next.
  if (Dir.Path != "/usr/include" && !is_contained(Includes, Dir))
    Includes.push_back(std::move(Dir));
}

bool Command::hasStandard() const {
  return any_of(Language,
                [](StringRef Flag) { return Flag.starts_with("-std="); });
}

bool Command::isCuda() const { return CompiledAsCuda || isCudaFile(File); }

void Command::prepend(const Command &Earlier) {
  const auto Prepend = [&](auto Command::*List) {
    (this->*List)
        .insert((this->*List).begin(), (Earlier.*List).begin(),
                (Earlier.*List).end());
  };
  Prepend(&Command::Language);
  Prepend(&Command::Macros);
  Prepend(&Command::Includes);
  Prepend(&Command::Forced);
  Prepend(&Command::Deferred);
  Prepend(&Command::FlagFiles);
  Prepend(&Command::Unread);
  Generated.insert(Earlier.Generated.begin(), Earlier.Generated.end());
}

std::vector<std::string> Command::arguments() const {
  std::vector<std::string> Args{
      "/usr/bin/clang++", "-fsyntax-only", "-w", "-ferror-limit=0",
      "-fno-spell-checking", "-fno-caret-diagnostics",
      "-resource-dir=" + clangResourceDir(),
      // Some warnings are errors by default, though GCC accepts the code.
      "-Wno-everything",
      // Clang has no clones of a template. The rest are MSVC's.
      "-Dtarget_clones(...)=unused", "-fdeclspec", "-D__int64=long long",
      "-D__forceinline=inline"};
  // A command's own sysroot comes later, and wins.
  if (!fallbackSysroot().empty())
    append_range(Args,
                 std::vector<std::string>{"--sysroot=" + fallbackSysroot(),
                                          "-idirafter/usr/local/include",
                                          "-idirafter/usr/include"});
  append_range(Args, Language);
  append_range(Args, Macros);
  for (const IncludeDir &Dir : Includes)
    Args.insert(Args.end(), {Dir.Flag, Dir.Path});
  // Past the driver, which would look for a GCC precompiled header beside it.
  for (const std::string &Header : Forced)
    Args.insert(Args.end(), {"-Xclang", "-include", "-Xclang", Header});
  Args.emplace_back(isHip(*this) ? "-xhip" : isCuda() ? "-xcuda" : "-xc++");
  return Args;
}

std::vector<IncludeDir> Command::environmentIncludes() const {
  std::vector<IncludeDir> Dirs;
  for (const auto &[Variable, Flag] :
       {std::pair("CPATH", "-I"), std::pair("CPLUS_INCLUDE_PATH", "-isystem")})
    if (const std::string List = sys::Process::GetEnv(Variable).value_or("");
        !List.empty())
      // An empty element is the working directory.
      for (const StringRef Dir : split(List, ':'))
        Dirs.push_back(
            {Flag, absolutePath(Dir.empty() ? "." : Dir, Directory)});
  return Dirs;
}

std::vector<std::string> Command::identity() const {
  std::vector<std::string> Parts = arguments();
  for (const IncludeDir &Dir : environmentIncludes())
    Parts.insert(Parts.end(), {Dir.Flag, Dir.Path});
  for (const auto &[Path, Text] : Generated)
    Parts.insert(Parts.end(), {Path, Text});
  append_range(Parts, Carried);
  return Parts;
}

} // namespace torchtidy::driver
