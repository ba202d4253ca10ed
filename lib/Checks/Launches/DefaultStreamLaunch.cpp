//===- DefaultStreamLaunch.cpp - torch-default-stream-launch --------------===//

#include "Checks/Launches/Launches.h"

using namespace llvm;
using torchtidy::ir::Node;
using torchtidy::ir::Op;

namespace torchtidy::checks {

void defaultStreamLaunch(Watch &W) {
  onLaunch(W, [&W](const Call &C) {
    if (!C[3].isEmpty() && C[3].constant() != 0)
      return;
    const StringRef Current = names::CurrentStream.Text;
    const Node &Launch = C.At, &Stream = Launch[3];
    std::vector<Edit> Fix;
    if (Launch.is(ir::Editable) && Stream.is(ir::Implicit))
      Fix = replace(Launch, Launch.Number, Launch.Number,
                    (Launch[2].is(ir::Implicit) ? ", 0, " : ", ") + Current);
    else if (Launch.is(ir::Editable) && Stream.Code != Op::Load &&
             Launch.Where.contains(Stream.Where))
      Fix = replace(Launch, Stream.Where.Begin, Stream.Where.End, Current);
    Draft D(W.X.site(Launch), nullptr,
            quoted(Launch.Text, "this kernel") +
                " runs on the default stream, and races with PyTorch's work on "
                "any other");
    shareCause(D, enclosingFunction(W.X), C);
    D->AllOrNone = true;
    W.report(
        D.about(Launch.Text)
            .fix(withInclude(Fix, *W.X.Function, names::CurrentStream.Header),
                 "launch it on PyTorch's current stream, as well as any "
                 "work that it depends on"));
  });
}

} // namespace torchtidy::checks
