//===- SetupScript.cpp - The flags that a setup.py gives ------------------===//

#include "SetupScript.h"
#include "libtorch-tidy/Project/Cuda.h"
#include "libtorch-tidy/Project/Torch.h"
#include "libtorch-tidy/Project/Tree.h"
#include "libtorch-tidy/Support/Paths.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace torchtidy::driver {

using sys::path::parent_path;

static ArrayRef<PythonValue> itemsOf(const PythonValue *List) {
  return List && List->Is == PythonValue::List ? ArrayRef(List->Items)
                                               : ArrayRef<PythonValue>();
}

SetupScript::SetupScript(const std::string &Path, Checkout &Files)
    : Files(Files), Folder(parent_path(Path)) {
  const std::vector<DeclaredExtension> All = readExtensions(Path, Files);
  for (const bool Optional : {false, true})
    copy_if(
        All, std::back_inserter(Extensions),
        [&](const DeclaredExtension &E) { return E.IsOptional == Optional; });
  for (const DeclaredExtension &E : Extensions) {
    for (const PythonValue &Name : itemsOf(E.Arguments.find("sources"))) {
      if (!isDecided(Name.text()))
        continue;
      const std::string Source = absolutePath(Name.Text, Folder);
      auto &Compilers = BySource[Files.resolve(Source)];
      if (Compilers.empty() || (Compilers.back() != &E &&
                                Compilers.back()->IsOptional == E.IsOptional))
        Compilers.push_back(&E);
      StringRef Dir = parent_path(Source);
      while (Dir.size() > 1 && ByFolder.try_emplace(Dir, &E).second)
        Dir = parent_path(Dir);
    }
    // Its sources may be anywhere, if they could not be told.
    ByFolder.try_emplace(Folder, &E);
  }
}

DeclaredFlags SetupScript::flags(const DeclaredExtension &E,
                                 StringRef File) const {
  DeclaredFlags Result{{}, Folder};
  std::vector<std::string> &Words = Result.Words;
  Words.push_back(("-D" + ExtensionMacro).str());
  for (const PythonValue &Dir : itemsOf(E.Arguments.find("include_dirs")))
    Words.push_back("-I" + absolutePath(Dir.text(), Folder));
  for (const PythonValue &Macro : itemsOf(E.Arguments.find("define_macros")))
    if (const ArrayRef<PythonValue> Parts = itemsOf(&Macro); Parts.size() == 2)
      Words.push_back("-D" + Parts[0].text() +
                      (Parts[1] == PythonValue::named("None")
                           ? ""
                           : "=" + Parts[1].text()));
  for (const PythonValue &Macro : itemsOf(E.Arguments.find("undef_macros")))
    Words.push_back("-U" + Macro.text());
  const PythonValue *Extra = E.Arguments.find("extra_compile_args");
  if (Extra && Extra->Is == PythonValue::Dict)
    Extra = Extra->find(isCudaFile(File) ? "nvcc" : "cxx");
  for (const PythonValue &Word : itemsOf(Extra))
    Words.push_back(Word.text());
  return Result;
}

std::vector<DeclaredFlags> SetupScript::flagsFor(StringRef File) const {
  constexpr size_t MaxExtensions = 64;
  std::vector<DeclaredFlags> All;
  for (const DeclaredExtension *E : BySource.lookup(Files.resolve(File)))
    if (All.size() < MaxExtensions)
      All.push_back(flags(*E, File));
  return All;
}

std::optional<DeclaredFlags> SetupScript::flagsNear(StringRef File) const {
  for (StringRef Dir = parent_path(File);
       Dir.size() >= std::max<size_t>(Folder.size(), 2); Dir = parent_path(Dir))
    if (const DeclaredExtension *E = ByFolder.lookup(Dir))
      return flags(*E, File);
  return std::nullopt;
}

} // namespace torchtidy::driver
