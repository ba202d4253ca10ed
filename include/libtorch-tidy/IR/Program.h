//===- Program.h - Units linked into a program ------------------*- C++ -*-===//
//
// Resolves the keys by which units name functions, classes and globals. One
// tree often holds several programs that define the same names, so a key is
// always resolved from the point of view of a unit.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_IR_PROGRAM_H
#define LIBTORCH_TIDY_IR_PROGRAM_H

#include "libtorch-tidy/IR/IR.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/VersionTuple.h"
#include <deque>
#include <vector>

namespace torchtidy::ir {

struct UnitInfo;

/// A function, class or global.
struct Symbol {
  const Node *Decl = nullptr;
  const UnitInfo *Home = nullptr;

  bool is(uint32_t AnyOf) const { return Decl->is(AnyOf); }
  /// A function's body or a global's initialiser.
  const Node *body() const;
};

struct UnitInfo {
  const Node *Root = nullptr;
  llvm::VersionTuple TorchVersion;
  const Symbol *Main = nullptr;
  /// In source order. A definition in a shared header appears in each unit.
  std::vector<const Symbol *> Symbols;
  llvm::StringMap<const Symbol *> ByKey;
  /// The units that it is known not to be linked with.
  llvm::DenseSet<const UnitInfo *> Apart;
  std::vector<const Node *> Permits;
};

class Program {
public:
  explicit Program(llvm::ArrayRef<const Unit *> Units);

  const std::deque<UnitInfo> &units() const { return Units; }

  /// By its main file; null if there is none.
  const UnitInfo *unit(llvm::StringRef File) const {
    return ByFile.lookup(File);
  }

  /// Hides the definitions in one of `units()` from another.
  void keepApart(size_t Caller, size_t Callee) {
    Units[Caller].Apart.insert(&Units[Callee]);
  }

  /// The definition that `From` would link to. Null if there is none, or if it
  /// is unclear which of several is meant.
  const Symbol *resolve(llvm::StringRef Key, const UnitInfo &From) const;

  /// The definitions that override a virtual function, directly or not.
  llvm::SmallVector<const Symbol *> overriders(llvm::StringRef Key,
                                               const UnitInfo &From) const;

  /// `Class` and its visible bases, nearest first.
  llvm::SmallVector<const Symbol *> lineage(llvm::StringRef Class,
                                            const UnitInfo &From) const;

  /// The methods of `Class` and of its bases, most derived first. A method
  /// without a visible definition is null.
  llvm::SmallVector<const Symbol *> methods(llvm::StringRef Class,
                                            const UnitInfo &From) const;

  /// How many instantiations share a template; 1 for no template.
  unsigned instantiations(llvm::StringRef Pattern) const;

private:
  std::deque<UnitInfo> Units;
  llvm::StringMap<const UnitInfo *> ByFile;
  std::deque<Symbol> Symbols;
  llvm::StringMap<llvm::SmallVector<const Symbol *, 1>> Exported;
  llvm::StringMap<std::vector<llvm::StringRef>> Overriders;
  llvm::StringMap<std::vector<llvm::StringRef>> Instances;
};

} // namespace torchtidy::ir

#endif // LIBTORCH_TIDY_IR_PROGRAM_H
