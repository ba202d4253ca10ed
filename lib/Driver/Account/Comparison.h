//===- Comparison.h - Findings under several configurations -----*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_DRIVER_ACCOUNT_COMPARISON_H
#define LIBTORCH_TIDY_LIB_DRIVER_ACCOUNT_COMPARISON_H

#include "libtorch-tidy/Parse/Units.h"
#include "llvm/ADT/SmallVector.h"
#include <map>
#include <set>

namespace torchtidy::driver {

class Comparison {
public:
  explicit Comparison(llvm::ArrayRef<Input> Inputs) : Inputs(Inputs) {}

  /// `Configuration` is empty for the macros that the build gives.
  void add(llvm::StringRef Configuration, const ir::Program &Linked,
           std::vector<Finding> Found);

  /// The findings of each program in turn. One that needs assumed macros says
  /// which. One is left out if only the lack of a caller gave it, and another
  /// configuration has the caller.
  std::vector<Finding> findings() const;

private:
  /// A function's file and offset, which are the same in every variant.
  using Place = std::pair<llvm::StringRef, unsigned>;
  struct Function {
    const ir::Node *Decl = nullptr;
    llvm::SmallVector<Place, 2> Callers;
  };
  struct Unit {
    const ir::Node *Root = nullptr;
    /// Those that hold its declarations.
    std::set<llvm::StringRef> Files;
    /// The indices of the units whose definitions it uses, and the reverse.
    std::set<size_t> Uses, UsedBy;
  };
  struct Run {
    /// With the lambdas in them.
    llvm::SmallVector<Place> functionsAt(const Position &Where) const;
    bool has(const Finding &F) const;
    /// The units that have code in `File`, their users, and all that those use.
    std::set<const ir::Node *> unitsBehind(llvm::StringRef File) const;

    std::string Configuration;
    std::vector<Finding> Found;
    std::map<Place, Function> Functions;
    std::vector<Unit> Units;
  };

  static std::vector<Unit> unitsOf(const ir::Program &Linked);
  static bool refutes(const Run &Other, const Finding &F, const Run &Own);
  /// The flags of `Own` that can have had a part in `F`.
  std::set<std::string> flagsBehind(const Finding &F, const Run &Own) const;
  void label(Finding &F, const Run &Own) const;

  llvm::ArrayRef<Input> Inputs;
  std::vector<Run> Runs;
};

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_LIB_DRIVER_ACCOUNT_COMPARISON_H
