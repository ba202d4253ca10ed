//===- Shards.cpp - Splitting the work across machines --------------------===//

#include "Shards.h"
#include "Tree.h"
#include "libtorch-tidy/Driver/Commands.h"
#include "libtorch-tidy/IR/Text.h"
#include "libtorch-tidy/Report/Json.h"
#include "libtorch-tidy/Support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include <set>

using namespace llvm;

namespace torchtidy {
namespace driver {

/// The IR is private to the code that writes it.
static constexpr StringLiteral Tool =
    TORCHTIDY_VERSION "+" TORCHTIDY_LOWERING_HASH;

void selectShard(std::vector<Command> &Commands, const Options &Opts) {
  sort(Commands,
       [](const Command &A, const Command &B) { return A.File < B.File; });
  std::vector<Command> Own;
  for (size_t I = Opts.Shard - 1; I < Commands.size(); I += Opts.ShardCount)
    Own.push_back(std::move(Commands[I]));
  Commands = std::move(Own);
}

json::Object describeShard(const Session &S, const Options &Opts,
                           size_t Total) {
  json::Array Units;
  StringSet<> Files;
  for (const Session::Input &In : S.Inputs) {
    ir::walk(*In.Unit->Root,
             [&](const ir::Node &N) { Files.insert(N.Where.File); });
    Entry Packed;
    raw_string_ostream OS(Packed.Payload);
    ir::print(*In.Unit->Root, OS);
    // The IR's text is ASCII, and the entry adds a checksum.
    Units.push_back(json::Object{{"supporting", In.Supporting},
                                 {"commands", In.Commands},
                                 {"ir", Packed.serialise()}});
  }
  json::Object Sources;
  for (const StringRef File : Files.keys())
    if (const uint64_t Hash = S.HashWhenRead.lookup(File);
        Hash && json::isUTF8(File))
      Sources[File.str()] = utohexstr(Hash);
  return json::Object{{"index", Opts.Shard},
                      {"count", Opts.ShardCount},
                      {"total_files", Total},
                      {"tool", Tool},
                      {"root", jsonText(absolutePath("."))},
                      {"sources", std::move(Sources)},
                      {"units", std::move(Units)}};
}

namespace {

struct ShardUnit {
  bool Supporting = false;
  std::vector<FlagSet> Commands;
  std::string IR;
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
};

bool fromJSON(const json::Value &V, ShardUnit &U, json::Path P) {
  json::ObjectMapper O(V, P);
  return O && O.map("supporting", U.Supporting) &&
         O.mapOptional("commands", U.Commands) && O.map("ir", U.IR);
}

bool fromJSON(const json::Value &V, Shard &S, json::Path P) {
  json::ObjectMapper O(V, P);
  return O && O.map("index", S.Index) && O.map("count", S.Count) &&
         O.map("total_files", S.Total) && O.map("tool", S.Tool) &&
         O.map("root", S.Root) && O.map("units", S.Units) &&
         O.mapOptional("sources", S.Sources);
}

std::string escapedFolder(StringRef Folder) {
  std::string Text;
  raw_string_ostream OS(Text);
  printEscapedString((Folder + "/").str(), OS);
  return Text;
}

class Merger {
public:
  explicit Merger(Session &Into) : Into(Into) {}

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
    if (S.Tool != Tool)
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
    for (const ShardUnit &U : S.Units)
      if (Error E = addUnit(U, S.Root))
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
      const std::string File =
          sys::fs::exists(S.Root) || !isBelow(There, S.Root)
              ? There
              : absolutePath("." + There.substr(S.Root.size()));
      // A generated header need not be in the checkout that merges.
      if (sys::fs::exists(File) &&
          utohexstr(hashContents(readFile(File))) != Hash)
        return createStringError(
            "'" + File +
            "' has changed since; merge in a checkout of the same sources");
    }
    return Error::success();
  }

  Error addUnit(const ShardUnit &U, StringRef Root) {
    std::optional<Entry> Packed = Entry::parse(U.IR);
    if (!Packed)
      return createStringError("a file's record in it is damaged");
    // Each job of a CI matrix may have its checkout somewhere else.
    if (!sys::fs::exists(Root)) {
      SmallVector<StringRef> Parts;
      StringRef(Packed->Payload).split(Parts, "\"" + escapedFolder(Root));
      Packed->Payload = join(Parts, "\"" + escapedFolder(absolutePath(".")));
    }
    Expected<const Session::Input &> In =
        Into.add(*Packed, U.Supporting, U.Commands);
    if (!In)
      return In.takeError();
    const StringRef File = In->Unit->Root->Name;
    if (!sys::fs::exists(File))
      return createStringError(
          "'" + File +
          "' is not there; merge in a checkout of the same sources");
    return Error::success();
  }

  Session &Into;
  std::set<int64_t> Seen;
  int64_t Count = 0;
  int64_t Total = 0;
};

} // namespace

Error readShards(ArrayRef<std::string> Paths, Session &Into) {
  Merger Shards(Into);
  for (const std::string &Path : Paths)
    if (Error E = Shards.add(Path))
      return createStringError("cannot merge '" + Path +
                               "': " + toString(std::move(E)));
  Shards.noteMissing();
  return Error::success();
}

} // namespace driver

bool namesShards(ArrayRef<const char *> Args) {
  return any_of(Args, [](StringRef Arg) {
    return sys::fs::is_regular_file(Arg) &&
           StringRef(expectedToOptional(readInput(Arg)).value_or(""))
               .contains("\"shard\":");
  });
}

int mergeCommand(ArrayRef<const char *> Args) {
  using namespace driver;
  Expected<Options> Opts = parseOptions(Args);
  if (!Opts)
    return fail(Opts.takeError());
  if (Opts->Fix)
    return fail(
        createStringError("'report' cannot apply fixes; use --export-fixes"));
  Session Merged(*Opts);
  if (Error E = Merged.Wanted.prepare({}))
    return fail(std::move(E));
  if (Error E = readShards(Opts->Paths, Merged))
    return fail(std::move(E));
  return Merged.finish();
}

} // namespace torchtidy
