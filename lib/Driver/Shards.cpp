//===- Shards.cpp - Splitting the work across machines --------------------===//

#include "Shards.h"
#include "Tree.h"
#include "libtorch-tidy/Driver/Commands.h"
#include "libtorch-tidy/IR/Text.h"
#include "libtorch-tidy/Report/Json.h"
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
  for (const Session::Input &In : S.Inputs) {
    Entry Packed;
    raw_string_ostream OS(Packed.Payload);
    ir::print(*In.Unit->Root, OS);
    // The IR's text is ASCII, and the entry adds a checksum.
    Units.push_back(json::Object{{"supporting", In.Supporting},
                                 {"ir", Packed.serialise()}});
  }
  return json::Object{{"index", Opts.Shard},
                      {"count", Opts.ShardCount},
                      {"total_files", Total},
                      {"tool", Tool},
                      {"root", jsonText(absolutePath("."))},
                      {"units", std::move(Units)}};
}

namespace {

struct ShardUnit {
  bool Supporting = false;
  std::string IR;
};

struct Shard {
  int64_t Index = 0;
  int64_t Count = 0;
  int64_t Total = 0;
  std::string Tool;
  std::string Root;
  std::vector<ShardUnit> Units;
};

bool fromJSON(const json::Value &V, ShardUnit &U, json::Path P) {
  json::ObjectMapper O(V, P);
  return O && O.map("supporting", U.Supporting) && O.map("ir", U.IR);
}

bool fromJSON(const json::Value &V, Shard &S, json::Path P) {
  json::ObjectMapper O(V, P);
  return O && O.map("index", S.Index) && O.map("count", S.Count) &&
         O.map("total_files", S.Total) && O.map("tool", S.Tool) &&
         O.map("root", S.Root) && O.map("units", S.Units);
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
    Expected<json::Value> Document = readVersioned(Path, FindingsFormatVersion);
    if (!Document)
      return Document.takeError();
    json::Path::Root Root;
    json::ObjectMapper O(*Document, Root);
    Shard S;
    std::vector<std::string> Problems;
    if (!O || !O.map("shard", S) || !O.map("errors", Problems))
      return createStringError("it is not the JSON output of --shard: " +
                               toString(Root.getError()));
    if (S.Tool != Tool)
      return createStringError("it was written by libtorch-tidy " + S.Tool +
                               "; merge with that version");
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
    return Error::success();
  }

  void noteMissing() {
    for (int64_t I = 1; I <= Count && Into.Problems.size() < 100; ++I)
      if (!Seen.count(I))
        Into.Problems.push_back("shard " + itostr(I) + " of " + itostr(Count) +
                                " is missing");
  }

private:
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
    if (Error E = Into.add(*Packed, U.Supporting))
      return E;
    const StringRef File = Into.Inputs.back().Unit->Root->Name;
    if (!sys::fs::exists(File))
      return createStringError(
          "'" + File +
          "' is not there; merge in a checkout of the same sources");
    // Several shards may need the same supporting file.
    if (!Files.insert(File).second)
      Into.Inputs.pop_back();
    return Error::success();
  }

  Session &Into;
  std::set<int64_t> Seen;
  StringSet<> Files;
  int64_t Count = 0;
  int64_t Total = 0;
};

} // namespace
} // namespace driver

bool namesShards(ArrayRef<const char *> Args) {
  return any_of(Args, [](StringRef Arg) {
    return sys::fs::is_regular_file(Arg) &&
           StringRef(driver::readFile(Arg)).contains("\"shard\":");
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
  Merger Shards(Merged);
  for (const std::string &Path : Opts->Paths)
    if (Error E = Shards.add(Path))
      return fail(createStringError("cannot merge '" + Path +
                                    "': " + toString(std::move(E))));
  Shards.noteMissing();
  return Merged.finish();
}

} // namespace torchtidy
