//===- RetainedView.cpp - torch-retained-view -----------------------------===//

#include "Checks/Memory/Views.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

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
        "the captured view" + (nameOf(V.Expression).empty()
                                   ? ""
                                   : " " + quoted(nameOf(V.Expression), ""));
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

static Draft describe(const PinnedView &V) {
  const std::string Parent = quoted(V.Parent, "the parent");
  Draft D(V.Kept, V.Expression, message(V));
  D.about(V.How == PinnedView::Stored ? V.Kept.At->Text : nameOf(V.Expression));
  D.note(V.Allocated, Parent + " is allocated here");
  if (V.Taken.Statement != V.Kept.Statement)
    D.note(V.Taken,
           "the view is taken here, and nothing after it makes a copy");
  D.note(V.Released, Parent + " is let go here").origin(V.Taken);
  if (V.WastedBytes) {
    D->Option = "MinWastedBytes";
    D->Amount = *V.WastedBytes;
  }
  // A view that arrives inside a struct is copied where it is taken.
  const bool Here =
      V.Expression && V.Kept.Statement->Where.contains(V.Expression->Where);
  D->Combines = true;
  D.fix(appendCall(Here ? V.Expression : V.Taken.At, names::CallClone),
        "clone it, unless a write is meant to show through the view");
  if (Here)
    D.safeIf(ir::Rewrite::Clone, *V.Expression, V.Kept);
  return D;
}

void retainedView(Watch &W) {
  onPinned(W, [&W](const PinnedView &V) { W.report(describe(V)); });
}

} // namespace torchtidy::checks
