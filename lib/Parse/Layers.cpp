//===- Layers.cpp - More precompiled headers, on the preamble -------------===//

#include "Layers.h"
#include "libtorch-tidy/Lex/RawTokens.h"
#include "libtorch-tidy/Project/Includes.h"
#include "libtorch-tidy/Support/Pack.h"
#include "libtorch-tidy/Support/Text.h"

using namespace llvm;

namespace torchtidy::driver {

/// About a third of a second's parsing. Lighter headers in a shared layer would
/// leave few files with the same one.
static constexpr unsigned HeavyBytes = 1'500'000;
/// New headers of this weight are worth another primer.
static constexpr unsigned StaleBytes = 100'000;
static constexpr unsigned MaxRounds = 3;

static auto fields(Directive &D) { return std::tie(D.Macro, D.Line); }
static auto fields(Layers::Lessons &L) {
  return std::tie(L.Early, L.Suggested, L.Heavy, L.Light, L.Primer, L.Below,
                  L.IRBytes, L.Errors, L.Weight, L.AvoidsStandard);
}

static std::string nameOf(const Command &C) {
  std::vector<std::string> Parts = C.identity();
  Parts.insert(Parts.end(), {C.File, Cache::loweringHash()});
  return Cache::nameFor(Parts, ".layers");
}

/// The headers other than the project's, in the order of the text.
static void findIncludes(StringRef File, const Command &C,
                         IncludeScanner &Scanner, StringSet<> &Entered,
                         std::vector<std::string> &Into) {
  if (!Entered.insert(File).second)
    return;
  for (const IncludeScanner::Directive &D : Scanner.read(File).Directives) {
    const StringRef Name = D.Spelling;
    const auto IsNamed = [&](StringRef Header) {
      return mayName(Name, Header);
    };
    const auto Carried = find_if(C.Carried, IsNamed);
    const auto Own = find_if(C.Headers, IsNamed);
    const std::string &Spelling =
        Carried == C.Carried.end() ? D.Spelling : *Carried;
    if (Own != C.Headers.end() && Carried == C.Carried.end())
      findIncludes(*Own, C, Scanner, Entered, Into);
    else if (!is_contained(Into, Spelling))
      Into.push_back(Spelling);
  }
}

Layers::Layers(const Command &C, Cache &Store, bool MayPrime)
    : C(C), Store(Store), Name(nameOf(C)), Family(Preamble::family(C)) {
  if (const std::optional<Entry> Earlier = Store.load(Name)) {
    Known = unpack<Lessons>(Earlier->Payload).value_or(Lessons());
    IsEdit = MayPrime && !C.Unsaved;
  } else if (const std::optional<Entry> Other = Store.load(hintName())) {
    Known = unpack<Lessons>(Other->Payload).value_or(Lessons());
  }
  IncludeScanner Scanner;
  StringSet<> Entered;
  for (const std::string &Header : C.Forced)
    findIncludes(Header, C, Scanner, Entered, Included);
  findIncludes(C.File, C, Scanner, Entered, Included);
}

/// A file's parses with other flags most likely need the same layers.
std::string Layers::hintName() const {
  return Cache::nameFor({Family, C.File, Cache::loweringHash()}, ".hint");
}

/// The cache has an entry of this name once a parse has paid for the header.
std::string Layers::heavinessOf(const Directive &Include) const {
  return Cache::nameFor({Family, Include.Line}, ".heavy");
}

std::vector<Directive> Layers::suggest() {
  std::vector<Directive> Heavy;
  for (const std::string &Header : Included)
    if (Store.load(heavinessOf(Directive::include(Header))))
      Heavy.push_back(Directive::include(Header));
  return Heavy;
}

/// The entry has the layer that last fitted a file with the same suggestion.
std::string Layers::fitName() const {
  std::vector<std::string> Parts = C.Macros;
  Parts.insert(Parts.end(), {Family, Cache::loweringHash()});
  for (const Directive &D : Known.Suggested)
    Parts.push_back(D.Line);
  return Cache::nameFor(Parts, ".fit");
}

std::vector<Directive> Layers::likeliestFit() {
  const std::optional<Entry> Other = Store.load(fitName());
  const std::optional<Lessons> Fit =
      Other ? unpack<Lessons>(Other->Payload) : std::nullopt;
  const auto IsPossible = [&](const Directive &D) {
    return !D.isInclude() || any_of(Included, [&](StringRef Header) {
      return D == Directive::include(Header);
    });
  };
  return Fit && all_of(Fit->Heavy, IsPossible) ? Fit->Heavy : Known.Suggested;
}

std::vector<Directive> Layers::needs(const Attempt &A,
                                     ArrayRef<Directive> Wanted,
                                     const Preamble &Layer) const {
  std::vector<Directive> Steps = Directive::flagsOf(C), Needed;
  append_range(Steps, A.Libraries.Steps);
  for (const Directive &D : Steps) {
    if (D.isInclude() ? !is_contained(Wanted, D) : !Layer.mentions(D.Macro))
      continue;
    // A library's macro comes with its header.
    const Directive Header{"", D.Through};
    const Directive &Step =
        D.Through.empty() || is_contained(Wanted, Header) ? D : Header;
    if (!Step.isInclude() || !is_contained(Needed, Step))
      Needed.push_back(Step);
  }
  while (!Needed.empty() && !Needed.back().isInclude())
    Needed.pop_back();
  return Needed;
}

/// A library's macro cannot be repeated if its header is not known.
static bool canBeBuilt(ArrayRef<Directive> Steps) {
  return none_of(Steps, [](const Directive &D) { return D.Line.empty(); });
}

static uint64_t weightOf(const Attempt &A) {
  uint64_t Sum = 0;
  for (const auto &[Line, Bytes] : A.Libraries.Weights)
    Sum += Bytes;
  return Sum;
}

std::optional<Preamble> Layers::standardOn(const Preamble &Base) const {
  // LibTorch's headers may lack these, which take a tenth of a second or more.
  // With each is a name that it declares.
  static const std::pair<StringRef, StringRef> Costly[] = {
      {"filesystem", "directory_iterator"},
      {"future", "shared_future"},
      {"random", "seed_seq"},
      {"regex", "basic_regex"}};
  SmallVector<StringRef> All{
      "algorithm", "array",   "atomic",        "chrono",        "cmath",
      "deque",     "fstream", "functional",    "iomanip",       "iostream",
      "map",       "memory",  "numeric",       "optional",      "set",
      "sstream",   "string",  "unordered_map", "unordered_set", "variant",
      "vector"};
  const auto IsIncluded = [&](StringRef Header) {
    return is_contained(Included, Header);
  };
  const bool Gains =
      (Base.Path.empty() && any_of(All, IsIncluded)) ||
      any_of(Costly, [&](const auto &Header) {
        return IsIncluded(Header.first) && !Base.mentions(Header.second);
      });
  append_range(All, make_first_range(Costly));
  return Gains && !Known.AvoidsStandard ? Base.withStandard(C, All, Store)
                                        : std::nullopt;
}

Attempt Layers::parse(const Preamble &Base, Parse Run) {
  if (const std::optional<Preamble> Standard = standardOn(Base)) {
    Attempt A = parseOn(*Standard, Run);
    const bool Configures = any_of(A.Libraries.Steps, [&](const Directive &D) {
      return !D.Line.empty() && isLibraryMacro(D.Macro) &&
             Standard->mentions(D.Macro);
    });
    // Without LibTorch's headers, the C library's macros are new to the file
    // too.
    Known.AvoidsStandard = Configures || (A.Clashes && !A.LacksHeader) ||
                           A.NamesClash || (Base.Path.empty() && A.MacroFailed);
    if (!Known.AvoidsStandard)
      return A;
    Clashed = false;
  }
  return parseOn(Base, Run);
}

Attempt Layers::parseOn(const Preamble &Base, Parse Run) {
  if (std::vector<Directive> Now = suggest(); Now != Known.Suggested) {
    Known.Suggested = std::move(Now);
    Known.Heavy = likeliestFit();
  }
  bool MayUsePrimer = !C.Unsaved;
  for (unsigned Round = 1;;) {
    const std::optional<Preamble> Heavy =
        Known.Heavy.empty() || Clashed ? std::nullopt
                                       : Base.extend(C, Known.Heavy, "", Store);
    Below = Heavy.value_or(Base);
    if (Known.Below != Below->Path && !Clashed)
      dropPrimer();
    const std::optional<Preamble> Primer =
        MayUsePrimer && !Clashed && !Known.Primer.empty()
            ? Below->extend(C, Known.Light, Known.Primer, Store, IsEdit)
            : std::nullopt;
    Primed = Primer.has_value();
    Attempt A = Run(Primed ? *Primer : *Below, IsEdit && !Known.IRBytes);
    if (Primed) {
      const bool Fits =
          !A.Libraries.Peeked && needs(A, Known.Light, *Primer) == Known.Light;
      if (!Fits)
        dropPrimer();
      // Only a parse without it can show that an error is the user's.
      if (!(MayUsePrimer = Fits && A.Errors.size() <= Known.Errors))
        continue;
    }
    if (Heavy) {
      Clashed = A.Stopped || (A.Clashes && !A.LacksHeader);
      std::vector<Directive> Needed = needs(A, Known.Heavy, *Heavy);
      if (Clashed)
        continue;
      if (A.Libraries.Peeked || Needed != Known.Heavy) {
        const bool Retries =
            !A.Libraries.Peeked && canBeBuilt(Needed) && Round++ < MaxRounds;
        Known.Heavy = Retries ? Needed : std::vector<Directive>();
        if (Retries)
          Store.store(fitName(), {{}, pack(Lessons{{}, {}, Known.Heavy})});
        continue;
      }
    }
    for (const auto &[Line, Bytes] : A.Libraries.Weights)
      // Files mix standard headers in too many ways to share such a layer.
      if (Bytes >= HeavyBytes && Line.find_first_of("./") != StringRef::npos)
        Store.store(heavinessOf({"", Line.str()}), {});
    return A;
  }
}

/// The copy may open a library's namespace, which must not hide the real one.
static std::string inOwnNamespace(StringRef Tokens) {
  std::string Text = "namespace libtorch_tidy_primer {\n";
  for (const StringRef Library : {"at", "c10", "torch", "std"})
    if (Tokens.contains(("namespace " + Library + " ").str()))
      Text +=
          ("namespace " + Library + " { using namespace ::" + Library + "; }\n")
              .str();
  return Text + Tokens.str() + "\n}\n";
}

void Layers::prime(const Attempt &Final, StringRef Operators, Parse Run) {
  Known.IRBytes = Final.Result.Payload.size();
  Known.Errors = Final.Errors.size();
  Known.Below = Below->Path;
  std::vector<Directive> Light;
  for (const Directive &D : Final.Libraries.Steps)
    if (D.isInclude() && !is_contained(Light, D) &&
        Final.Libraries.Weights.contains(D.Line) &&
        !is_contained(Below->Layered, D.Line))
      Light.push_back(D);
  const std::string Text =
      Operators.str() + inOwnNamespace(Final.Libraries.Tokens);
  for (unsigned Round = 0; Round < MaxRounds && canBeBuilt(Light); ++Round) {
    const std::optional<Preamble> Primer = Below->extend(C, Light, Text, Store);
    if (!Primer)
      return;
    const Attempt A = Run(*Primer, false);
    if (std::vector<Directive> Needed = needs(A, Light, *Primer);
        Needed != Light) {
      Light = std::move(Needed);
      continue;
    }
    if (!A.Libraries.Peeked && A.Result.Payload == Final.Result.Payload) {
      Known.Light = Light;
      Known.Primer = Text;
      Known.Weight = weightOf(A);
    }
    return;
  }
}

void Layers::finish(const Attempt &Final, StringRef Operators, Parse Run) {
  if (C.Unsaved)
    return;
  // A heavy layer is yet to come if this parse was the first to pay for it.
  if (Below && IsEdit && !Known.IRBytes && !Primed && !Clashed &&
      suggest() == Known.Suggested)
    prime(Final, Operators, Run);
  else if (Final.Result.Payload.size() > Known.IRBytes * 3 / 2 ||
           (Primed && weightOf(Final) > Known.Weight + StaleBytes))
    dropPrimer();
  Store.store(Name, {{}, pack(Known)});
  Store.store(hintName(),
              {{}, pack(Lessons{Known.Early, Known.Suggested, Known.Heavy})});
}

} // namespace torchtidy::driver
