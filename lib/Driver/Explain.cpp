//===- Explain.cpp - Printing a check's page ------------------------------===//

#include "Options.h"
#include "libtorch-tidy/Driver/Commands.h"
#include "libtorch-tidy/Report/Pages.h"
#include "libtorch-tidy/Report/Rules.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace torchtidy {

int explainCommand(ArrayRef<const char *> Args) {
  if (Args.empty() || StringRef(Args[0]) == "--help") {
    outs() << "usage: libtorch-tidy explain CHECK\n\n";
    for (const CheckInfo &C : allRules())
      outs() << formatv("  {0,-32} {1}\n", C.Name, C.Summary);
    return Args.empty() ? driver::Incomplete : driver::Clean;
  }
  for (const StringRef Given : Args) {
    const std::string Name =
        (Given.starts_with("torch-") ? "" : "torch-") + Given.str();
    const StringRef Page = checkPage(Name);
    if (Page.empty())
      return driver::fail(
          createStringError("unknown check '" + Given +
                            "'; 'libtorch-tidy --list-checks' names them"));
    outs() << Page;
  }
  return driver::Clean;
}

} // namespace torchtidy
