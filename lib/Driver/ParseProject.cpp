//===- ParseProject.cpp - Parsing all that a project needs ----------------===//

#include "ParseProject.h"
#include "libtorch-tidy/Project/Cuda.h"

using namespace llvm;

namespace torchtidy::driver {

/// The plain names of the functions that are called and defined nowhere.
static StringSet<> undefinedCallees(const ir::Program &P) {
  StringSet<> Names;
  for (const ir::UnitInfo &Unit : P.units())
    ir::walk(*Unit.Root, [&](const ir::Node &N) {
      if (N.Code == ir::Op::Call && !N.Name.empty() && !P.resolve(N.Name, Unit))
        Names.insert(N.Text);
    });
  return Names;
}

void parseProject(Project &Files, Configurations &Plan,
                  std::vector<Input> &Parsed,
                  function_ref<void(ArrayRef<Command>)> Parse) {
  Plan.parse(Files.Commands, Parsed, Parse);
  // A launcher may call another, in a third file.
  while (true) {
    const std::vector<Command> More =
        Files.definers(undefinedCallees(link(Parsed)));
    Plan.parse(More, Parsed, Parse);
    if (none_of(More, [](const Command &C) { return isCudaFile(C.File); }))
      break;
  }
}

} // namespace torchtidy::driver
