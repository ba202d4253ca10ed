//===- Lead.h - What one run has to say of a place --------------*- C++ -*-===//
//
// A run's leads are plain values, so that they can be stored. Those of all runs
// are merged into findings in Merge.cpp.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_LIB_CHECKS_LEAD_H
#define LIBTORCH_TIDY_LIB_CHECKS_LEAD_H

#include "libtorch-tidy/Finding.h"
#include "libtorch-tidy/IR/IR.h"

namespace torchtidy::checks {

/// Equal for a line of a header in every unit, and in every instantiation.
struct Spot {
  std::string File;
  unsigned Begin = 0;
  unsigned End = 0;

  auto tie() const { return std::tie(File, Begin, End); }
  bool operator<(const Spot &O) const { return tie() < O.tie(); }
};

/// One instantiation of a function.
struct Instance {
  std::string Key;
  std::string File;
  /// Its template's key, if it has one.
  std::string Pattern;
};

/// A rewrite that lowering must have proved harmless.
struct Proof {
  ir::Rewrite What = ir::Rewrite::Detach;
  Spot Expression;
  Instance In;
  DType Type = DType::Unknown;
};

/// What a run has seen at a place without finding fault.
struct Remark {
  std::string Check;
  Spot At;
  /// Empty for an excuse, which cancels every lead at that place.
  std::string Tag;
  std::string Function;
};

/// A fix that replaces the usual one if some run has an excuse that begins in
/// `Within`, or a remark there with a tag other than `Except`.
struct Alternative {
  Spot Within;
  std::string Except;
  std::vector<Edit> Edits;
  std::string Advice;
};

struct Lead {
  /// All but its fix.
  Finding Text;
  Spot At;
  Instance In;
  std::string Unit;
  /// Of several at one place, the first of the highest rank is shown.
  unsigned Rank = 0;
  /// Each of these places must have an excuse.
  std::vector<Spot> NeedsExcused;
  /// A remark with this tag cancels it, wherever that is.
  std::string Unless;
  /// No caller can make it right, so a supposed run may report it. This is not
  /// stored.
  bool ForAnyCaller = false;
  /// It counts only if `Amount` reaches the check's option of this name.
  std::string Option;
  uint64_t Amount = 0;
  /// Leads with one cause make one finding, in which `AsNote` stands for each
  /// but the first. Without that, they are left out.
  std::string Cause;
  std::string AsNote;

  std::vector<Edit> Edits;
  /// The note on which the edits hang unless they are safe.
  std::string Advice;
  /// The edits are safe if there are proofs, and all of them hold.
  std::vector<Proof> Proofs;
  /// What to suggest in place of edits that are not safe.
  std::vector<Edit> Otherwise;
  std::vector<Alternative> Alternatives;
  /// The variable that the edits declare.
  std::string Declares;
  /// The edits suit a template even if only some instantiations have the fault.
  bool SuitsAnyInstance = false;
  /// The edits of all the leads at this place are needed.
  bool Combines = false;
  /// Fixing only some places of its cause would do harm.
  bool AllOrNone = false;
};

struct Leads {
  std::vector<Lead> All;
  std::vector<Remark> Remarks;
};

std::string packLeads(const Leads &Seen);
Leads unpackLeads(llvm::StringRef Bytes);

} // namespace torchtidy::checks

#endif // LIBTORCH_TIDY_LIB_CHECKS_LEAD_H
