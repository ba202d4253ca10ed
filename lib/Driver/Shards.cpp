//===- Shards.cpp - Splitting the work across machines --------------------===//

#include "Shards.h"
#include "Account/ProjectText.h"
#include "libtorch-tidy/IR/Text.h"
#include "libtorch-tidy/Project/Project.h"
#include "libtorch-tidy/Report/Json.h"
#include "libtorch-tidy/Support/Files.h"
#include "libtorch-tidy/Support/Paths.h"
#include "libtorch-tidy/Support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <set>

using namespace llvm;

namespace torchtidy::driver {

/// The IR is private to the code that writes it.
static std::string toolVersion() {
  return TORCHTIDY_VERSION "+" + Cache::loweringHash();
}

FileFilter selectShard(std::vector<Command> &Commands, const Options &Opts) {
  sort(Commands, [](const Command &A, const Command &B) {
    return A.File != B.File ? A.File < B.File : keyOf(A) < keyOf(B);
  });
  std::vector<Command> Own;
  StringMap<bool> IsOwn;
  for (const auto [I, C] : enumerate(Commands)) {
    const bool Here = I % Opts.ShardCount == Opts.Shard - 1;
    IsOwn[resolvedPath(C.File)] |= Here;
    if (Here)
      Own.push_back(std::move(C));
  }
  Commands = std::move(Own);
  return [IsOwn, IsFirst = Opts.Shard == 1](StringRef File) {
    const auto Known = IsOwn.find(resolvedPath(File));
    return Known == IsOwn.end() ? IsFirst : Known->second;
  };
}

template <class Range> static json::Array texts(const Range &Strings) {
  return json::Array(map_range(Strings, jsonText));
}

static json::Value toJSON(const Assumption::Need &N) {
  return json::Object{{"file", jsonText(N.Lines.File)},
                      {"first_line", N.Lines.First},
                      {"last_line", N.Lines.Last},
                      {"flags", texts(N.Flags)}};
}

static json::Value toJSON(const Assumption &A) {
  return json::Object{{"base", A.Base},
                      {"configuration", jsonText(A.Configuration)},
                      {"flags", texts(A.Flags)},
                      {"needs", A.Needs}};
}

static json::Object describeUnit(const Input &In) {
  Entry Packed;
  raw_string_ostream OS(Packed.Payload);
  ir::print(*In.Unit->Root, OS);
  // Only the project's files can be a part of a change, or of the account.
  const std::string Root = checkoutRoot(sys::path::parent_path(In.file()));
  const std::string RealRoot = realPath(Root);
  const OwnFiles IsOwn(In.file());
  const auto Reads = make_filter_range(In.Reads, [&](StringRef Path) {
    return isBelow(Path, Root) || isBelow(resolvedPath(Path), RealRoot) ||
           IsOwn(Path);
  });
  json::Object Untried;
  for (const auto &[File, Offset] : In.Untried)
    Untried.try_emplace(validUtf8(File), json::Array())
        .first->second.getAsArray()
        ->push_back(Offset);
  // The IR's text is ASCII, and the entry adds a checksum.
  return json::Object{
      {"supporting", In.Supporting},   {"commands", In.Commands},
      {"assumptions", In.Assumptions}, {"keys", In.Keys},
      {"headers", texts(In.Headers)},  {"untried", std::move(Untried)},
      {"context", In.IsContext},       {"answers_for", texts(In.AnswersFor)},
      {"reads", texts(Reads)},         {"ir", Packed.serialise()}};
}

static json::Object describeBase(Diff &Change, ArrayRef<Input> Now) {
  const BaseUnits &Base = Change.base();
  json::Array Shared, Units;
  for (const Input &In : Base.Inputs)
    if (const auto *Same = find_if(Now,
                                   [&](const Input &Other) {
                                     return Other.Hash == In.Hash &&
                                            Other.Keys == In.Keys;
                                   });
        Same != Now.end())
      Shared.push_back(Same - Now.begin());
    else
      Units.push_back(describeUnit(In));
  json::Object Doubts;
  for (const auto &[File, Why] : Base.Doubts)
    Doubts[validUtf8(File)] = jsonText(Why);
  return json::Object{{"commit", Change.Changed.Commit},
                      {"shared", std::move(Shared)},
                      {"units", std::move(Units)},
                      {"unread", texts(Base.Unread)},
                      {"doubts", std::move(Doubts)}};
}

static json::Object describeRequest(const Options &Opts) {
  json::Object Request{{"paths", texts(Opts.Paths)},
                       {"build", jsonText(Opts.BuildPath)},
                       {"torch", jsonText(Opts.Torch)},
                       {"before", texts(Opts.ExtraArgsBefore)},
                       {"after", texts(Opts.ExtraArgs)}};
  if (Opts.Flags)
    Request["flags"] = texts(*Opts.Flags);
  if (Opts.Config)
    Request["config"] = jsonText(*Opts.Config);
  if (Opts.ConfigFile)
    Request["config_file"] = jsonText(*Opts.ConfigFile);
  return Request;
}

static bool fromJSON(const json::Value &V, Options &Opts, json::Path P) {
  json::ObjectMapper O(V, P);
  return O && O.map("paths", Opts.Paths) && O.map("build", Opts.BuildPath) &&
         O.map("torch", Opts.Torch) && O.map("before", Opts.ExtraArgsBefore) &&
         O.map("after", Opts.ExtraArgs) && O.map("flags", Opts.Flags) &&
         O.map("config", Opts.Config) && O.map("config_file", Opts.ConfigFile);
}

json::Object describeShard(Session &S, const Options &Opts, size_t Total) {
  json::Array Units;
  StringSet<> Files;
  for (const Input &In : S.Inputs) {
    ir::walk(*In.Unit->Root,
             [&](const ir::Node &N) { Files.insert(N.Where.File); });
    Units.push_back(describeUnit(In));
  }
  json::Object Sources;
  for (const StringRef File : Files.keys())
    if (const uint64_t Hash = S.HashWhenRead.lookup(File);
        Hash && json::isUTF8(File))
      Sources[File.str()] = utohexstr(Hash);
  json::Object Shard{{"index", Opts.Shard},
                     {"count", Opts.ShardCount},
                     {"total_files", Total},
                     {"tool", toolVersion()},
                     {"root", jsonText(absolutePath("."))},
                     {"sources", std::move(Sources)},
                     {"request", describeRequest(Opts)},
                     {"units", std::move(Units)}};
  if (S.Wanted.Change)
    Shard["base"] = describeBase(*S.Wanted.Change, S.Inputs);
  return Shard;
}

static bool fromJSON(const json::Value &V, Assumption::Need &N, json::Path P) {
  json::ObjectMapper O(V, P);
  uint64_t First = 0, Last = 0;
  const bool Read = O && O.map("file", N.Lines.File) &&
                    O.map("first_line", First) && O.map("last_line", Last) &&
                    O.map("flags", N.Flags);
  N.Lines.First = First;
  N.Lines.Last = Last;
  return Read;
}

static bool fromJSON(const json::Value &V, Assumption &A, json::Path P) {
  json::ObjectMapper O(V, P);
  return O && O.map("base", A.Base) && O.map("flags", A.Flags) &&
         O.map("configuration", A.Configuration) && O.map("needs", A.Needs);
}

namespace {

struct ShardUnit {
  bool Supporting = false;
  bool IsContext = false;
  std::vector<std::string> AnswersFor;
  std::vector<FlagSet> Commands;
  std::vector<std::string> Keys;
  std::vector<std::string> Reads;
  std::string IR;
  std::vector<Assumption> Assumptions;
  std::vector<std::string> Headers;
  std::map<std::string, std::vector<uint64_t>> Untried;
};

struct ShardBase {
  std::string Commit;
  /// The indices of the shard's units that are the base's too.
  std::vector<uint64_t> Shared;
  std::vector<ShardUnit> Units;
  std::vector<std::string> Unread;
  std::map<std::string, std::string> Doubts;
};

struct Shard {
  int64_t Index = 0;
  int64_t Count = 0;
  int64_t Total = 0;
  std::string Tool;
  std::string Root;
  std::vector<ShardUnit> Units;
  /// The hash of each file that the units point into.
  std::map<std::string, std::string> Sources;
  Options Request;
  ShardBase Base;

