//===- Cuda.cpp - Parsing the host side of CUDA sources -------------------===//

#include "libtorch-tidy/Project/Cuda.h"
#include "libtorch-tidy/Support/Paths.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"

using namespace llvm;
using sys::fs::exists;

namespace torchtidy::driver {

bool isCudaFile(StringRef Path) {
  return Path.ends_with(".cu") || Path.ends_with(".cuh") ||
         Path.ends_with(".hip");
}

bool isHip(const Command &C) {
  return C.isCuda() && (StringRef(C.File).ends_with(".hip") ||
                        any_of(C.Macros, [](StringRef Flag) {
                          return Flag.starts_with("-D__HIP_PLATFORM_AMD__") ||
                                 Flag.starts_with("-D__HIP_PLATFORM_HCC__");
                        }));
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

static std::optional<std::string> namedToolkit(const Command &C) {
  for (StringRef Flag : reverse(C.Language))
    if (Flag.consume_front("--cuda-path="))
      return absolutePath(Flag, C.Directory);
  return std::nullopt;
}

std::optional<std::string> cudaToolkitFor(const Command &C) {
  if (std::optional<std::string> Named = namedToolkit(C))
    return Named;
  if (findCudaToolkit())
    return findCudaToolkit();
  for (const IncludeDir &Dir : C.Includes)
    if (StringRef Prefix = Dir.Path; Prefix.consume_back("/include") &&
                                     exists(Dir.Path + "/crt/host_defines.h") &&
                                     exists(Prefix + "/bin"))
      return Prefix.str();
  return std::nullopt;
}

bool lacksNamedToolkit(const Command &C) {
  const std::optional<std::string> Toolkit = cudaToolkitFor(C);
  return Toolkit && !exists(*Toolkit + "/include");
}

/// Returns the toolkit's folders of headers, after taking them out of `C`.
static std::vector<std::string> takeIncludes(Command &C, StringRef Toolkit) {
  std::vector<std::string> Folders;
  for (const char *Folder : {"/include", "/include/cccl"})
    if (exists(Toolkit + Folder)) {
      erase_if(C.Includes, [&](const IncludeDir &Dir) {
        return sys::fs::equivalent(Dir.Path, Toolkit + Folder);
      });
      Folders.push_back((Toolkit + Folder).str());
    }
  return Folders;
}

void applyCuda(Command &C, StringRef TorchInclude) {
  const bool IsCuda = C.isCuda(), IsHip = isHip(C);
  if (!IsCuda && none_of(C.TorchHeaders, [](StringRef Header) {
        return Header.contains("/cuda/") || Header.contains("/cudnn/");
      }))
    return;
  const std::optional<std::string> Toolkit = cudaToolkitFor(C);
  if (lacksNamedToolkit(C)) {
    if (IsCuda)
      C.Problem = "--cuda-path: there is no CUDA toolkit in '" + *Toolkit + "'";
    return;
  }
  // A build names them with -I, but they are not the user's code.
  if (Toolkit)
    for (const std::string &Folder : takeIncludes(C, *Toolkit))
      if (!IsHip)
        C.addInclude("-isystem", Folder);
  if (!IsCuda)
    return;
  C.Language.insert(C.Language.end(), {"--cuda-host-only", "-nogpulib",
                                       "--no-cuda-version-check"});
  C.Language.push_back(Toolkit && !IsHip ? "--cuda-path=" + *Toolkit
                                         : NoToolkitFlag.str());
  if (IsHip)
    C.Macros.insert(C.Macros.begin(),
                    {"-D__HIP_PLATFORM_AMD__=1", "-DUSE_ROCM=1"});
  // As PyTorch's extension builder does, or operators on halves are ambiguous.
  if (!TorchInclude.empty())
    for (const StringRef Name : {"HALF_OPERATORS", "HALF_CONVERSIONS",
                                 "BFLOAT16_CONVERSIONS", "HALF2_OPERATORS"})
      C.Macros.insert(C.Macros.begin(), ("-D__CUDA_NO_" + Name + "__").str());
}

std::optional<std::string> withCudaShim(StringRef Path, StringRef Text) {
  constexpr StringLiteral Test = "#ifdef USE_CUDA\n",
                          Always = "#if 1          \n";
  static_assert(Test.size() == Always.size());
  if (!Path.ends_with("/c/shim.h") || !Path.contains("/torch/csrc/"))
    return std::nullopt;
  std::string Copy = Text.str();
  for (size_t At = 0; (At = Text.find(Test, At)) != StringRef::npos; ++At)
    Copy.replace(At, Test.size(), Always);
  return Copy;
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
