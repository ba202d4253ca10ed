//===- RetainedView.cpp - torch-retained-view -----------------------------===//

#include "Context.h"
#include "Edits.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using torchtidy::analysis::PinnedView;

namespace torchtidy::checks {

static std::string bytes(int64_t Count) {
  if (Count < 1024)
    return std::to_string(Count) + " bytes";
  double Scaled = static_cast<double>(Count) / 1024;
  const char *Prefix = "KMGTP";
  for (; Scaled >= 1024 && Prefix[1]; ++Prefix)
    Scaled /= 1024;
  return formatv("{0:F1} {1}iB", Scaled, *Prefix);
}

static std::string message(const PinnedView &V) {
  std::string Subject;
  if (V.How == PinnedView::Returned)
    Subject = "the returned view";
  else if (V.How == PinnedView::Captured)
    Subject =
        "the captured view" +
        (nameOf(V.Value).empty() ? "" : " " + quoted(nameOf(V.Value), ""));
  else
    Subject = V.Kept.At == V.Taken.At || V.Kept.At->Text.empty()
                  ? "this view"
                  : "the view in " + quoted(V.Kept.At->Text, "");
  if (V.ViewBytes)
    Subject += " uses " + bytes(*V.ViewBytes) + " but";
  return Subject + " keeps all " +
         (V.StorageBytes ? bytes(*V.StorageBytes) + " " : "") + "of " +
         quoted(V.Parent, "its parent") + " alive";
}

void retainedView(Context &C) {
  for (const auto &[Where, Keep] : C.Seen.ViewKeeps) {
    const PinnedView *First = nullptr;
    SmallPtrSet<const ir::Symbol *, 2> Functions;
    std::vector<Edit> Fix;
    bool Safe = true;
    for (const PinnedView &V : Keep.Views) {
      if (Keep.ReturnsAttached ||
          (V.WastedBytes && static_cast<uint64_t>(*V.WastedBytes) <
                                C.option("MinWastedBytes", V.Kept)))
        continue;
      First = First ? First : &V;
      Functions.insert(V.Kept.In);
      // A view that arrives inside a struct is copied where it is taken.
      const bool Here =
          V.Value && V.Kept.Statement->Where.contains(V.Value->Where);
      addEdits(Fix, appendCall(Here ? V.Value : V.Taken.At, names::CallClone));
      Safe &= Here && C.permits(ir::Rewrite::Clone, V.Value, V.Kept);
    }
    if (!First)
      continue;
    if (!C.coversTemplate(Functions))
      Fix.clear();

    const PinnedView &V = *First;
    const std::string Parent = quoted(V.Parent, "the parent");
    Draft D(V.Kept, V.Value, message(V));
    D.about(V.How == PinnedView::Stored ? V.Kept.At->Text : nameOf(V.Value));
    D.note(V.Allocated, Parent + " is allocated here");
    if (V.Taken.Statement != V.Kept.Statement)
      D.note(V.Taken,
             "the view is taken here, and nothing after it makes a copy");
    D.note(V.Released, Parent + " is let go here");
    D.origin(V.Taken);
    C.report(
        D.fix(std::move(Fix), Safe,
              "clone it, unless a write is meant to show through the view"));
  }
}

} // namespace torchtidy::checks
