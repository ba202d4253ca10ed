//===- CallGraph.h - Who refers to whom in a program ------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_ANALYSIS_ENTRY_CALLGRAPH_H
#define LIBTORCH_TIDY_LIB_ANALYSIS_ENTRY_CALLGRAPH_H

#include "libtorch-tidy/IR/Program.h"
#include "libtorch-tidy/Model/Model.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringSet.h"

namespace torchtidy::analysis {

class CallGraph {
public:
  /// One function, however many units have a copy of it.
  struct Item {
    const ir::Symbol *Function = nullptr;
    size_t Index = 0;
    llvm::SmallSetVector<Item *, 4> Callees;
    llvm::SmallSetVector<Item *, 4> Callers;
    // Of the function or of anything that it calls:
    bool UsesTorch = false;
    bool UsesGlobals = false;
    bool SetsDefaultType = false;
    bool UsesGpu = false;
    bool RunsBackward = false;
    /// It is bound for Python or for the dispatcher.
    bool IsBound = false;
    /// Code that is not understood may call it under a guard.
    bool MayBeGuarded = false;
    /// Another function calls it by name, rather than only taking its address.
    bool IsCalled = false;

    bool isTest() const { return Function->Decl->attribute("test") == "case"; }
  };

  struct Variable {
    llvm::SmallSetVector<Item *, 2> Users;
    /// Those that assign to it.
    llvm::SmallSetVector<Item *, 1> Writers;
    bool Private = false;
    /// A member that code in other units can name.
    bool Exposed = false;
  };

  CallGraph(const ir::Program &P, const Model &M);

  /// Callers come before their callees, as far as recursion allows.
  const std::vector<Item *> &order() const { return Order; }
  const Item *item(const ir::Symbol *Function) const {
    return Function ? ByDecl.lookup(Function->Decl) : nullptr;
  }
  /// A member or a global, by its key.
  const Variable *variable(llvm::StringRef Key) const;
  static llvm::DenseSet<const Item *>
  reachable(llvm::ArrayRef<const Item *> From);

private:
  void scan(const ir::Symbol &Copy, Item &Into, const ir::Program &P,
            const Model &M);
  /// Those that a global's initialiser names.
  llvm::ArrayRef<const ir::Symbol *> functionsIn(const ir::Symbol &Global,
                                                 const ir::Program &P);
  void allowForUnknownCode(const ir::Program &P);
  void spread(bool Item::*Flag);

  std::deque<Item> Items;
  llvm::DenseMap<const ir::Node *, Item *> ByDecl;
  llvm::StringMap<Variable> Variables;
  llvm::DenseMap<const ir::Symbol *, llvm::SmallVector<const ir::Symbol *, 0>>
      Tables;
  std::vector<Item *> Order;
  /// The names in code that is not understood.
  llvm::StringSet<> Named;
};

} // namespace torchtidy::analysis

#endif // LIBTORCH_TIDY_LIB_ANALYSIS_ENTRY_CALLGRAPH_H
