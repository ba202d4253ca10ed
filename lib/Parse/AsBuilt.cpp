//===- AsBuilt.cpp - Showing Clang what a build would ---------------------===//

#include "AsBuilt.h"
#include "libtorch-tidy/Project/Modules.h"
#include "libtorch-tidy/Support/Text.h"

using namespace llvm;

namespace torchtidy::driver {

void showAsBuilt(const Command &C, Invocation &Run) {
  for (const auto &[Path, Text] : C.Generated) {
    // The last line tells it from a template that was merely copied.
    const std::string &Marked = Run.MemoryFiles[Path] =
        Text + "\n// Generated.\n";
    // The result holds while no real file is in its place.
    Run.Originals[hashContents(Marked)] = 0;
  }
  if (!C.UsesModules)
    return;
  Run.Rewrite = [&Run](StringRef,
                       StringRef Text) -> std::optional<std::string> {
    std::optional<ModuleUnit> Unit = readModuleUnit(Text);
    if (!Unit)
      return std::nullopt;
    Run.Originals[hashContents(Unit->Plain)] = hashContents(Text);
    return std::move(Unit->Plain);
  };
}

std::string withoutModules(const std::string &Text) {
  const std::optional<ModuleUnit> Unit = readModuleUnit(Text);
  return Unit ? Unit->Plain : Text;
}

} // namespace torchtidy::driver
