//===- HolderRecord.cpp - What one search for holders found ---------------===//

#include "HolderRecord.h"

using namespace llvm;

namespace torchtidy::confirm {
namespace {

bool readGroups(const json::Array *Rows, ArrayRef<std::string> Devices,
                json::Path P, std::vector<HeldGroup> &Into) {
  // Sums of figures below this do not overflow.
  constexpr int64_t Limit = int64_t{1} << 46;
  return Rows && all_of(*Rows, [&](const json::Value &Row) {
           const json::Array *Cells = Row.getAsArray();
           HeldGroup &G = Into.emplace_back();
           if (!Cells || Cells->size() < 3 ||
               !fromJSON((*Cells)[0], G.Site, P) ||
               !fromJSON((*Cells)[1], G.Holders, P) ||
               !fromJSON((*Cells)[2], G.Count, P))
             return false;
           if (uint64_t Device = 0; Cells->size() >= 5) {
             if (!fromJSON((*Cells)[3], G.Bytes, P) ||
                 !fromJSON((*Cells)[4], Device, P) || Device >= Devices.size())
               return false;
             G.Device = Devices[Device];
           }
           return G.Count > 0 && G.Count < Limit && G.Bytes >= 0 &&
                  G.Bytes < Limit;
         });
}

} // namespace

bool fromJSON(const json::Value &V, HolderRecord &R, json::Path P) {
  json::ObjectMapper O(V, P);
  std::vector<std::string> Devices;
  if (!O || !O.map("snapshot", R.Snapshot) || !O.map("devices", Devices))
    return false;
  const json::Object *Found = V.getAsObject()->getObject("found");
  R.IsComplete = Found && Found->getBoolean("complete").value_or(false);
  return Found &&
         readGroups(Found->getArray("storages"), Devices, P, R.Storages) &&
         readGroups(Found->getArray("tensors"), Devices, P, R.Tensors);
}

std::string withPart(StringRef Path, StringRef Part) {
  return Path.empty() || Part.empty() ? Path.str()
                                      : (Path + " (" + Part + ")").str();
}

std::pair<StringRef, StringRef> splitPart(StringRef Holder) {
  const auto [Path, Part] = Holder.split(" (");
  return {Path, Part.rtrim(')')};
}

} // namespace torchtidy::confirm
