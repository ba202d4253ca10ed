//===- Checks.cpp - The checks, and running them --------------------------===//

#include "libtorch-tidy/Checks/Checks.h"
#include "Checks/Watch.h"

using namespace llvm;

namespace torchtidy {

ArrayRef<Check> allChecks() {
  static constexpr Check Table[] = {
#define CHECK(Function, Kind, Level, Summary)                                  \
  {{"torch-" Kind, Severity::Level, Summary}, checks::Function},
#include "libtorch-tidy/Checks/Checks.def"
  };
  return Table;
}

ArrayRef<CheckOption> allCheckOptions() {
  static constexpr CheckOption Table[] = {
#define OPTION(Kind, Name, Default) {"torch-" Kind, Name, Default},
#include "libtorch-tidy/Checks/Checks.def"
  };
  return Table;
}

StringRef defaultChecks() {
  return "torch-*"
#define OFF_BY_DEFAULT(Kind) ",-torch-" Kind
#include "libtorch-tidy/Checks/Checks.def"
      ;
}

bool repeats(const Finding &F, const Finding &Earlier) {
  const auto FixOf = [](const Finding &One) {
    return One.Fix.empty() && !One.Notes.empty() ? One.Notes.back().Fix
                                                 : One.Fix;
  };
  return F.Where.Line == Earlier.Where.Line &&
         F.Where.File == Earlier.Where.File && FixOf(F) == FixOf(Earlier) &&
         (!FixOf(F).empty() || F.Message == Earlier.Message);
}

namespace {
class AllChecks : public analysis::Observer {
public:
  explicit AllChecks(analysis::Machine &Run) {
    for (const Check &C : allChecks())
      C.Start(Watches.emplace_back(Run, C.Name, Seen));
  }
  std::string result() override { return checks::packLeads(Seen); }

private:
  checks::Leads Seen;
  std::deque<checks::Watch> Watches;
};
} // namespace

Examination examineProgram(const ir::Program &P, const Model &M,
                           const analysis::Options &Opts) {
  analysis::Outcome Runs = analysis::analyse(
      P, M,
      [](analysis::Machine &Run) { return std::make_unique<AllChecks>(Run); },
      Opts);
  const auto Seen = std::make_shared<checks::Leads>();
  for (const std::string &Result : std::exchange(Runs.Results, {})) {
    checks::Leads One = checks::unpackLeads(Result);
    move(One.All, std::back_inserter(Seen->All));
    move(One.Remarks, std::back_inserter(Seen->Remarks));
  }
  return {Seen, std::move(Runs)};
}
} // namespace torchtidy