  /// Each job of a CI matrix may have its checkout somewhere else.
  std::string here(const std::string &There) const {
    return sys::fs::exists(Root) || !isBelow(There + "/", Root)
               ? There
               : absolutePath("." + There.substr(Root.size()));
  }
};

bool fromJSON(const json::Value &V, ShardUnit &U, json::Path P) {
  json::ObjectMapper O(V, P);
  return O && O.map("supporting", U.Supporting) && O.map("ir", U.IR) &&
         O.mapOptional("context", U.IsContext) &&
         O.mapOptional("answers_for", U.AnswersFor) &&
         O.mapOptional("commands", U.Commands) &&
         O.mapOptional("keys", U.Keys) && O.mapOptional("reads", U.Reads) &&
         O.mapOptional("assumptions", U.Assumptions) &&
         O.mapOptional("headers", U.Headers) &&
         O.mapOptional("untried", U.Untried);
}

bool fromJSON(const json::Value &V, ShardBase &B, json::Path P) {
  json::ObjectMapper O(V, P);
  return O && O.map("commit", B.Commit) && O.map("shared", B.Shared) &&
         O.map("units", B.Units) && O.map("unread", B.Unread) &&
         O.map("doubts", B.Doubts);
}

bool fromJSON(const json::Value &V, Shard &S, json::Path P) {
  json::ObjectMapper O(V, P);
  return O && O.map("index", S.Index) && O.map("count", S.Count) &&
         O.map("total_files", S.Total) && O.map("tool", S.Tool) &&
         O.map("root", S.Root) && O.map("units", S.Units) &&
         O.mapOptional("sources", S.Sources) &&
         O.mapOptional("request", S.Request) && O.mapOptional("base", S.Base);
}

Expected<Input> unpack(const ShardUnit &U, const Shard &S) {
  std::optional<Entry> Packed = Entry::parse(U.IR);
  if (!Packed)
    return createStringError("a file's record in it is damaged");
  if (!sys::fs::exists(S.Root))
    moveFolder(*Packed, S.Root, absolutePath("."));
  Expected<Input> In = Input::from(*Packed);
  if (!In)
    return In;
  In->Supporting = U.Supporting;
  In->IsContext = U.IsContext;
  for (const std::string &Path : U.AnswersFor)
    In->AnswersFor.push_back(S.here(Path));
  In->Commands = U.Commands;
  In->Assumptions = U.Assumptions;
  for (Assumption &A : In->Assumptions)
    for (Assumption::Need &N : A.Needs)
      N.Lines.File = S.here(N.Lines.File);
  In->Keys = U.Keys;
  for (const std::string &Path : U.Headers)
    In->Headers.push_back(S.here(Path));
  for (const auto &[Path, Offsets] : U.Untried)
    for (const uint64_t Offset : Offsets)
      In->Untried.emplace_back(S.here(Path), Offset);
  for (const std::string &Path : U.Reads)
    In->Reads.push_back(S.here(Path));
  return In;
}

class Merger {
public:
  Merger(Session &Into, ShardedBase &Base) : Into(Into), Base(Base) {}

