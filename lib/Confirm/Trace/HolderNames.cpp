//===- HolderNames.cpp - Choose the names in a report ---------------------===//

#include "HolderNames.h"
#include "llvm/ADT/StringExtras.h"

#include <deque>

using namespace llvm;

namespace torchtidy::confirm {
namespace {

/// A name stands for this much of a line, or with others in a short list.
constexpr double NamedShare = 0.9;
constexpr size_t MaxListed = 3;
/// Fewer tensors are variables, not the contents of a container.
constexpr int64_t MinCollected = 4;
/// A search speaks for a row if the line held this much of the row's bytes.
constexpr double ComparableShare = 0.6;
/// Less will do for a line that has only ever grown, since it may outgrow the
/// time allowed for searches.
constexpr double GrownShare = 0.1;
/// Scans are further apart, but what is unreachable stays so.
constexpr double ScannedShare = 0.2;
/// Stale words make a scan miss a few tensors, however many there are.
constexpr double MaxMissedStorages = 5;
constexpr double MaxMissedShare = 0.3;
/// What lasts of a line is named beside its temporaries if it is this much.
constexpr double LastingShare = 0.25;
/// The holder of growth has this much of it, and any other the small share.
constexpr double GrowthShare = 0.75;
constexpr double SmallGrowthShare = 0.1;

using NameList = SmallVector<std::string, 2>;

/// The holder itself and then what it is a member of: `a.b (state)` and
/// `a (state)`.
NameList withOwners(StringRef Holder) {
  auto [Path, Part] = splitPart(Holder);
  NameList Result;
  for (; !Path.empty(); Path = Path.take_front(Path.rfind('.')).rtrim("[]")) {
    Result.push_back(withPart(Path, Part));
    if (!Path.contains('.'))
      break;
  }
  return Result;
}

bool isWithin(StringRef Holder, StringRef Owner) {
  auto [Path, Part] = splitPart(Holder);
  const auto [OwnerPath, OwnerPart] = splitPart(Owner);
  return Part == OwnerPart && Path.consume_front(OwnerPath) &&
         (Path.empty() || Path[0] == '.' || Path[0] == '[');
}

/// What one search saw of a line or a call.
struct Sighting {
  const HolderRecord *Search = nullptr;
  const Snapshot *At = nullptr;
  std::vector<const HeldGroup *> Groups;
  int64_t Count = 0;
  /// Zero if tensors are counted instead.
  int64_t Bytes = 0;
  /// The row's bytes that come from calls of which it saw something.
  int64_t Represented = 0;

  int64_t total() const { return Bytes ? Bytes : Count; }
  int64_t amount(const HeldGroup &G) const { return Bytes ? G.Bytes : G.Count; }
  int64_t heldBy(ArrayRef<std::string> Owners) const;
  bool isCoveredBy(ArrayRef<std::string> Owners) const {
    return static_cast<double>(heldBy(Owners)) >= NamedShare * total();
  }
  /// The names that it has, those of its largest group first.
  std::vector<std::string> holders() const;
  NameList choose(function_ref<bool(StringRef)> IsAllowed) const;
};

int64_t Sighting::heldBy(ArrayRef<std::string> Owners) const {
  int64_t Sum = 0;
  for (const HeldGroup *G : Groups)
    if (any_of(G->Holders, [&](StringRef Holder) {
          return any_of(Owners, [&](auto &O) { return isWithin(Holder, O); });
        }))
      Sum += amount(*G);
  return Sum;
}

std::vector<std::string> Sighting::holders() const {
  std::vector<const HeldGroup *> Sorted = Groups;
  sort(Sorted, [&](auto *A, auto *B) {
    return std::pair(amount(*B), A) < std::pair(amount(*A), B);
  });
  std::vector<std::string> Names;
  for (const HeldGroup *G : Sorted)
    for (const std::string &Name : G->Holders)
      if (!is_contained(Names, Name))
        Names.push_back(Name);
  return Names;
}

NameList Sighting::choose(function_ref<bool(StringRef)> IsAllowed) const {
  std::vector<std::string> Names = holders();
  erase_if(Names, std::not_fn(IsAllowed));

  // Each container that has nearly all of them keeps them alive.
  NameList Whole;
  copy_if(Names, std::back_inserter(Whole),
          [&](const std::string &Name) { return isCoveredBy(Name); });
  NameList Chosen;
  for (const std::string &Name : Whole)
    if (Chosen.size() < (Count < MinCollected ? 1 : MaxListed) &&
        none_of(Whole, [&](auto &Other) {
          return Other != Name && isWithin(Other, Name);
        }))
      Chosen.push_back(Name);
  if (!Chosen.empty())
    return Chosen;

  while (Chosen.size() < MaxListed) {
    NameList Best = Chosen;
    for (const std::string &Name : Names) {
      NameList Longer = Chosen;
      Longer.push_back(Name);
      if (heldBy(Longer) > heldBy(Best))
        Best = Longer;
    }
    if (Best.size() == Chosen.size())
      break;
    if (isCoveredBy(Chosen = Best))
      return Chosen;
  }

  for (const std::string &Name : Names)
    for (const std::string &Owner : withOwners(Name))
      if (isCoveredBy(Owner))
        return {Owner};
  return {};
}

/// What is true of both: the names that they share, or the owner of the other.
NameList agreed(const NameList &A, const NameList &B) {
  NameList Result;
  for (const std::string &Mine : A)
    for (const std::string &Theirs : B)
      if (const std::string &Owner = isWithin(Mine, Theirs) ? Theirs : Mine;
          isWithin(Theirs, Owner) && !is_contained(Result, Owner))
        Result.push_back(Owner);
  return Result;
}

bool isSameLine(const Call &A, const Call &B) {
  if (A.Frames.empty() || B.Frames.empty())
    return A.Frames.empty() == B.Frames.empty() && A.InBackward == B.InBackward;
  const SourceFrame &X = A.Frames[0];
  const SourceFrame &Y = B.Frames[0];
  return X.Where.Line == Y.Where.Line &&
         (X.Where.Line ? X.Where.File == Y.Where.File
                       : X.Function == Y.Function);
}

/// One source line on one device, through all the searches of a process.
class LineHistory {
public:
  /// `IsOnLine` has an element for each call.
  LineHistory(const Process &P, ArrayRef<MemoryUse> Table, const MemoryUse &Row,
              const std::vector<bool> &IsOnLine);

