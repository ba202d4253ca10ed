//===- Configurations.cpp - Macros to set, so that all code is read -------===//

#include "Configurations.h"
#include "Configuration.h"
#include "TensorWords.h"
#include "libtorch-tidy/Parse/Parse.h"
#include "libtorch-tidy/Project/Flags.h"
#include "libtorch-tidy/Project/Project.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace torchtidy::driver {

/// Of a project. A file gets as many parses again if it cannot be built with
/// the macros of one of them together.
static constexpr size_t MaxConfigurations = 8;

static std::vector<std::string> flagsOf(const Settings &Wanted) {
  std::vector<std::string> Flags;
  for (const auto &[Name, Value] : Wanted)
    Flags.push_back(!Value ? "-U" + Name
                    : Value == "1" || Value == Name
                        ? "-D" + Name
                        : "-D" + Name + "=" + *Value);
  return Flags;
}

/// The parts of a file that hold tensor code, or that make it possible.
static SetVector<const Arm *> tensorArms(const FileText &File,
                                         const TensorWords &Words) {
  SetVector<const Arm *> Arms;
  for (const TextDeclaration &D : File.Code.Declarations)
    for (const auto &[In, Found] : Words.signsOf(D, File))
      if (Found == Sign::Strong || D.hasBody())
        Arms.insert(In);
  for (const ArrayRef<TextToken> Line : File.Code.Directives)
    if (const Arm *In = File.armOf(Line[0]);
        In && !In->isDead() &&
        (isTorchInclude(includedBy(Line)) ||
         Words.definesTensorCode(Line, File)))
      Arms.insert(In);
  return Arms;
}

/// The parts that do not show tensor code, but may hold some or change it:
/// those within a tensor function, and those that choose a type of number.
static SetVector<const Arm *> nearbyArms(const FileText &File,
                                         const TensorWords &Words) {
  SetVector<const Arm *> Arms;
  for (const TextDeclaration &D : File.Code.Declarations) {
    const bool NamesNumber =
        (D.Tokens[0] == "using" || D.Tokens[0] == "typedef") &&
        any_of(D.Tokens, [](const TextToken &T) {
          return is_contained({"float", "double", "int", "long", "int64_t"},
                              T.Text);
        });
    if (!NamesNumber && (!D.hasBody() || Words.signsOf(D, File).empty()))
      continue;
    for (const TextToken &T : D.Tokens)
      if (const Arm *In = NamesNumber || T == "." ? File.armOf(T) : nullptr;
          In && !In->isDead())
        Arms.insert(In);
  }
  return Arms;
}

std::string Configurations::plain(StringRef Path) const {
  return Files.Earlier ? Files.Earlier->restore(Path) : Path.str();
}

void Configurations::findHeaders(Command &C) {
  const OwnFiles IsOwn(plain(C.File));
  const IncludeScanner::Closure Reached = Files.Scanner.closure(C);
  for (const StringRef Header : Reached.Headers.keys())
    if (std::string Path = plain(Header); IsOwn(Path))
      C.Headers.push_back(std::move(Path));
  sort(C.Headers);
}

std::vector<const FileText *> Configurations::filesOf(const Command &C) {
  SetVector<const FileText *, std::vector<const FileText *>> All;
  All.insert(&Text.file(plain(C.File)));
  for (const std::string &Header : C.Headers)
    All.insert(&Text.file(Header));
  return All.takeVector();
}

Conditions Configurations::conditionsOf(const Command &C) {
  const ExtraFlags Extra = Config.flagsFor(C.File);
  Command Given{C.File, C.Directory};
  addUserFlags(Given, Extra.Before);
  addUserFlags(Given, Extra.After);
  StringSet<> Pinned;
  for (const StringRef Flag : Given.Macros)
    Pinned.insert(macroName(Flag));
  return {C, filesOf(C), std::move(Pinned)};
}

