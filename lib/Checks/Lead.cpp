//===- Lead.cpp - What one run has to say of a place ----------------------===//

#include "Checks/Lead.h"
#include "libtorch-tidy/Support/Pack.h"

namespace torchtidy {

static auto fields(Position &P) { return std::tie(P.File, P.Line, P.Column); }
static auto fields(LineRange &R) { return std::tie(R.File, R.First, R.Last); }
static auto fields(Note &N) { return std::tie(N.Where, N.Message); }
static auto fields(OtherPlace &P) { return std::tie(P.Where, P.Function); }
static auto fields(Edit &E) {
  return std::tie(E.File, E.Offset, E.Length, E.Text);
}
static auto fields(Finding &F) {
  return std::tie(F.Check, F.Where, F.Message, F.Function, F.Variable, F.Notes,
                  F.Origins, F.Also);
}

namespace checks {

static auto fields(Spot &S) { return std::tie(S.File, S.Begin, S.End); }
static auto fields(Instance &I) { return std::tie(I.Key, I.File, I.Pattern); }
static auto fields(Leads &L) { return std::tie(L.All, L.Remarks); }
static auto fields(Proof &P) {
  return std::tie(P.What, P.Expression, P.In, P.Type);
}
static auto fields(Remark &R) {
  return std::tie(R.Check, R.At, R.Tag, R.Function);
}
static auto fields(Alternative &A) {
  return std::tie(A.Within, A.Except, A.Edits, A.Advice);
}
static auto fields(Lead &L) {
  return std::tie(L.Text, L.At, L.In, L.Unit, L.Rank, L.NeedsExcused, L.Unless,
                  L.Option, L.Amount, L.Cause, L.AsNote, L.Edits, L.Advice,
                  L.Proofs, L.Otherwise, L.Alternatives, L.Declares,
                  L.SuitsAnyInstance, L.Combines, L.AllOrNone);
}

std::string packLeads(const Leads &Seen) { return pack(Seen); }

Leads unpackLeads(llvm::StringRef Bytes) {
  return unpack<Leads>(Bytes).value_or(Leads());
}

} // namespace checks
} // namespace torchtidy
