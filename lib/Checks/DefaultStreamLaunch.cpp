//===- DefaultStreamLaunch.cpp - torch-default-stream-launch --------------===//

#include "Context.h"
#include "Edits.h"

using namespace llvm;

namespace torchtidy::checks {

void defaultStreamLaunch(Context &C) {
  for (const auto *F : C.Seen.DefaultStreams.standing()) {
    const StringRef Current = names::CurrentStream.Text;
    const ir::Node &Launch = *F->Launch, &Stream = Launch[3];
    std::vector<Edit> Fix;
    if (Launch.is(ir::Editable) && Stream.is(ir::Implicit))
      Fix = replace(Launch, Launch.Number, Launch.Number,
                    (Launch[2].is(ir::Implicit) ? ", 0, " : ", ") + Current);
    else if (Launch.is(ir::Editable) && Stream.Code != ir::Op::Load &&
             Launch.Where.contains(Stream.Where))
      Fix = replace(Launch, Stream.Where.Begin, Stream.Where.End, Current);
    Draft D(F->At, nullptr,
            quoted(F->Name, "this kernel") +
                " runs on the default stream, and races with PyTorch's work on "
                "any other");
    C.report(D.about(F->Name).fix(
        withInclude(Fix, *F->At.In, names::CurrentStream.Header), false,
        "launch it on PyTorch's current stream, as well as any work that it "
        "depends on"));
  }
}

} // namespace torchtidy::checks