bool Configurations::place(Region R, Conditions &Under, size_t MaxPlans) {
  const std::optional<Choice> Alone = Under.satisfy(R, {});
  if (!Alone || Alone->Changed.empty())
    return true;
  const auto Add = [&](Plan &To, const Choice &More) {
    To.Chosen.Changed.insert(More.Changed.begin(), More.Changed.end());
    To.Chosen.Fixed.insert(More.Fixed.begin(), More.Fixed.end());
    To.Goals.push_back({R, More.Changed, Alone->Changed});
    return true;
  };
  for (Plan &P : Plans)
    if (const std::optional<Choice> More = Under.satisfy(R, P.Chosen))
      return Add(P, *More);
  return Plans.size() < MaxPlans && Add(Plans.emplace_back(), *Alone);
}

Configurations::Configurations(Project &Files, Configuration &Config,
                               ProjectText &Text)
    : Files(Files), Config(Config), Text(Text) {
  std::vector<Command *> Open;
  for (Command &C : Files.Commands) {
    findHeaders(C);
    if (!C.Exact && !C.Supporting && C.Problem.empty() &&
        Config.isAnyEnabled(C.File))
      Open.push_back(&C);
  }
  sort(Open, [](const Command *A, const Command *B) {
    return std::tie(A->File, A) < std::tie(B->File, B);
  });
  MapVector<const FileText *, SmallVector<size_t>> Reachers;
  for (const auto [I, C] : enumerate(Open))
    for (const FileText *File : filesOf(*C))
      Reachers[File].push_back(I);
  const auto All = to_vector(make_first_range(Reachers));
  if (all_of(All, [](const FileText *File) { return File->Arms.empty(); }))
    return;

  std::vector<std::optional<Conditions>> Known(Open.size());
  const auto Under = [&](size_t I) -> Conditions & {
    return Known[I] ? *Known[I] : Known[I].emplace(conditionsOf(*Open[I]));
  };
  const TensorWords Words(All);
  for (const bool Required : {true, false})
    for (const auto &[File, Units] : Reachers)
      for (const Arm *In :
           Required ? tensorArms(*File, Words) : nearbyArms(*File, Words)) {
        const Region R{File, In};
        if ((!In && File == &Text.file(plain(Open[Units[0]]->File))) ||
            any_of(Units, [&](size_t I) { return Under(I).holds(R); }))
          continue;
        const auto *Able = find_if(Units, [&](size_t I) {
          return Under(I).satisfy(R, {}).has_value();
        });
        // The others are worth one configuration at most.
        if (Able != Units.end() &&
            !place(R, Under(*Able), Required ? MaxConfigurations : 1) &&
            Required)
          Open[*Able]->Untried.emplace_back(File->Path, In ? In->Begin : 0);
      }
}

Command Configurations::vary(const Command &C, Conditions &Under,
                             const Settings &Wanted, ArrayRef<Goal> Goals) {
  Command Varied = C;
  Assumption &A = Varied.Assumed.emplace();
  Command Base = C;
  if (Files.Earlier)
    Files.Earlier->restore(Base);
  A.Base = flagSetOf(Base);
  A.Configuration = join(flagsOf(Wanted), " ");
  const Settings Own = Under.effective(Wanted);
  A.Flags = flagsOf(Own);
  for (const auto &[Name, Value] : Own) {
    Varied.Macros.push_back(!Value ? "-U" + Name : "-D" + Name + "=" + *Value);
    // A header that the build writes would overrule the flag.
    for (std::string &Header : make_second_range(Varied.Generated))
      if (StringRef(Header).contains(Name))
        Header += "\n#undef " + Name +
                  (Value ? "\n#define " + Name + " " + *Value : "") + "\n";
  }
  for (const auto &[R, Needs, Alone] : Goals)
    if (is_contained(Under.Files, R.File))
      A.Needs.push_back({Text.lines(*R.File, R.In ? R.In->Begin : 0,
                                    R.In ? R.In->End : R.File->Text.size()),
                         flagsOf(Needs)});
  return Varied;
}

Input *Configurations::find(Command C, std::vector<Input> &Parsed) const {
  if (Files.Earlier)
    Files.Earlier->restore(C);
  const std::string Key = keyOf(C);
  const auto Found = find_if(
      Parsed, [&](const Input &In) { return is_contained(In.Keys, Key); });
  return Found == Parsed.end() ? nullptr : &*Found;
}