  int64_t bytes() const { return Bytes; }

  std::string holder(const Snapshot *At, bool IsGrowing) const;
  std::string variable(Symbols &Names) const;

private:
  NameList holdersIn(const Sighting &S, bool IsGrowing) const;
  NameList around(int64_t Ops, bool IsGrowing) const;
  bool wasFoundUnreachable(int64_t Ops) const;

  const Process &P;
  const MemoryUse *Largest;
  std::vector<const MemoryUse *> Rows;
  int64_t Storages = 0;
  int64_t Bytes = 0;
  std::vector<Sighting> Sightings; ///< Oldest first.
};

LineHistory::LineHistory(const Process &P, ArrayRef<MemoryUse> Table,
                         const MemoryUse &Row,
                         const std::vector<bool> &IsOnLine)
    : P(P), Largest(&Row) {
  auto Belongs = [&](const auto &Use) {
    return IsOnLine[Use.Site] && Use.Device == Row.Device;
  };
  std::map<int64_t, int64_t> BytesByCall;
  for (const MemoryUse &Use : make_filter_range(Table, Belongs)) {
    BytesByCall[Use.Site] = Use.Bytes;
    Rows.push_back(&Use);
    if (!IsOnLine[Largest->Site] || Use.Bytes > Largest->Bytes)
      Largest = &Use;
    Storages += Use.Storages;
    Bytes += Use.Bytes;
  }

  for (const HolderRecord &Search : P.Data.Holders) {
    const auto At = partition_point(
        P.Data.Snapshots, [&](auto &S) { return S.Id < Search.Snapshot; });
    if (At == P.Data.Snapshots.end() || At->Id != Search.Snapshot)
      continue;
    Sighting Seen{&Search, &*At};
    for (const MemoryUse &Use : make_filter_range(At->Memory, Belongs)) {
      Seen.Count += Use.Storages;
      Seen.Bytes += Use.Bytes;
      Seen.Represented += Use.Bytes ? BytesByCall[Use.Site] : 0;
    }
    for (const HeldGroup &G : make_filter_range(Search.Storages, Belongs))
      Seen.Groups.push_back(&G);
    if (Seen.Bytes > 0)
      Sightings.push_back(std::move(Seen));
  }
}

NameList LineHistory::holdersIn(const Sighting &S, bool IsGrowing) const {
  // Which tensor a step's graph hangs from changes with every operation.
  if (!IsGrowing)
    return S.choose(
        [](StringRef Name) { return splitPart(Name).second != GraphPart; });

  auto IsEarly = [&](const Sighting &Other) {
    return 3 * Other.At->Ops <= 2 * S.At->Ops;
  };
  // Since the most that it had earlier. None, if it has ever been cleared.
  auto GrowthOf = [&](const std::string &Name) -> double {
    int64_t Most = 0;
    int64_t Early = 0;
    for (const Sighting &Other : ArrayRef(Sightings.data(), &S + 1)) {
      const int64_t Held = Name.empty() ? Other.Bytes : Other.heldBy(Name);
      // A search that missed the variable says nothing of it.
      if (2 * Held < Most && Held > 0)
        return 0;
      Most = std::max(Most, Held);
      Early = IsEarly(Other) ? Most : Early;
    }
    return static_cast<double>((Name.empty() ? S.Bytes : S.heldBy(Name)) -
                               Early);
  };
  const double Growth = GrowthOf("");
  if (Growth <= 0)
    return S.choose([](StringRef) { return true; });
  NameList Growers;
  for (const std::string &Name : S.holders())
    if (Growers.size() < (S.Count < MinCollected ? 1 : MaxListed) &&
        GrowthOf(Name) >= GrowthShare * Growth)
      Growers.push_back(Name);
  if (!Growers.empty())
    return Growers;
  return S.choose([&](StringRef Name) {
    return GrowthOf(Name.str()) >= SmallGrowthShare * Growth / MaxListed;
  });
}

NameList LineHistory::around(int64_t Ops, bool IsGrowing) const {
  // The comparable sightings on each side of the moment, nearest first. At exit
  // the locals of main are gone.
  std::array<std::deque<const Sighting *>, 2> Sides;
  auto &[Earlier, Later] = Sides;
  for (const Sighting &S : Sightings) {
    const bool HasGrown = IsGrowing && S.Count >= MinCollected;
    if (S.At->Reason == "exit" ||
        (!IsGrowing && S.Represented < NamedShare * Bytes) ||
        S.Bytes < (HasGrown ? GrownShare : ComparableShare) * Bytes)
      continue;
    if (S.At->Ops <= Ops)
      Earlier.push_front(&S);
    else
      Later.push_back(&S);
  }
  // A variable may be out of sight at one call and in sight at the next.
  SmallVector<const Sighting *, 2> Used;
  auto FirstNames = [&](const auto &Side) {
    for (const Sighting *S : Side)
      if (NameList Found = holdersIn(*S, IsGrowing); !Found.empty()) {
        Used.push_back(S);
        return Found;
      }
    return NameList();
  };
  const NameList Before = FirstNames(Earlier);
  const NameList After = FirstNames(Later);
  NameList Result = After.empty()    ? Before
                    : Before.empty() ? After
                                     : agreed(Before, After);
  // With no later name, a search that misses them means that they have moved.
  for (const auto &Side : Sides)
    if (const auto Nearest = find_if(
            Side, [](const Sighting *S) { return S->Search->IsComplete; });
        After.empty() && Nearest != Side.end() &&
        (*Nearest)->heldBy(Result) <
            (IsGrowing ? GrownShare : ComparableShare) * (*Nearest)->Bytes)
      return {};

  // What a line makes again and again may pass through several variables.
  const Call &C = P.Calls[Largest->Site];
  if (!C.InBackward && C.Hits >= 2 * Storages)
    erase_if(Result, [&](const std::string &Name) {
      return count_if(Sightings,
                      [&](const Sighting &S) { return S.heldBy(Name); }) < 2;
    });
  // A part of a list may not stand for the row.
  if (!IsGrowing &&
      !all_of(Used, [&](const Sighting *S) { return S->isCoveredBy(Result); }))
    return {};
  return Result;
}

bool LineHistory::wasFoundUnreachable(int64_t Ops) const {
  bool Found = false;
  for (const Sighting &S : Sightings) {
    if (S.At->Ops > Ops || S.Bytes < ScannedShare * Bytes)
      continue;
    const double Lost = S.heldBy(UnreachableHolder.str());
    const double Missed = 1 - Lost / S.Bytes;
    if (Missed <= 1 - NamedShare ||
        (Missed <= MaxMissedShare && Missed * S.Count <= MaxMissedStorages))
      Found = true;
    else if (S.heldBy(S.holders()) - Lost > MaxMissedShare * S.Bytes)
      Found = false;
  }
  return Found;
}

std::string LineHistory::holder(const Snapshot *At, bool IsGrowing) const {
  if (Bytes <= 0)
    return "";
  const auto Peak = P.Data.Peaks.find(Largest->Device);
  const int64_t Ops = At                           ? At->Ops
                      : Peak != P.Data.Peaks.end() ? Peak->second.Ops
                                                   : 0;
  const auto Own =
      find_if(Sightings, [&](const Sighting &S) { return S.At == At; });
  NameList Found;
  if (Own != Sightings.end() && IsGrowing)
    Found = holdersIn(*Own, IsGrowing);
  else if (Own != Sightings.end())
    Found = Own->choose([](StringRef) { return true; });
  if (Found.empty() && (!At || At->Reason != "exit") &&
      (Own == Sightings.end() || !Own->Search->IsComplete))
    Found = around(Ops, IsGrowing);
  if (Found.empty() && wasFoundUnreachable(Ops))
    return UnreachableHolder.str();
  return join(Found, ", ");
}

std::string LineHistory::variable(Symbols &Names) const {
  // A line may have several statements, and a function several callers.
  StringMap<int64_t> Amounts;
  int64_t Total = 0;
  for (const MemoryUse *Row : Rows) {
    const Call &C = P.Calls[Row->Site];
    const int64_t Amount = Bytes ? Row->Bytes : Row->Tensors;
    Amounts[C.InBackward ? "(gradients)" : Names.variableFor(C.Frames)] +=
        Amount;
    Total += Amount;
  }
  for (const auto &[Name, Amount] : Amounts)
    if (Amount > 0 && Amount >= NamedShare * Total)
      return Name.str();
  return "";
}

/// Takes out the calls whose results come and go without a variable, such as
/// the intermediate results of an optimizer's step.
void dropTemporaries(const Process &P, std::vector<bool> &IsOnLine) {
  std::vector<bool> Lasts(P.Calls.size());
  for (const HolderRecord &Search : P.Data.Holders)
    for (const HeldGroup &G : Search.Storages)
      Lasts[G.Site] = true;
  const auto Last = find_if(reverse(P.Data.Snapshots), [](const Snapshot &S) {
    return S.Reason != "exit";
  });
  // The last snapshot may fall in the middle of the line.
  std::vector<int> Seen(P.Calls.size());
  const ArrayRef Late =
      ArrayRef(P.Data.Snapshots).take_front(P.Data.Snapshots.rend() - Last);
  for (const Snapshot &S : Late.take_back(Late.size() / 2))
    for (const MemoryUse &Use : S.Memory)
      Seen[Use.Site] += Use.Bytes > 0;
  for (size_t Call = 0; Call < IsOnLine.size(); ++Call)
    if (!Lasts[Call] && Seen[Call] < static_cast<int>(Late.size() / 2))
      IsOnLine[Call] = false;
}

} // namespace

void nameHolders(Process &P, const std::map<int64_t, int64_t> &CallOf) {
  std::map<int64_t, Sighting> Most;
  for (HolderRecord &Search : P.Data.Holders) {
    for (HeldGroup &G : concat<HeldGroup>(Search.Storages, Search.Tensors))
      G.Site = CallOf.count(G.Site) ? CallOf.at(G.Site) : 0;
    std::map<int64_t, Sighting> Seen;
    for (const HeldGroup &G : Search.Tensors) {
      Seen[G.Site].Groups.push_back(&G);
      Seen[G.Site].Count += G.Count;
    }
    for (auto &[Site, S] : Seen)
      if (S.Count >= std::max(MinCollected, Most[Site].Count) &&
          (Search.IsComplete || S.isCoveredBy(S.holders())))
        Most[Site] = std::move(S);
  }
  for (const auto &[Site, S] : Most)
    if (Site)
      P.Calls[Site].Holder =
          join(S.choose([](StringRef) { return true; }), ", ");
}

LineNames nameLine(const Process &P, ArrayRef<MemoryUse> Table,
                   const MemoryUse &Row, const Snapshot *At, bool IsGrowing,
                   Symbols &Names) {
  const Call &C = P.Calls[Row.Site];
  // Another caller of the line may have kept its results somewhere else.
  std::vector<bool> IsOnLine(P.Calls.size());
  for (const MemoryUse &Use : Table)
    if (Use.Device == Row.Device && isSameLine(C, P.Calls[Use.Site]))
      IsOnLine[Use.Site] = true;
  const LineHistory Line(P, Table, Row, IsOnLine);
  LineNames Result{Line.variable(Names), Line.holder(At, IsGrowing)};
  if (Result.Holder.empty()) {
    dropTemporaries(P, IsOnLine);
    const LineHistory Lasting(P, Table, Row, IsOnLine);
    if (Lasting.bytes() < Line.bytes() &&
        Lasting.bytes() >= LastingShare * Line.bytes())
      Result.Holder = Lasting.holder(At, IsGrowing);
    if (!Result.Holder.empty() && Lasting.bytes() < NamedShare * Line.bytes())
      Result.Holder += " and temporaries";
  }
  // The holder says more than a part of its own name does, and more than a
  // container that the tensors may since have left.
  const StringRef Holder = Result.Holder;
  if (Result.Variable.empty() ||
      (!Holder.empty() &&
       (Holder.ends_with("." + Result.Variable) ||
        Holder.ends_with(" " + Result.Variable) || Names.inserts(C.Frames))))
    Result.Variable = Holder;
  return Result;
}

} // namespace torchtidy::confirm
