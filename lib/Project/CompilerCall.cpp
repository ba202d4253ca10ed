//===- CompilerCall.cpp - Finding the compiler in a command ---------------===//

#include "CompilerCall.h"
#include "ResponseFiles.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace torchtidy::driver {

/// A name may have a target, a version or a wrapper's suffix around it, as in
/// `aarch64-linux-gnu-g++-13` or `nvcc_wrapper`.
static std::optional<Dialect> compilerNamed(StringRef Word) {
  if (Word.starts_with("-") || Word.contains('='))
    return std::nullopt;
  const std::string File =
      sys::path::filename(Word, sys::path::Style::windows).lower();
  StringRef Name = File;
  Name.consume_back(".exe");
  Name = Name.rtrim("0123456789.-");
  if (Name == "cl" || Name == "icl" || Name.ends_with("-cl"))
    return Dialect::Msvc;
  SmallVector<StringRef> Parts;
  SplitString(Name, Parts, "-_");
  if (is_contained(Parts, "nvcc"))
    return Dialect::Nvcc;
  if (!Parts.empty() &&
      (Parts.back().ends_with("++") ||
       is_contained({"cc", "gcc", "clang", "icc", "icpc", "icx", "icpx",
                     "hipcc", "mpicc", "mpicxx"},
                    Parts.back())))
    return Dialect::Gnu;
  return std::nullopt;
}

static bool isMsvcFlag(StringRef Word) {
  return is_contained({"/nologo", "/TP", "/EHsc"}, Word) ||
         Word.starts_with("/std:") ||
         (Word.starts_with("/D") && !Word.drop_front().contains('/'));
}

/// Whether it is a flag that compilers take and launchers do not.
static bool isCompilerFlag(StringRef Word) {
  return isMsvcFlag(Word) ||
         any_of(ArrayRef<StringRef>{"-D", "-U", "-I", "-isystem", "-include",
                                    "-std", "@"},
                [&](StringRef Start) { return Word.starts_with(Start); });
}

/// Whether the next word is a value, though it may be spelled like a compiler.
static bool takesName(StringRef Word) {
  return is_contained(
      {"-x", "-o", "-B", "-ccbin", "--compiler-bindir", "-u", "--unset"}, Word);
}

/// Whether it is a whole command in one word, and not a path with spaces.
static bool isScript(StringRef Word) {
  return !Word.starts_with("-") &&
         (Word.contains(" -") || Word.contains(" /") || Word.contains(" @"));
}

static CompilerCall callOf(Dialect Compiler, ArrayRef<std::string> Flags) {
  CompilerCall Call{Compiler, Flags.vec(), {}, {}};
  for (const StringRef Word : Flags)
    if (Word.starts_with("`") ||
        (Word.starts_with("$") && Word != "$@" && !Word.contains("ORIGIN"))) {
      Call.Unexpanded = Word.str();
      break;
    }
  return Call;
}

/// In one program's words. A compiler's name counts only before its flags.
static std::optional<CompilerCall> byName(ArrayRef<std::string> Words,
                                          bool OnWindows) {
  for (size_t I = 0; I < Words.size() && !isCompilerFlag(Words[I]); ++I) {
    const ArrayRef<std::string> Rest = Words.drop_front(I + 1);
    if (isScript(Words[I]))
      if (const auto Script = splitWords(Words[I], OnWindows);
          Script.size() > 1)
        if (std::optional<CompilerCall> Call =
                findCompilerCall(Script, OnWindows);
            Call && !Call->Flags.empty()) {
          append_range(Call->Flags, Rest);
          return Call;
        }
    if (takesName(Words[I]))
      ++I;
    else if (const std::optional<Dialect> Compiler = compilerNamed(Words[I]))
      return callOf(*Compiler, Rest);
  }
  return std::nullopt;
}

/// In one program's words, for a compiler with a name of its own.
static std::optional<CompilerCall> byFlags(ArrayRef<std::string> Words,
                                           bool /*OnWindows*/) {
  const auto *First = find_if(Words, isCompilerFlag);
  // A shell has `-c` too, but a script follows it.
  const auto *Compile = find(Words, "-c");
  const bool Compiles =
      Compile != Words.end() &&
      (Compile + 1 == Words.end() || StringRef(Compile[1]).starts_with("-"));
  if (First == Words.end() && !Compiles && !is_contained(Words, "-o"))
    return std::nullopt;
  // A launcher's own options may end with `--`.
  const auto *Dashes = std::find(Words.begin(), First, "--");
  if (Dashes != First)
    Words = Words.drop_front(Dashes - Words.begin() + 1);
  return callOf(any_of(Words, isMsvcFlag) ? Dialect::Msvc : Dialect::Gnu,
                Words);
}

/// The words of each program that a line of a shell runs.
static std::vector<std::vector<std::string>>
programsIn(ArrayRef<std::string> Words) {
  std::vector<std::vector<std::string>> Programs(1);
  for (StringRef Word : Words) {
    if (is_contained({"&&", "||", "|", ";"}, Word)) {
      Programs.emplace_back();
      continue;
    }
    // A macro's value may end with a semicolon too.
    const bool Ends = Word.ends_with(";") && !isCompilerFlag(Word) &&
                      none_of(Programs.back(), isCompilerFlag);
    Programs.back().push_back(Word.drop_back(Ends ? 1 : 0).str());
    if (Ends)
      Programs.emplace_back();
  }
  return Programs;
}

std::optional<CompilerCall> findCompilerCall(ArrayRef<std::string> Words,
                                             bool OnWindows) {
  const std::vector<std::vector<std::string>> Programs = programsIn(Words);
  for (const auto Find : {byName, byFlags}) {
    std::vector<std::string> Folders;
    for (const std::vector<std::string> &Program : Programs) {
      if (Program.size() > 1 && Program.front() == "cd") {
        Folders.push_back(Program.back());
      } else if (std::optional<CompilerCall> Call = Find(Program, OnWindows)) {
        Call->Folders.insert(Call->Folders.begin(), Folders.begin(),
                             Folders.end());
        return Call;
      }
    }
  }
  return std::nullopt;
}

} // namespace torchtidy::driver
