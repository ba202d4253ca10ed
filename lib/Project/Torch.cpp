//===- Torch.cpp - Finding LibTorch ---------------------------------------===//

#include "libtorch-tidy/Project/Torch.h"
#include "libtorch-tidy/Model/Version.h"
#include "libtorch-tidy/Project/Resources.h"
#include "libtorch-tidy/Project/Tree.h"
#include "libtorch-tidy/Support/Files.h"
#include "libtorch-tidy/Support/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace torchtidy::driver {

static constexpr StringLiteral ApiSuffix = "/torch/csrc/api/include";

static std::optional<TorchInstall> atInclude(const std::string &Include,
                                             StringRef Source) {
  if (!sys::fs::exists(Include + "/ATen/core/TensorBody.h"))
    return std::nullopt;
  return TorchInstall{
      Include, withoutPatch(readTorchVersion(Include, readFile)), Source.str()};
}

std::optional<TorchInstall> torchAt(StringRef Given, StringRef Source) {
  const std::string Prefix = absolutePath(Given);
  std::vector<std::string> Includes{Prefix + "/include", Prefix,
                                    Prefix + "/libtorch/include",
                                    Prefix + "/torch/include"};
  for (const std::string &Dir : subfolders(Prefix + "/lib"))
    if (sys::path::filename(Dir).starts_with("python"))
      for (const char *Packages : {"/site-packages", "/dist-packages"})
        Includes.push_back(Dir + Packages + "/torch/include");
  // Torch_DIR is <prefix>/share/cmake/Torch, or
  // <prefix>/lib/<triple>/cmake/Torch.
  StringRef Above = Prefix;
  for (int Level = 0; Level < 4 && StringRef(Prefix).contains("/cmake");
       ++Level)
    Includes.push_back(
        ((Above = sys::path::parent_path(Above)) + "/include").str());
  for (const std::string &Include : Includes)
    if (auto Found = atInclude(Include, Source))
      return Found;
  return std::nullopt;
}

std::optional<TorchInstall> torchIn(const Command &C) {
  for (const IncludeDir &Dir : C.Includes) {
    StringRef Include = Dir.Path;
    Include.consume_back(ApiSuffix);
    if (auto Found = atInclude(Include.str(), "the compile flags"))
      return Found;
  }
  return std::nullopt;
}

bool TorchInstall::isBundled() const {
  return Include == bundledFolder("torch") + "/include";
}

void TorchInstall::applyTo(Command &C) const {
  erase_if(C.Includes, [&](const IncludeDir &Dir) {
    return StringRef(Dir.Path).ends_with(ApiSuffix) || atInclude(Dir.Path, {});
  });
  const auto FirstSystem = find_if(
      C.Includes, [](const IncludeDir &Dir) { return Dir.Flag == "-isystem"; });
  const auto Api =
      C.Includes.insert(FirstSystem, {"-isystem", Include + ApiSuffix.str()});
  if (Include != "/usr/include")
    C.Includes.insert(Api, {"-isystem", Include});
}

std::string askPython(StringRef Code) {
  ErrorOr<std::string> Python = sys::findProgramByName("python3");
  SmallString<128> Output;
  if (!Python || sys::fs::createTemporaryFile("libtorch-tidy", "txt", Output))
    return {};
  const FileRemover Remove(Output);
  // Python would otherwise import from the folder under analysis.
  const std::string Script = "import sys; del sys.path[0]; " + Code.str();
  sys::ExecuteAndWait(*Python, {*Python, "-c", Script}, std::nullopt,
                      {StringRef(""), Output.str(), StringRef("")},
                      /*SecondsToWait=*/30);
  return StringRef(readFile(Output)).trim().str();
}

static std::optional<TorchInstall> fromCMakeCache(const std::string &BuildDir) {
  const std::string Path = BuildDir + "/CMakeCache.txt";
  const std::string Text = readFile(Path);
  for (const StringRef Line : split(Text, '\n'))
    if (Line.starts_with("Torch_DIR:") ||
        Line.starts_with("CMAKE_PREFIX_PATH:"))
      for (const StringRef Dir : split(Line.split('=').second.trim(), ';'))
        if (auto Found = Dir.empty()
                             ? std::nullopt
                             : torchAt(absolutePath(Dir, BuildDir), Path))
          return Found;
  return std::nullopt;
}

static std::optional<TorchInstall> fromVariables(ArrayRef<StringRef> Names) {
  for (const StringRef Name : Names) {
    const std::string Value = sys::Process::GetEnv(Name).value_or("");
    for (const StringRef Dir : split(Value, ':'))
      if (auto Found =
              Dir.empty() ? std::nullopt : torchAt(Dir, ("$" + Name).str()))
        return Found;
  }
  return std::nullopt;
}

Expected<TorchInstall> findTorch(ArrayRef<std::string> BuildDirs,
                                 ArrayRef<std::string> Vendored) {
  for (const std::string &Dir : BuildDirs)
    if (auto Found = fromCMakeCache(Dir))
      return *Found;
  if (auto Found = fromVariables(
          {"Torch_DIR", "Torch_ROOT", "LIBTORCH", "CMAKE_PREFIX_PATH"}))
    return *Found;
  for (const std::string &Dir : Vendored)
    if (auto Found = torchAt(Dir, "the project's tree"))
      return *Found;
  if (auto Found = fromVariables({"VIRTUAL_ENV", "CONDA_PREFIX"}))
    return *Found;
  // Importing torch takes seconds; finding it does not.
  const std::string Package =
      askPython("import importlib.util as u; "
                "print(u.find_spec('torch').submodule_search_locations[0])");
  if (auto Found = Package.empty() ? std::nullopt : torchAt(Package, "python3"))
    return *Found;
  // Started by its path, as by an editor, its environment need not be active.
  if (const std::string Own = installationPrefix(); Own != "/usr")
    if (auto Found = torchAt(Own, "the program's environment"))
      return *Found;
  for (const char *Prefix : {"/usr/local", "/opt", "/usr"})
    if (auto Found = torchAt(Prefix, "the system"))
      return *Found;
  if (const std::string Bundled = bundledFolder("torch"); !Bundled.empty())
    if (auto Found = torchAt(Bundled, "the bundled headers"))
      return *Found;
  return createStringError(
      "LibTorch was not found in the compile flags, a CMake cache, $Torch_DIR, "
      "the conda or Python "
      "environment, or the system; name it with --torch=PREFIX");
}

} // namespace torchtidy::driver