namespace {

enum class Health : uint8_t { Sound, HasErrors, Unbuildable };

Health healthOf(const Input &Varied, const Input *Base, ProjectText &Text) {
  if (Varied.failed())
    return Health::Unbuildable;
  StringSet<> Old;
  if (Base)
    for (const ir::Node *E : Base->remarks(ErrorLabel))
      Old.insert(E->Name);
  // Otherwise an absent header is the likelier cause.
  const bool Trusted = Varied.remarks(AbsentLabel).empty();
  Health Worst = Health::Sound;
  for (const ir::Node *E : Varied.remarks(ErrorLabel)) {
    if (Old.contains(E->Name))
      continue;
    if (StringRef Line =
            Text.Sources.line(E->Where.File, E->Where.Line).ltrim();
        Line.consume_front("#") && Line.ltrim().starts_with("error"))
      return Health::Unbuildable;
    if (Trusted || E->Text == error_kind::Redefinition)
      Worst = Health::HasErrors;
  }
  return Worst;
}

void drop(const Assumption &Broken, Input &From, std::vector<Input> &Parsed) {
  erase_if(From.Assumptions, [&](const Assumption &A) {
    return A.Base == Broken.Base && A.Configuration == Broken.Configuration;
  });
  if (From.Commands.empty() && From.Assumptions.empty())
    Parsed.erase(Parsed.begin() + (&From - Parsed.data()));
}

} // namespace

void Configurations::parse(std::vector<Command> Commands,
                           std::vector<Input> &Parsed,
                           function_ref<void(ArrayRef<Command>)> Parse) {
  struct Attempt {
    const Command *Base;
    Command Varied;
    /// The goals that the file reaches, if they may be tried one by one.
    std::vector<Goal> Goals;
  };
  std::vector<Attempt> Attempts;
  for (Command &C : Commands) {
    if (C.Headers.empty())
      findHeaders(C);
    if (C.Exact || !C.Problem.empty() || Plans.empty())
      continue;
    Conditions Under = conditionsOf(C);
    for (const Plan &P : Plans)
      if (!Under.effective(P.Chosen.Changed).empty()) {
        Attempts.push_back({&C, vary(C, Under, P.Chosen.Changed, P.Goals), {}});
        copy_if(P.Goals, std::back_inserter(Attempts.back().Goals),
                [&](const Goal &G) {
                  return is_contained(Under.Files, G.Where.File);
                });
      }
  }
  Parse(Commands);

  DenseMap<const Command *, size_t> Retries;
  while (!Attempts.empty()) {
    // Two configurations may be the same for one file, which the cache serves.
    std::vector<Command> First, Again;
    StringSet<> Keys;
    for (const Attempt &A : Attempts)
      (Keys.insert(keyOf(A.Varied)).second ? First : Again).push_back(A.Varied);
    Parse(First);
    Parse(Again);
    for (const auto &[Base, Varied, Goals] : std::exchange(Attempts, {})) {
      Input *In = find(Varied, Parsed), *Plain = find(*Base, Parsed);
      const Health State = In ? healthOf(*In, Plain, Text) : Health::Sound;
      if (State == Health::Sound)
        continue;
      // Options that exclude each other seldom say so in a conditional.
      Conditions Under = conditionsOf(*Base);
      std::map<Settings, std::vector<Goal>> Apart;
      for (const Goal &G : Goals)
        if (!Under.effective(G.Alone).empty())
          Apart[G.Alone].push_back({G.Where, G.Alone, G.Alone});
      bool Stays =
          State == Health::HasErrors && Varied.Assumed->Flags.size() == 1;
      Stays |=
          State == Health::HasErrors && Goals.empty() && Retries.contains(Base);
      for (const auto &[Wanted, Reached] : Apart) {
        Command Alone = vary(*Base, Under, Wanted, Reached);
        if (Alone.Macros == Varied.Macros)
          Stays = State == Health::HasErrors;
        else if (Retries[Base]++ < MaxConfigurations)
          Attempts.push_back({Base, std::move(Alone), {}});
        else if (Plain)
          for (const Goal &G : Reached)
            Plain->Untried.emplace_back(G.Where.File->Path,
                                        G.Where.In ? G.Where.In->Begin : 0);
      }
      if (!Stays)
        drop(*Varied.Assumed, *In, Parsed);
    }
  }
}

} // namespace torchtidy::driver
