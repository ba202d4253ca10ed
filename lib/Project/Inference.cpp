//===- Inference.cpp - Flags for a file that no database lists ------------===//

#include "libtorch-tidy/Project/Inference.h"
#include "libtorch-tidy/Project/Cuda.h"
#include "libtorch-tidy/Project/Torch.h"
#include "llvm/Support/Process.h"

using namespace llvm;

namespace torchtidy::driver {

/// Empty for a header that the compiler finds by itself. Packages such as
/// OpenCV, Eigen and Python put theirs one folder down.
std::optional<std::string> Inference::systemFolder(StringRef Spelling) {
  const auto [It, New] = SystemFolders.try_emplace(Spelling);
  if (!New)
    return It->second;
  std::vector<std::string> Roots{"/usr/include", "/usr/local/include"};
  const bool Standard = Spelling == "omp.h" ||
                        (!Spelling.contains('.') && !Spelling.contains('/'));
  if (Standard || any_of(Roots, [&](StringRef Dir) {
        return Scanner.exists(Dir + "/" + Spelling);
      }))
    return It->second = "";
  if (const auto Conda = sys::Process::GetEnv("CONDA_PREFIX"))
    Roots.insert(Roots.begin(), *Conda + "/include");
  if (const auto &Toolkit = findCudaToolkit())
    Roots.push_back(*Toolkit + "/include");
  // A bare name could be any package's private header.
  const bool Distinctive = Spelling.contains('/') || Spelling == "Python.h";
  for (const std::string &Dir : Roots) {
    if (Scanner.exists(Dir + "/" + Spelling))
      return It->second = Dir;
    for (const std::string &Sub :
         Distinctive ? subfolders(Dir) : std::vector<std::string>())
      if (Scanner.exists(Sub + "/" + Spelling))
        return It->second = StringRef(Sub).contains("-linux-") ? "" : Sub;
  }
  if (Spelling == "Python.h")
    if (std::string Dir =
            askPython("import sysconfig; print(sysconfig.get_path('include'))");
        !Dir.empty())
      return It->second = Dir;
  return std::nullopt;
}

std::string Inference::include(Command &C, const IncludeScanner::Directive &D,
                               StringRef Includer) {
  const auto FromSystem = [&] {
    const std::optional<std::string> Dir = systemFolder(D.Spelling);
    if (Dir && !Dir->empty())
      C.addInclude("-isystem", *Dir);
    return Dir.has_value();
  };
  // pybind11 is no use without Python, whose headers are in no default folder.
  if (StringRef(D.Spelling).starts_with("pybind11/"))
    include(C, {"Python.h", true}, Includer);
  if (D.Angled && FromSystem())
    return {};
  // Of the project's headers with this name, the one nearest to the includer.
  StringRef Best;
  const auto Shared = [&](StringRef Path) {
    const StringRef Common =
        Path.take_front(std::mismatch(Path.begin(), Path.end(),
                                      Includer.begin(), Includer.end())
                            .first -
                        Path.begin());
    return std::pair<int64_t, int64_t>(Common.count('/'),
                                       -static_cast<int64_t>(Path.count('/')));
  };
  const std::string Suffix = "/" + D.Spelling;
  const auto Consider = [&](StringRef Header) {
    if (Header.ends_with(Suffix) &&
        (Best.empty() || Shared(Header) > Shared(Best)))
      Best = Header;
  };
  const Tree &Files = ProjectFiles();
  for_each(isFragment(Suffix) ? Files.Fragments : Files.Headers, Consider);
  for_each(make_first_range(C.Generated), Consider);
  if (!Best.empty())
    C.addInclude(D.Angled ? "-I" : "-iquote", Best.drop_back(Suffix.size()));
  else
    FromSystem();
  return Best.str();
}

static bool hasMacro(const Command &C, StringRef Name) {
  return any_of(C.Macros,
                [&](StringRef Flag) { return macroName(Flag) == Name; });
}

void Inference::extension(Command &C, bool Listed) {
  const auto Has = [&](const char *Header) {
    return any_of(C.Includes, [&](const IncludeDir &Dir) {
      return Scanner.exists(Dir.Path + "/" + Header);
    });
  };
  if (is_contained(C.TorchHeaders, "torch/torch.h")) {
    for (const DeferredFlag &D : C.Deferred)
      if (macroName(D.Flag) == ExtensionMacro)
        C.Macros.push_back(D.Flag);
    if (hasMacro(C, ExtensionMacro))
      C.TorchHeaders.emplace_back("torch/extension.h");
  }
  // A build's own Python may be on another machine.
  if ((Listed && Has("Python.h")) ||
      (!is_contained(C.TorchHeaders, "torch/extension.h") &&
       !is_contained(C.TorchHeaders, "torch/python.h")))
    return;
  for (const char *Header : {"Python.h", "pybind11/pybind11.h"})
    if (!Has(Header))
      include(C, {Header, true}, C.File);
  if (!hasMacro(C, "TORCH_EXTENSION_NAME"))
    C.Macros.emplace_back("-DTORCH_EXTENSION_NAME=extension");
}

} // namespace torchtidy::driver
