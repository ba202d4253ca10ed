//===- Cuda.cpp - Parsing the host side of CUDA sources -------------------===//

#include "Cuda.h"
#include "Options.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"

using namespace llvm;
using sys::fs::exists;

namespace torchtidy::driver {

bool isCudaFile(StringRef Path) {
  return Path.ends_with(".cu") || Path.ends_with(".cuh");
}

static std::optional<std::string> searchForToolkit() {
  std::vector<std::string> Candidates{"/usr/local/cuda", "/usr/lib/cuda"};
  SmallString<128> Real;
  if (const auto Nvcc = sys::findProgramByName("nvcc");
      Nvcc && !sys::fs::real_path(*Nvcc, Real)) {
    const std::string Prefix =
        sys::path::parent_path(sys::path::parent_path(Real)).str();
    Candidates.insert(Candidates.begin(),
                      {Prefix, Prefix + "/targets/x86_64-linux"});
  }
  for (const char *Name : {"CUDA_PATH", "CUDA_HOME"})
    if (const auto Given = sys::Process::GetEnv(Name); Given && !Given->empty())
      Candidates = {*Given, *Given + "/targets/x86_64-linux"};
  for (const std::string &Dir : Candidates)
    if (exists(Dir + "/include/cuda_runtime.h"))
      return Dir;
  return std::nullopt;
}

const std::optional<std::string> &findCudaToolkit() {
  static const std::optional<std::string> Toolkit = searchForToolkit();
  return Toolkit;
}

std::optional<std::string> cudaToolkitFor(const Command &C) {
  for (StringRef Flag : reverse(C.Language))
    if (Flag.consume_front("--cuda-path="))
      return absolutePath(Flag, C.Directory);
  return findCudaToolkit();
}

void applyCuda(Command &C, StringRef TorchInclude) {
  const bool IsCuda = C.isCuda();
  if (!IsCuda && none_of(C.TorchHeaders, [](StringRef Header) {
        return Header.contains("/cuda/");
      }))
    return;
  const std::optional<std::string> Toolkit = cudaToolkitFor(C);
  if (!Toolkit || !exists(*Toolkit + "/include")) {
    if (IsCuda)
      C.Problem =
          Toolkit
              ? "--cuda-path: there is no CUDA toolkit in '" + *Toolkit + "'"
              : "no CUDA toolkit was found; install one, or set CUDA_HOME";
    return;
  }
  for (const char *Folder : {"/include", "/include/cccl"})
    if (exists(*Toolkit + Folder)) {
      // A build names them with -I, but they are not the user's code.
      erase_if(C.Includes, [&](const IncludeDir &Dir) {
        return sys::fs::equivalent(Dir.Path, *Toolkit + Folder);
      });
      C.addInclude("-isystem", *Toolkit + Folder);
    }
  // Only a CUDA build of LibTorch has this header.
  if (!TorchInclude.empty() &&
      !exists(TorchInclude + "/c10/cuda/impl/cuda_cmake_macros.h"))
    C.Macros.emplace_back("-DC10_CUDA_NO_CMAKE_CONFIGURE_FILE");
  if (!IsCuda)
    return;
  C.Language.insert(C.Language.end(),
                    {"--cuda-host-only", "-nocudalib",
                     "--no-cuda-version-check", "--cuda-path=" + *Toolkit});
  // As PyTorch's extension builder does, or operators on halves are ambiguous.
  if (!TorchInclude.empty())
    for (const StringRef Name : {"HALF_OPERATORS", "HALF_CONVERSIONS",
                                 "BFLOAT16_CONVERSIONS", "HALF2_OPERATORS"})
      C.Macros.insert(C.Macros.begin(), ("-D__CUDA_NO_" + Name + "__").str());
}

/// Where three `Mark`s with only blanks between them end, if they begin at
/// `At`.
static std::optional<size_t> tripleEnd(StringRef Text, size_t At, char Mark) {
  for (int Count = 0; Count < 3; ++Count, ++At) {
    At = Count ? Text.find_first_not_of(" \t", At) : At;
    if (At >= Text.size() || Text[At] != Mark)
      return std::nullopt;
  }
  return At;
}

std::optional<std::string> closeUpLaunches(StringRef Text) {
  std::optional<std::string> Copy;
  const auto CloseUp = [&](size_t Begin, size_t End) {
    if (End - Begin == 3)
      return;
    if (!Copy)
      Copy = Text.str();
    Copy->replace(Begin, End - Begin,
                  std::string(3, Text[Begin]) +
                      std::string(End - Begin - 3, ' '));
  };
  for (size_t Open = Text.find('<'); Open != StringRef::npos;
       Open = Text.find('<', Open + 1)) {
    const std::optional<size_t> Inside = tripleEnd(Text, Open, '<');
    // `operator<< <T>` names a template.
    if (!Inside || Text.take_front(Open).rtrim().ends_with("operator"))
      continue;
    const StringRef Statement = Text.take_front(Text.find(';', Open));
    for (size_t Close = *Inside;
         (Close = Statement.find('>', Close)) != StringRef::npos; ++Close)
      if (const auto End = tripleEnd(Text, Close, '>');
          End && Text.substr(*End).ltrim(" \t\r\n\\").starts_with("(")) {
        CloseUp(Open, *Inside);
        CloseUp(Close, *End);
        Open = *End;
        break;
      }
  }
  return Copy;
}

} // namespace torchtidy::driver
