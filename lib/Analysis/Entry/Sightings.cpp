//===- Sightings.cpp - A tensor's facts at one place ----------------------===//

#include "Sightings.h"
#include "Analysis/Library/Machine.h"
#include "libtorch-tidy/Analysis/Analysis.h"
#include "libtorch-tidy/Support/Pack.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using torchtidy::ir::Node;
using torchtidy::ir::Op;

namespace torchtidy::analysis {

template <class T> static void keepIfSame(T &Own, const T &Other) {
  if (Own != Other)
    Own = {};
}

void Sighting::join(const Sighting &Other) {
  for (const auto Fact : {&Sighting::Type, &Sighting::Device, &Sighting::Graph,
                          &Sighting::GraphLine, &Sighting::Base})
    keepIfSame(this->*Fact, Other.*Fact);
  HasRank &= Other.HasRank && Sizes.size() == Other.Sizes.size();
  if (Sizes.size() > Other.Sizes.size())
    Sizes.erase(Sizes.begin(),
                Sizes.end() - std::ptrdiff_t(Other.Sizes.size()));
  for (auto [Own, Theirs] : zip(reverse(Sizes), reverse(Other.Sizes))) {
    keepIfSame(Own.Constant, Theirs.Constant);
    keepIfSame(Own.Formula, Theirs.Formula);
    keepIfSame(Own.Symbol, Theirs.Symbol);
  }
}

namespace {

class TensorWatcher : public Observer {
public:
  explicit TensorWatcher(Machine &Run) : X(Run) {
    Run.TakesUnlikelyPaths = true;
    Run.On.CutShort += [this](const ir::Symbol &F) { Unsure.insert(&F); };
    Run.On.Read += [this](const Operand &O) { read(O); };
    Run.On.Stored += [this](const Store &S) { stored(S); };
    Run.OnLibrary.Called += [this](const Call &, std::optional<Action> Does) {
      Autocasts |= Does == Action::Autocast;
    };
  }

  std::string result() override {
    // The program's own calls say what is there.
    if (X.Supposed)
      Seen.clear();
    for (size_t I = 0; I < Unsure.size(); ++I)
      Unsure.set_union(Callees[Unsure[I]]);
    std::vector<Sighting> All;
    for (auto &[Where, S] : Seen) {
      if (Unsure.contains(Where.first))
        S.join({});
      All.push_back(std::move(S));
    }
    return pack(All);
  }

private:
  /// The names that one call of a function has for things.
  struct Vocabulary {
    Id Start = 0;
    /// The places of its integers.
    MapVector<StringRef, Value> Variables;
    /// A symbol is the place at which its size was first seen.
    std::map<uint64_t, Number> Symbols;
    /// The variable that first held each base, and its line.
    DenseMap<Id, std::string> Bases;
  };

  Vocabulary &vocabulary() {
    Frames.resize(X.Stack.size() + 1);
    if (Frames.back().Start != X.frameStart()) {
      Frames.back() = Vocabulary();
      Frames.back().Start = X.frameStart();
      enter();
    }
    return Frames.back();
  }

  void enter() {
    const Activation &Call = *X.Stack.back();
    for (const auto [Caller, Callee] : zip(X.Stack, drop_begin(X.Stack)))
      Callees[Caller->Function].insert(Callee->Function);
    // The engine does not go round a `goto` again.
    if (Entered.insert(Call.Function).second)
      ir::walk(*Call.Function->Decl, [&](const Node &N) {
        if (N.Code == Op::Goto)
          Unsure.insert(Call.Function);
      });
    for (const Node *Param : Call.Function->Decl->Children)
      if (Param->Code == Op::Param && !Param->Text.empty() &&
          Param->Type == Kind::Tensor)
        note(*Param, Param->Where.End,
             static_cast<size_t>(Param->Number) < Call.Args.size()
                 ? Call.Args[Param->Number].Val
                 : Value());
  }

  void read(const Operand &O) {
    const Node &At = *O.At;
    if (At.Type == Kind::Int && At[0].Code == Op::Local && !At.Text.empty())
      vocabulary().Variables[At.Text] = O.Place;
    else if (At.Type == Kind::Tensor && At.is(ir::Editable))
      note(At, At.Where.End, O.Val);
  }

  void stored(const Store &S) {
    if (S.At.Code != Op::Assign && S.At.Code != Op::Accumulate)
      return;
    const Node &Target = S.At[0];
    if (Target.Code != Op::Declare) {
      if (S.At.is(ir::WholeTensor))
        note(S.At, S.At.Number, S.New);
    } else if (Target.Type == Kind::Tensor) {
      // A reference holds an address.
      note(Target, Target.Where.End,
           S.New.as<Pointer>() ? X.read(S.New) : S.New);
    } else if (Target.Type == Kind::Int && !Target.Text.empty() &&
               !Target.Text.starts_with("__")) {
      vocabulary().Variables[Target.Text] = S.Place;
    }
  }