  Error add(StringRef Path) {
    Expected<JsonFile> Document = readVersioned(Path, FindingsFormatVersion);
    if (!Document)
      return Document.takeError();
    json::Path::Root Root;
    json::ObjectMapper O(Document->Value, Root);
    Shard S;
    std::vector<std::string> Problems;
    if (!O || !O.map("shard", S) || !O.map("errors", Problems))
      return createStringError("it is not the JSON output of --shard: " +
                               toString(Document->explain(Root)));
    if (S.Tool != toolVersion())
      return createStringError("it was written by libtorch-tidy " + S.Tool +
                               "; merge with that version");
    if (S.Index < 1 || S.Index > S.Count)
      return createStringError("there is no shard " + Twine(S.Index) + " of " +
                               Twine(S.Count));
    if (!Seen.empty() && (S.Count != Count || S.Total != Total))
      return createStringError(
          "it is from another run than the shards before it");
    if (!Seen.insert(S.Index).second)
      return createStringError("shard " + Twine(S.Index) + " is given twice");
    Count = S.Count;
    Total = S.Total;
    for (const std::string &Problem : Problems)
      if (!is_contained(Into.Problems, Problem))
        Into.Problems.push_back(Problem);
    std::vector<Input> Own;
    for (const ShardUnit &U : S.Units) {
      if (Error E = unpack(U, S).moveInto(Own.emplace_back()))
        return E;
      if (!sys::fs::exists(Own.back().file()))
        return createStringError(
            "'" + Own.back().file() +
            "' is not there; merge in a checkout of the same sources");
      addInput(Into.Inputs, Own.back());
    }
    if (Error E = addBase(S, Own))
      return E;
    return checkSources(S);
  }

