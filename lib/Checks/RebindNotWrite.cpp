//===- RebindNotWrite.cpp - torch-rebind-not-write ------------------------===//

#include "Context.h"
#include "Edits.h"

using namespace llvm;

namespace torchtidy::checks {

/// Turns `t.index({i}) = v` and `t.index({i}).fill_(v)` into `t.index_put_({i},
/// v)`.
static std::vector<Edit> putInstead(const ir::Node &Write) {
  const ir::Node &Index = Write[0];
  const bool Assigns = Write.Name == "operator=";
  if (Index.Code != ir::Op::Library || Index.Name != names::Index ||
      Index.On != Kind::Tensor || !Index.Number || !Write.Number ||
      Write.is(ir::InMacro) || !names::overwrites(Write.Name))
    return {};
  std::vector<Edit> Fix =
      replace(Write, Index.Number, Index.Number, names::PutSuffix);
  addEdits(Fix, replace(Write, Index.Where.End - 1, Write.Number + !Assigns,
                        Assigns ? "," : ", "));
  if (Assigns)
    addEdits(Fix, replace(Write, Write.Where.End, Write.Where.End, ")"));
  return Fix;
}

void rebindNotWrite(Context &C) {
  using analysis::LostWrite;
  for (const LostWrite *F : C.Seen.LostWrites.standing()) {
    const ir::Node &Write = *F->At.At;
    if (F->To == LostWrite::Copy) {
      Draft D(F->At, nullptr,
              "this writes to a copy that indexing made, so the indexed tensor "
              "does not change");
      C.report(D.note(F->Taken, "the copy is made here")
                   .fix(C.ifShared(*F, putInstead(Write)), false,
                        "write with 'index_put_'"));
      continue;
    }
    static constexpr const char *Targets[] = {"the tensor that it shared",
                                              "the tensor that it views",
                                              "the module's parameter"};
    Draft D(F->At, nullptr,
            "this only rebinds " +
                quoted(F->Taken ? Write.Text : "", "the handle") + ", so " +
                Targets[F->To] + " does not change");
    D.about(Write.Text)
        .note(F->Taken,
              "it is declared here, and is not read after the assignment");
    C.report(D.fix(
        C.ifShared(*F, callInstead(Write, F->Value,
                                   F->To == LostWrite::View ? names::Copy
                                                            : names::SetData)),
        false, "write through the handle"));
  }
}

} // namespace torchtidy::checks
