//===- Imports.cpp - The interfaces that a file imports -------------------===//

#include "Imports.h"

using namespace llvm;

namespace torchtidy::driver {

ModuleIndex::ModuleIndex(ArrayRef<std::string> Sources, IncludeScanner &Scanner)
    : Scanner(Scanner) {
  for (const std::string &Source : Sources)
    if (const std::string &Name = Scanner.read(Source).Provides; !Name.empty())
      Providers[Name].push_back(Source);
}

void ModuleIndex::visit(StringRef Module, Command &C, StringSet<> &Seen) const {
  if (!Seen.insert(Module).second)
    return;
  std::string Interface;
  if (Module == "std" || Module == "std.compat") {
    Interface = "bits/stdc++.h";
  } else if (const auto It = Providers.find(Module); It != Providers.end()) {
    // Two programs of a project may each have a module of this name.
    const auto Shared = [&](StringRef Path) {
      return std::mismatch(Path.begin(), Path.end(), C.File.begin(),
                           C.File.end())
                 .first -
             Path.begin();
    };
    Interface = *max_element(It->second, [&](StringRef A, StringRef B) {
      return Shared(A) < Shared(B);
    });
    for (const std::string &Inner : Scanner.read(Interface).Imports)
      visit(Inner, C, Seen);
  } else {
    // It is reported as an absent header.
    Interface = "module " + Module.str();
  }
  if (!is_contained(C.Forced, Interface))
    C.Forced.push_back(std::move(Interface));
}

bool ModuleIndex::import(ArrayRef<std::string> Modules, Command &C) const {
  const size_t Before = C.Forced.size();
  StringSet<> Seen{Scanner.read(C.File).Provides};
  for (const std::string &Module : Modules)
    visit(Module, C, Seen);
  return C.Forced.size() > Before;
}

} // namespace torchtidy::driver
