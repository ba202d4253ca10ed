//===- Command.cpp - How to parse one file --------------------------------===//

#include "Command.h"
#include "Cuda.h"
#include "Options.h"
#include "Tree.h"
#include "libtorch-tidy/Driver/Resources.h"
#include "libtorch-tidy/Support/Files.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;

namespace torchtidy::driver {

/// Flags that both GCC and Clang take and that change what the code means.
static bool isLanguageFlag(StringRef Flag) {
  for (const StringRef Prefix :
       {"-std=", "-stdlib=", "--sysroot=", "--target=", "--gcc-toolchain=",
        "--gcc-install-dir=", "--cuda-path=", "-nostdinc", "-march=", "-mavx",
        "-msse", "-mssse"})
    if (Flag.starts_with(Prefix))
      return true;
  if (is_contained({"-m32", "-m64", "-mfma", "-mf16c", "-pthread"}, Flag))
    return true;
  return (Flag.consume_front("-fno-") || Flag.consume_front("-f")) &&
         is_contained({"exceptions", "rtti", "signed-char", "unsigned-char",
                       "char8_t", "ms-extensions", "access-control",
                       "operator-names", "sized-deallocation", "declspec"},
                      Flag);
}

/// Flags that change only the output, which would split preambles for nothing.
static bool isOutputFlag(StringRef Flag) {
  return any_of(std::initializer_list<StringRef>{"-W", "-O", "-g", "-M", "-l",
                                                 "-L", "-fPI", "-fpi"},
                [&](StringRef Prefix) { return Flag.starts_with(Prefix); }) ||
         is_contained(
             {"-c", "-w", "-S", "-E", "-pipe", "-pedantic", "-fsyntax-only"},
             Flag);
}

/// nvcc's own flags, which only change the device code that it makes.
static bool isNvccFlag(StringRef Flag) {
  Flag = Flag.ltrim('-');
  return any_of(
      std::initializer_list<StringRef>{
          "arch", "code", "expt-", "extended-lambda", "forward-unknown", "rdc",
          "use_fast_math", "lineinfo", "Xcompiler", "Xptxas", "Xcudafe",
          "Xfatbin", "compiler-", "ccbin", "threads", "maxrregcount", "diag-",
          "default-stream"},
      [&](StringRef Prefix) { return Flag.starts_with(Prefix); });
}

StringRef macroName(StringRef Flag) {
  return Flag.drop_front(2).take_until(
      [](char C) { return C == '=' || C == '('; });
}

void Command::addInclude(StringRef Flag, StringRef Path) {
  IncludeDir Dir{Flag.str(), absolutePath(Path, Directory)};
  // Naming a standard folder again would break libstdc++'s #include_next.
  if (Dir.Path != "/usr/include" && !is_contained(Includes, Dir))
    Includes.push_back(std::move(Dir));
}

bool Command::hasStandard() const {
  return any_of(Language,
                [](StringRef Flag) { return Flag.starts_with("-std="); });
}

void Command::add(ArrayRef<std::string> All, bool PassUnknown) {
  // CMake wraps a precompiled header's flags in -Xclang.
  SmallVector<std::pair<StringRef, bool>> Args;
  for (size_t I = 0; I < All.size(); ++I) {
    const bool Wrapped = All[I] == "-Xclang" && I + 1 < All.size();
    Args.emplace_back(All[I += Wrapped], Wrapped);
  }
  for (size_t I = 0; I < Args.size(); ++I) {
    StringRef Flag = Args[I].first;
    StringRef Value;
    const auto Takes = [&](StringRef Name, bool MayJoin) {
      if (Flag == Name)
        Value = I + 1 < Args.size() ? Args[++I].first : "";
      else if (MayJoin && Flag.starts_with(Name))
        Value = Flag.drop_front(Name.size()).ltrim('=');
      else
        return false;
      Flag = Name;
      return true;
    };
    const auto TakesAny = [&](std::initializer_list<StringRef> Names,
                              bool MayJoin) {
      return any_of(Names,
                    [&](StringRef Name) { return Takes(Name, MayJoin); });
    };
    if (TakesAny({"-o", "-x", "-MF", "-MT", "-MQ", "-include-pch", "-arch",
                  "-Xlinker", "--param", "-mllvm", "-Xptxas", "-Xcudafe",
                  "-Xfatbin"},
                 false))
      continue;
    if (Takes("--options-file", true) || Takes("-optf", true)) {
      BumpPtrAllocator Memory;
      StringSaver Saver(Memory);
      SmallVector<const char *> Words;
      cl::TokenizeGNUCommandLine(readFile(absolutePath(Value, Directory)),
                                 Saver, Words);
      erase_if(Words, [](StringRef Word) {
        return Word.starts_with("--options-file") || Word.starts_with("-optf");
      });
      add(std::vector<std::string>(Words.begin(), Words.end()), PassUnknown);
      continue;
    }
    if (Takes("--include-path", true) || Takes("--system-include", true)) {
      addInclude(Flag == "--include-path" ? "-I" : "-isystem", Value);
      continue;
    }
    if (Takes("--define-macro", true)) {
      Macros.push_back(("-D" + Value).str());
      continue;
    }
    if (TakesAny({"-I", "-isystem", "-iquote", "-idirafter"}, true)) {
      addInclude(Flag, Value);
    } else if (TakesAny({"-D", "-U"}, true)) {
      Macros.push_back((Flag + Value).str());
    } else if (TakesAny({"-include", "--include", "-imacros"}, false) ||
               Takes("--include=", true)) {
      const std::string Local = absolutePath(Value, Directory);
      Forced.push_back(sys::fs::exists(Local) ? Local : Value.str());
    } else if (TakesAny({"-isysroot", "--sysroot"}, false)) {
      Language.push_back("--sysroot=" + absolutePath(Value, Directory));
    } else if (Takes("-target", false)) {
      Language.push_back("--target=" + Value.str());
    } else if (TakesAny({"-std", "--std"}, false) || Takes("--std=", true)) {
      Language.push_back("-std=" + Value.str());
    } else if (isLanguageFlag(Flag) ||
               (PassUnknown && Flag.starts_with("-") && !isOutputFlag(Flag) &&
                !isNvccFlag(Flag))) {
      if (Args[I].second)
        Language.emplace_back("-Xclang");
      Language.push_back(Flag.str());
    }
  }
}

std::vector<std::string> Command::arguments() const {
  std::vector<std::string> Args{
      "/usr/bin/clang++", "-fsyntax-only", "-w", "-ferror-limit=0",
      "-fno-spell-checking", "-fno-caret-diagnostics",
      "-resource-dir=" + clangResourceDir(),
      // GCC accepts these, so real code has them.
      "-Wno-c++11-narrowing", "-Wno-register", "-Wno-invalid-specialization",
      "-Wno-missing-template-arg-list-after-template-kw",
      "-Wno-non-pod-varargs"};
  append_range(Args, Language);
  append_range(Args, Macros);
  for (const IncludeDir &Dir : Includes)
    Args.insert(Args.end(), {Dir.Flag, Dir.Path});
  // Past the driver, which would look for a GCC precompiled header beside it.
  for (const std::string &Header : Forced)
    Args.insert(Args.end(), {"-Xclang", "-include", "-Xclang", Header});
  Args.emplace_back(isCudaFile(File) ? "-xcuda" : "-xc++");
  return Args;
}

} // namespace torchtidy::driver
