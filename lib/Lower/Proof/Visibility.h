//===- Visibility.h - Who else could name a place ---------------*- C++ -*-===//
//
// The flows are all there is to a place only if no code outside them can name
// it: no inactive text, no template's other instance, no other file.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_LIB_LOWER_PROOF_VISIBILITY_H
#define LIBTORCH_TIDY_LIB_LOWER_PROOF_VISIBILITY_H

#include "../UnitLowering.h"
#include "Flows.h"
#include "Text.h"
#include <set>

namespace torchtidy::lowering::proof {

/// What a proof takes for granted of the program's other files.
struct Assumptions {
  /// None of them includes this one.
  bool NotIncluded = false;
  /// None of them uses these names, which no header of the unit has.
  std::set<llvm::StringRef> Unnamed;

  void add(const Assumptions &More) {
    NotIncluded |= More.NotIncluded;
    Unnamed.insert(More.Unnamed.begin(), More.Unnamed.end());
  }
};

class Visibility {
public:
  Visibility(UnitLowering &U, const Flows &F, Text &Source);

  /// Whether `P` is sure to have none of `Hazards`.
  bool isFree(const Place &P, uint8_t Hazards, Assumptions &Needs);
  /// Whether every mention of a local variable of `In` is in the flows.
  bool isAllRead(const clang::ValueDecl *Local, const Routine &In);
  /// Whether the statements of `R` run in the order of the text, but for loops.
  bool isOrdered(const Routine &R);
  /// Whether no handler can catch what `R` throws.
  bool isUncaught(const Routine &R, Assumptions &Needs);
  /// Whether every function and global that the unit uses is in it.
  bool isSelfContained() const { return !F.Unresolved && !U.hasErrors(); }

private:
  /// Whether the flows have all that `R` does, in every build.
  bool isKnown(const Routine &R, Assumptions &Needs);
  /// Whether a call by this name goes to this definition in every build.
  bool isOnlyDefinition(const clang::FunctionDecl *Function);
  /// Whether only text that was read can name it, but for other units.
  bool isOwn(const clang::NamedDecl *D, Assumptions &Needs);
  /// Whether the flows have every use of a function, a member or a global.
  bool isClosed(const clang::NamedDecl *D, Assumptions &Needs);

  UnitLowering &U;
  const Flows &F;
  Text &Source;
  /// How many different functions have each name.
  llvm::StringMap<llvm::SmallDenseSet<clang::SourceLocation, 1>> Definitions;
};

} // namespace torchtidy::lowering::proof

#endif // LIBTORCH_TIDY_LIB_LOWER_PROOF_VISIBILITY_H
