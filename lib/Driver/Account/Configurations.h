//===- Configurations.h - Macros to set, so that all code is read -*- C++
//-*-===//
//
// A configuration is a set of macros that no build gave, under which code that
// the build leaves out is compiled. It holds for the whole project, so that the
// files that are linked agree. They are chosen from the text alone, so that
// every shard chooses the same.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_LIB_DRIVER_ACCOUNT_CONFIGURATIONS_H
#define LIBTORCH_TIDY_LIB_DRIVER_ACCOUNT_CONFIGURATIONS_H

#include "Conditions.h"
#include "libtorch-tidy/Parse/Units.h"

namespace torchtidy::driver {

class Configuration;
class Project;

class Configurations {
public:
  /// Looks at all of the project's commands, and adds what it learns to them.
  Configurations(Project &Files, Configuration &Config, ProjectText &Text);

  /// Gives `Parse` the commands, and then their variants. `Parse` adds to
  /// `Parsed`, from which the variants that cannot be built are then removed.
  void parse(std::vector<Command> Commands, std::vector<Input> &Parsed,
             llvm::function_ref<void(llvm::ArrayRef<Command>)> Parse);

private:
  struct Goal {
    Region Where;
    /// What it rests on in its configuration, and would with no other goals.
    Settings Needs, Alone;
  };
  struct Plan {
    Choice Chosen;
    std::vector<Goal> Goals;
  };

  /// As the working tree names it.
  std::string plain(llvm::StringRef Path) const;
  void findHeaders(Command &C);
  std::vector<const FileText *> filesOf(const Command &C);
  Conditions conditionsOf(const Command &C);
  /// Returns false if there is a way to compile it, but no room for that.
  bool place(Region R, Conditions &Under, size_t MaxPlans);
  Command vary(const Command &C, Conditions &Under, const Settings &Wanted,
               llvm::ArrayRef<Goal> Goals);
  Input *find(Command C, std::vector<Input> &Parsed) const;

  Project &Files;
  Configuration &Config;
  ProjectText &Text;
  std::vector<Plan> Plans;
};

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_LIB_DRIVER_ACCOUNT_CONFIGURATIONS_H