  /// The first variable that is alive and holds `N`.
  StringRef variableWith(const Number &N, const Vocabulary &Words) const {
    for (const auto &[Name, Place] : Words.Variables)
      if (const auto *P = Place.as<Pointer>();
          P && X.Now.find(P->Targets.front().Base))
        if (const Value V = X.refine(X.read(Place));
            V.as<Number>() && *V.as<Number>() == N)
          return Name;
    return "";
  }

  std::string formula(const Number &N, const Vocabulary &Words) const {
    std::string Text = variableWith(N, Words).str();
    if (!Text.empty() || N.constant())
      return Text;
    for (const Term &T : N.terms()) {
      const StringRef Name = variableWith(Number(*T.Of), Words);
      if (Name.empty())
        return "";
      Text += T.Scale < 0 ? "-" : Text.empty() ? "" : "+";
      Text += std::abs(T.Scale) == 1 ? "" : itostr(std::abs(T.Scale)) + "*";
      Text += Name;
    }
    return N.offset() ? Text + (N.offset() > 0 ? "+" : "") + itostr(N.offset())
                      : Text;
  }

  SeenSize describe(const Size &S, uint64_t Place, Vocabulary &Words) const {
    if (!S.number())
      return {};
    const Number &N = *S.number();
    if (const std::optional<int64_t> Is = X.Now.Facts.range(N).constant())
      return {itostr(*Is), formula(N, Words)};
    const auto Known = find_if(
        Words.Symbols, [&](const auto &Old) { return Old.second == N; });
    if (Known == Words.Symbols.end())
      Words.Symbols[Place] = N;
    return {"", formula(N, Words),
            Known == Words.Symbols.end() ? Place : Known->first};
  }

  static void describeGraph(const Tensor &T, Sighting &Into) {
    if (T.Presumed || T.Attachment == Graph::Unknown || T.IsGradient)
      return;
    Into.Graph = T.Attachment == Graph::None   ? "no graph"
                 : T.Attachment == Graph::Leaf ? "requires grad"
                                               : "attached";
    const GraphNode *Last = T.History;
    while (Last && Last->Is == GraphNode::Hold && !Last->Inputs.empty())
      Last = Last->Inputs.front();
    if (T.Attachment == Graph::Attached && Last && Last->At &&
        Last->Is == GraphNode::Operation && Last->At.span().File == Into.File)
      Into.GraphLine = utostr(Last->At.span().Line);
  }

  static void describeBase(const Tensor &T, const Node &At, Vocabulary &Words,
                           Sighting &Into) {
    if (T.Bases.size() != 1 || T.MayBeCopy)
      return;
    if (T.Handles == T.Bases) {
      if (!At.Text.empty())
        Words.Bases.try_emplace(T.Bases[0], "'" + At.Text.str() + "' (line " +
                                                utostr(At.Where.Line) + ")");
    } else if (!intersects(T.Handles, T.Bases)) {
      Into.Base = Words.Bases.lookup(T.Bases[0]);
      if (const Storage *Memory = T.storage();
          Into.Base.empty() && Memory && Memory->At && !Memory->Sometimes &&
          Memory->At.span().File == Into.File)
        Into.Base = "the tensor of line " + utostr(Memory->At.span().Line);
    }
  }

  void note(const Node &At, unsigned End, const Value &V) {
    if (!X.Now.Live || !At.Where.Line || !X.Function)
      return;
    Vocabulary &Words = vocabulary();
    Sighting S{At.Where.File.str(), At.Where.Begin, End,
               X.Function->Decl->Where.Begin,
               At.Code == Op::Declare || At.Code == Op::Param};
    if (const Value Refined = X.refine(V); Refined.as<Tensor>()) {
      const Tensor &T = *Refined.as<Tensor>();
      // A module converts, moves and freezes its own behind every handle.
      if (!T.Registered && T.Owners.empty()) {
        if (T.Type != DType::Unknown &&
            !(Autocasts && isFloating(T.Type) && T.Type != DType::Float64))
          S.Type = dtypeName(T.Type);
        if (T.Place == Device::Host || T.Place == Device::Accelerator)
          S.Device = T.Place == Device::Host ? "cpu" : "cuda";
        describeGraph(T, S);
      }
      describeBase(T, At, Words, S);
      const Geometry G = X.geometryOf(T);
      S.HasRank = G.Sizes.has_value();
      for (const auto [Dim, One] : enumerate(G.last()))
        S.Sizes.push_back(describe(One, (uint64_t{End} << 8) + Dim + 1, Words));
    }
    if (const auto [Old, New] = Seen.insert({{X.Function, &At}, S}); !New)
      Old->second.join(S);
  }

  const Machine &X;
  /// Autocast may be on, or may have made the tensors that are still there.
  bool Autocasts = false;
  std::deque<Vocabulary> Frames;
  MapVector<std::pair<const ir::Symbol *, const Node *>, Sighting> Seen;
  DenseSet<const ir::Symbol *> Entered;
  DenseMap<const ir::Symbol *, SetVector<const ir::Symbol *>> Callees;
  /// The functions that also run in ways that were not followed.
  SetVector<const ir::Symbol *> Unsure;
};

} // namespace

std::unique_ptr<Observer> watchTensors(Machine &Run) {
  return std::make_unique<TensorWatcher>(Run);
}

} // namespace torchtidy::analysis