  void noteMissing() {
    for (int64_t I = 1; I <= Count && Into.Problems.size() < 100; ++I)
      if (!Seen.count(I))
        Into.Problems.push_back("shard " + itostr(I) + " of " + itostr(Count) +
                                " is missing");
  }

private:
  /// Lines, fingerprints and fixes would be wrong in a file that has changed.
  static Error checkSources(const Shard &S) {
    for (const auto &[There, Hash] : S.Sources) {
      const std::string File = S.here(There);
      // A generated header need not be in the checkout that merges.
      if (sys::fs::exists(File) &&
          utohexstr(hashContents(readFile(File))) != Hash)
        return createStringError(
            "'" + File +
            "' has changed since; merge in a checkout of the same sources");
    }
    return Error::success();
  }

  Error addBase(const Shard &S, ArrayRef<Input> Own) {
    Base.Commit =
        Seen.size() == 1 || Base.Commit == S.Base.Commit ? S.Base.Commit : "";
    Base.Request = S.Request;
    for (std::string &Path : Base.Request.Paths)
      Path = S.here(absolutePath(Path, S.Root));
    for (std::string *Path : {&Base.Request.BuildPath, &Base.Request.Torch})
      if (!Path->empty())
        *Path = S.here(absolutePath(*Path, S.Root));

    for (const uint64_t Index : S.Base.Shared) {
      if (Index >= Own.size())
        return createStringError("a file's record in it is damaged");
      addInput(Base.Units.Inputs, Own[Index]);
    }
    for (const ShardUnit &U : S.Base.Units) {
      Expected<Input> In = unpack(U, S);
      if (!In)
        return In.takeError();
      addInput(Base.Units.Inputs, std::move(*In));
    }
    for (const std::string &File : S.Base.Unread)
      Base.Units.Unread.insert(S.here(File));
    for (const auto &[File, Why] : S.Base.Doubts)
      Base.Units.doubt(S.here(File), Why);
    return Error::success();
  }

  Session &Into;
  ShardedBase &Base;
  std::set<int64_t> Seen;
  int64_t Count = 0;
  int64_t Total = 0;
};

/// Does what the shards would have done with --diff, if this machine gives the
/// files the flags that theirs did.
BaseUnits parseBaseHere(const Snapshot &At, Options Request, const Options &Own,
                        ArrayRef<Input> Now) {
  Request.Jobs = Own.Jobs;
  Request.Quiet = Own.Quiet;
  Request.FullParse = Own.FullParse;
  if (!Own.Torch.empty())
    Request.Torch = Own.Torch;
  SourceFiles Sources;
  Configuration Config(Request, Sources);
  Project Files(Request, Config.flagsByFile());
  StringSet<> Keys;
  if (!errorToBool(Files.plan()))
    for (const Command &C : Files.Commands)
      Keys.insert(keyOf(C));
  if (any_of(Now, [&](const Input &In) {
        // The keys of variants are not planned, but follow from those that are.
        return !In.Supporting &&
               count_if(In.Keys, [&](StringRef Key) {
                 return Keys.contains(Key);
               }) < static_cast<ptrdiff_t>(In.Commands.size());
      }))
    return unchangedUnits(At, Now,
                          "this machine lacks the shards' LibTorch or flags; "
                          "give them the same --diff");
  Expected<std::unique_ptr<Cache>> Store = Cache::open(Own);
  if (!Store)
    return unchangedUnits(At, Now, toString(Store.takeError()));
  return parseBase(At, Request, Now, **Store, [](StringRef) { return true; });
}

} // namespace

Error readShards(ArrayRef<std::string> Paths, Session &Into,
                 ShardedBase &Base) {
  Merger Shards(Into, Base);
  for (const std::string &Path : Paths)
    if (Error E = Shards.add(Path))
      return createStringError("cannot merge '" + Path +
                               "': " + toString(std::move(E)));
  Shards.noteMissing();
  return Error::success();
}

int mergeShards(const Options &Opts) {
  if (Opts.Fix)
    return fail(
        createStringError("'report' cannot apply fixes; use --export-fixes"));
  Session Merged(Opts);
  ShardedBase Base;
  if (Error E = Merged.Wanted.prepare({}, [&](const Snapshot &At) {
        return Base.Commit == At.Changed.Commit
                   ? std::move(Base.Units)
                   : parseBaseHere(At, Base.Request, Opts, Merged.Inputs);
      }))
    return fail(std::move(E));
  if (Error E = readShards(Opts.Paths, Merged, Base))
    return fail(std::move(E));
  return Merged.finish();
}

} // namespace torchtidy::driver
