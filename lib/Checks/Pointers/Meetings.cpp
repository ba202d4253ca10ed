//===- Meetings.cpp - Where a tensor and a grid share bytes ---------------===//

#include "Checks/Pointers/Meetings.h"
#include "Checks/Pointers/Uses.h"

using namespace llvm;

namespace torchtidy::checks {

using Tell = std::function<void(const Meeting &)>;

static const Exposure *onlySource(const RawData *Data) {
  return Data && Data->Sources.size() == 1 ? Data->Sources[0] : nullptr;
}

void onMeeting(Watch &W, Tell Observer) {
  const Tell &Kept = W.keep<Tell>(std::move(Observer));
  const auto MeetPointer = [&Kept](Meeting::Form How, const Call &C,
                                   const Tensor &T, const Exposure *Through,
                                   const Value &Data) {
    const auto *P = Data.as<Pointer>();
    if (const auto *R = P ? P->Holds.as<Record>() : nullptr)
      Kept({How, C, T, Through, R->Is == Kind::Image, Grid(P->Holds),
            P->Targets[0].Base});
  };
  W.OnLibrary.Produced +=
      [MeetPointer](const Product &P, const Tensor &T, Marks &) {
        if (wrapsBuffer(P))
          MeetPointer(Meeting::Blob, P.By, T, nullptr, P.By[0]);
      };
  W.OnLibrary.Wrapped += [&Kept](const Call &C, const Value &Made) {
    if (const Exposure *E = onlySource(wrappedData(Made)))
      Kept({Meeting::Wrap, C, E->Of, E, C.At.Type == Kind::Image, Grid(Made)});
  };
  W.OnLibrary.Called +=
      [MeetPointer](const Call &C, std::optional<Action> Does) {
        if (C.Args.size() != 3 ||
            (Does != Action::ReadBytes && Does != Action::Transform))
          return;
        // `memcpy` has its two sides first, and `std::copy` an end between
        // them.
        const size_t Second = Does == Action::Transform ? 2 : 1;
        for (const size_t Side : {size_t(0), Second})
          if (const Exposure *E = onlySource(C.Args[Side].Val.as<RawData>()))
            MeetPointer(Meeting::Copy, C, E->Of, E, C[Second - Side]);
      };
}

} // namespace torchtidy::checks
