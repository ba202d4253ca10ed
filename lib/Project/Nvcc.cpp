//===- Nvcc.cpp - nvcc's command line -------------------------------------===//

#include "Nvcc.h"
#include "ResponseFiles.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Twine.h"

using namespace llvm;

namespace torchtidy::driver {
namespace {

enum Takes : uint8_t {
  Nothing,
  /// After `=` or as the next word; after a single letter, also directly.
  Value,
  /// Values, separated by commas.
  List,
};

struct NvccOption {
  /// What follows `--`, and what follows `-`.
  StringRef Long, Short;
  Takes Argument = Nothing;
  /// The flag of GCC's that takes each of the values.
  StringRef Becomes = {};
};

/// GCC or Clang has one of their names too.
constexpr NvccOption SharedOptions[] = {
    {"define-macro", "D", List, "-D"},
    {"undefine-macro", "U", List, "-U"},
    {"include-path", "I", List, "-I"},
    {"system-include", "isystem", List, "-isystem"},
    {"pre-include", "include", List, "-include"},
    {"std", "std", Value, "-std="},
    {"optimize", "O", Value, "-O"},
    {"x", "x", Value, "-x"},
    {"output-file", "o", Value},
    {"linker-options", "Xlinker", List},
    {"gpu-architecture", "arch", Value},
    {"device-debug", "G"},
    {"threads", "t", Value},
    {"Werror", "Werror", List},
};

constexpr NvccOption OwnOptions[] = {
    {"compiler-options", "Xcompiler", List},
    {"options-file", "optf", List},
    {"default-stream", "default-stream", Value},
    {"relocatable-device-code", "rdc", Value},
    {"device-c", "dc"},
    {"extended-lambda", "extended-lambda"},
    {"expt-extended-lambda", "expt-extended-lambda"},
    {"expt-relaxed-constexpr", "expt-relaxed-constexpr"},
    // These change only the device's code, or how it is made.
    {"ptxas-options", "Xptxas", List},
    {"nvlink-options", "Xnvlink", List},
    {"archive-options", "Xarchive", List},
    {"cudafe-options", "Xcudafe", List},
    {"fatbin-options", "Xfatbin", List},
    {"cicc-options", "Xcicc", List},
    {"compiler-bindir", "ccbin", Value},
    {"generate-code", "gencode", List},
    {"gpu-code", "code", List},
    {"maxrregcount", "maxrregcount", Value},
    {"ftz", "ftz", Value},
    {"fmad", "fmad", Value},
    {"prec-div", "prec-div", Value},
    {"prec-sqrt", "prec-sqrt", Value},
    {"cudart", "cudart", Value},
    {"diag-error", "diag-error", List},
    {"diag-suppress", "diag-suppress", List},
    {"diag-warn", "diag-warn", List},
    {"use_fast_math", "use_fast_math"},
    {"generate-line-info", "lineinfo"},
    {"allow-unsupported-compiler", "allow-unsupported-compiler"},
    {"forward-unknown-to-host-compiler", "forward-unknown-to-host-compiler"},
    {"forward-unknown-to-host-linker", "forward-unknown-to-host-linker"},
    {"forward-unknown-opts", "forward-unknown-opts"},
};

struct Match {
  const NvccOption *Option = nullptr;
  /// Unless it is the next word.
  std::optional<StringRef> Value;
};

Match lookUp(StringRef Word, ArrayRef<NvccOption> Table) {
  StringRef Name = Word.split('=').first;
  const bool IsLong = Name.consume_front("--");
  if (!IsLong && !Name.consume_front("-"))
    return {};
  for (const NvccOption &Option : Table)
    if (Name == (IsLong ? Option.Long : Option.Short))
      return {&Option, Word.contains('=')
                           ? std::optional(Word.split('=').second)
                           : std::nullopt};
  for (const NvccOption &Option : Table)
    if (!IsLong && !Option.Becomes.empty() && Name.take_front() == Option.Short)
      return {&Option, Word.drop_front(2)};
  return {};
}

/// A comma between double quotes or after a backslash separates nothing.
std::vector<std::string> splitList(StringRef Text, bool OnWindows) {
  const StringRef Escapable = OnWindows ? ",\"" : ",\"\\";
  std::vector<std::string> Values(1);
  bool Quoted = false;
  for (size_t I = 0; I < Text.size(); ++I) {
    if (Text[I] == '\\' && I + 1 < Text.size() &&
        Escapable.contains(Text[I + 1])) {
      Values.back() += Text[++I];
    } else if (Text[I] == ',' && !Quoted) {
      Values.emplace_back();
    } else {
      Quoted ^= Text[I] == '"';
      Values.back() += Text[I];
    }
  }
  erase(Values, "");
  return Values;
}

class Translator {
public:
  Translator(Command &C, const BuildMachine &Machine)
      : C(C), OnWindows(Machine.IsWindows), Files(C, Machine, OnWindows) {}

