//===- Descriptions.cpp - Tensors in words --------------------------------===//

#include "libtorch-tidy/Analysis/Descriptions.h"
#include "Sightings.h"
#include "libtorch-tidy/Support/Pack.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace torchtidy::analysis {
namespace {

/// Keeps these runs' results apart from those of the checks.
struct OwnShelf : RunStore {
  explicit OwnShelf(RunStore *Shared) : Shared(Shared) {}
  std::optional<std::string> load(uint64_t Name) override {
    return Shared->load(~Name);
  }
  void save(uint64_t Name, std::string Contents) override {
    Shared->save(~Name, std::move(Contents));
  }
  RunStore *Shared;
};

/// The letters of one function, for the sizes that no variable holds.
class Letters {
public:
  std::string of(uint64_t Symbol, bool IsFirst) {
    std::string &Name = Given[Symbol];
    if (Name.empty()) {
      constexpr StringLiteral Inner = "NMKLPQ";
      const size_t Count = (IsFirst ? Leading : Others)++;
      const size_t Round = IsFirst ? Count : Count / Inner.size();
      Name = std::string(1, IsFirst ? 'B' : Inner[Count % Inner.size()]) +
             (Round ? utostr(Round + 1) : "");
    }
    return Taken.contains(Name) ? Name + "'" : Name;
  }

  /// The names of variables.
  StringSet<> Taken;

private:
  std::map<uint64_t, std::string> Given;
  size_t Leading = 0, Others = 0;
};

std::string shapeOf(const Sighting &S, Letters &Names) {
  SmallVector<std::string> Sizes;
  for (const SeenSize &One : S.Sizes)
    Sizes.push_back(!One.Constant.empty()  ? One.Constant
                    : !One.Formula.empty() ? One.Formula
                    : One.Symbol
                        ? Names.of(One.Symbol, S.HasRank && Sizes.empty())
                        : "?");
  if (!S.HasRank) {
    Sizes.erase(Sizes.begin(),
                find_if(Sizes, [](StringRef Size) { return Size != "?"; }));
    if (Sizes.empty())
      return "";
    Sizes.insert(Sizes.begin(), "...");
  }
  return "[" + join(Sizes, ", ") + "]";
}

std::string inWords(const Sighting &S, StringRef Shape) {
  std::vector<std::string> Parts{
      StringRef(S.Type + " " + Shape.str()).trim().str(), S.Device,
      S.Graph + (S.GraphLine.empty() ? "" : " at line " + S.GraphLine),
      S.Base.empty() ? "" : "a view of " + S.Base};
  erase(Parts, "");
  return join(Parts, ", ");
}

} // namespace

void Describer::add(const ir::Program &P, const Model &M, Options Opts) {
  OwnShelf Shelf(Opts.Store);
  if (Opts.Store)
    Opts.Store = &Shelf;
  append_range(Results, analyse(P, M, watchTensors, Opts).Results);
}

std::vector<Description>
Describer::finish(function_ref<bool(StringRef)> IsWanted) const {
  std::map<std::tuple<std::string, unsigned, unsigned>, Sighting> All;
  std::map<std::pair<std::string, unsigned>, Letters> ByFunction;
  for (const std::string &Result : Results)
    for (const Sighting &S : unpack<std::vector<Sighting>>(Result).value_or(
             std::vector<Sighting>())) {
      if (!IsWanted(S.File))
        continue;
      if (const auto [Old, New] = All.try_emplace({S.File, S.End, S.Begin}, S);
          !New)
        Old->second.join(S);
      for (const SeenSize &One : S.Sizes)
        ByFunction[{S.File, S.Function}].Taken.insert(One.Formula);
    }
  std::vector<Description> Described;
  for (const Sighting &S : make_second_range(All)) {
    const std::string Shape = shapeOf(S, ByFunction[{S.File, S.Function}]);
    if (std::string Text = inWords(S, Shape); !Text.empty())
      Described.push_back(
          {S.File, S.Begin, S.End, S.IsDeclaration, Shape, std::move(Text)});
  }
  return Described;
}

} // namespace torchtidy::analysis
