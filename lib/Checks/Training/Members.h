//===- Members.h - Whether a module's members are registered ----*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_CHECKS_TRAINING_MEMBERS_H
#define LIBTORCH_TIDY_LIB_CHECKS_TRAINING_MEMBERS_H

#include "Checks/Watch.h"

namespace torchtidy::checks {

/// A store of a module or a parameter into a member of a module.
struct Unregistered {
  Site At;
  /// The stored tensor's expression.
  const ir::Node *Expression = nullptr;
  bool IsTensor = false;
  /// What it overwrites was registered.
  bool Replaces = false;
  bool HasParameters = true;
  /// It is no member, but a layer that each call of `forward` builds.
  bool PerCall = false;
};

/// Tells, at the end of a run, of each such store whose value was never
/// registered, wherever and whenever. `Excuse` hears of the others.
void onUnregistered(Watch &W,
                    std::function<void(const Unregistered &)> Observer,
                    std::function<void(const Site &)> Excuse = nullptr);

} // namespace torchtidy::checks

#endif // LIBTORCH_TIDY_LIB_CHECKS_TRAINING_MEMBERS_H