  void read(ArrayRef<std::string> Words) {
    for (size_t I = 0; I < Words.size(); ++I) {
      Match Found = lookUp(Words[I], OwnOptions);
      if (!Found.Option)
        Found = lookUp(Words[I], SharedOptions);
      if (!Found.Option) {
        Flags.Translated.push_back(Words[I]);
        continue;
      }
      if (Found.Option->Argument != Nothing && !Found.Value) {
        if (I + 1 == Words.size())
          return C.Unread.push_back("the flag '" + Words[I] + "' has no value");
        Found.Value = Words[++I];
      }
      if (Found.Option->Argument != List)
        apply(*Found.Option, Found.Value.value_or(""));
      else
        for (const std::string &One : splitList(*Found.Value, OnWindows))
          apply(*Found.Option, One);
    }
  }

  NvccFlags finish() {
    append_range(Flags.Translated, Undefined);
    return std::move(Flags);
  }

private:
  void apply(const NvccOption &Option, StringRef Value) {
    const StringRef Name = Option.Short;
    if (Name == "Xcompiler")
      // nvcc pastes it into a command line, which is split again.
      append_range(Flags.ForHost, splitWords(Value, OnWindows));
    else if (Name == "optf")
      Files.read(Value, [&](ArrayRef<std::string> More) { read(More); });
    else if (Name == "U")
      Undefined.push_back("-U" + Value.str());
    else if (!Option.Becomes.empty() && !Value.empty())
      Flags.Translated.push_back(
          (Option.Becomes + (Name == "D" ? Value : Value.trim('"'))).str());
    else if (Name == "dc" || (Name == "rdc" && Value == "true"))
      Flags.Implied.emplace_back("__CUDACC_RDC__");
    else if (Name.ends_with("extended-lambda"))
      Flags.Implied.emplace_back("__CUDACC_EXTENDED_LAMBDA__");
    else if (Name == "expt-relaxed-constexpr")
      Flags.Implied.emplace_back("__CUDACC_RELAXED_CONSTEXPR__");
    else if (Name == "default-stream" && Value == "per-thread")
      Flags.Implied.emplace_back("CUDA_API_PER_THREAD_DEFAULT_STREAM");
  }

  Command &C;
  bool OnWindows;
  ResponseFiles Files;
  NvccFlags Flags;
  /// nvcc puts each `-U` after every `-D`.
  std::vector<std::string> Undefined;
};

} // namespace

bool isOnlyForNvcc(StringRef Word) {
  if (lookUp(Word, OwnOptions).Option)
    return true;
  // Of the shared options, only nvcc has these spellings.
  return Word == "-std" || Word.starts_with("-arch=") ||
         is_contained({"--include-path", "--system-include", "--pre-include",
                       "--gpu-architecture", "--threads"},
                      Word.split('=').first);
}

NvccFlags readNvccFlags(ArrayRef<std::string> Words, Command &C,
                        const BuildMachine &Machine) {
  Translator T(C, Machine);
  T.read(Words);
  return T.finish();
}

} // namespace torchtidy::driver
