//===- Schedule.h - Who refers to whom in a program -------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_ANALYSIS_SCHEDULE_H
#define LIBTORCH_TIDY_LIB_ANALYSIS_SCHEDULE_H

#include "libtorch-tidy/Analysis/Analysis.h"
#include "llvm/ADT/SetVector.h"

namespace torchtidy::analysis {

class Schedule {
public:
  /// One function, however many units have a copy of it.
  struct Item {
    const ir::Symbol *Function = nullptr;
    llvm::SmallSetVector<Item *, 4> Callees;
    llvm::SmallSetVector<Item *, 4> Callers;
    // Of the function or of anything that it calls:
    bool UsesTorch = false;
    bool UsesGlobals = false;
    bool SetsDefaultType = false;
    /// Code that is not understood may call it under a guard.
    bool MayBeGuarded = false;
    /// It has been analysed, or given up on.
    bool Done = false;
    /// It ran only on objects of which nothing was known.
    bool NeedsReceiver = false;
  };

  struct Variable {
    llvm::SmallSetVector<Item *, 2> Users;
    bool Private = false;
    /// A member that code in other units can name.
    bool Exposed = false;
  };

  Schedule(const ir::Program &P, const Model &M);

  /// Callers come before their callees, as far as recursion allows.
  const std::vector<Item *> &order() const { return Order; }
  Item *item(const ir::Symbol *Function) const;
  Item *item(const ir::Node *Declaration) const {
    return ByDecl.lookup(Declaration);
  }
  /// A member or a global, by its key.
  const Variable *variable(llvm::StringRef Key) const;
  static llvm::DenseSet<const Item *> reachable(llvm::ArrayRef<Item *> From);

private:
  void scan(const ir::Symbol &Copy, Item &Into, const ir::Program &P,
            const Model &M);
  void allowForUnknownCode(const ir::Program &P);
  void spread(bool Item::*Flag);

  std::deque<Item> Items;
  llvm::DenseMap<const ir::Node *, Item *> ByDecl;
  llvm::StringMap<Variable> Variables;
  std::vector<Item *> Order;
};

} // namespace torchtidy::analysis

#endif // LIBTORCH_TIDY_LIB_ANALYSIS_SCHEDULE_H
