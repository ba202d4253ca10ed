//===- Trace.cpp - One process's trace, as it was written -----------------===//

#include "Trace.h"
#include "libtorch-tidy/Runtime/Protocol.h"
#include "libtorch-tidy/Support/Files.h"
#include "libtorch-tidy/Support/JsonFile.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace torchtidy::confirm {
namespace {

/// Reads an array whose elements have fixed meanings.
template <typename... T>
bool fromTuple(const json::Value &V, json::Path P, T &...Members) {
  const json::Array *Elements = V.getAsArray();
  size_t I = 0;
  return Elements && Elements->size() >= sizeof...(Members) &&
         (json::fromJSON((*Elements)[I++], Members, P) && ...);
}

/// No run counts this far, and sums and multiples of such figures overflow.
constexpr int64_t MaxFigure = int64_t{1} << 53;

bool plausible(std::initializer_list<int64_t> Figures) {
  return all_of(Figures,
                [](int64_t N) { return -MaxFigure < N && N < MaxFigure; });
}

} // namespace

static bool fromJSON(const json::Value &V, TensorArgument &A, json::Path P) {
  return fromTuple(V, P, A.Name, A.Dtype, A.Shape, A.Device) ||
         fromTuple(V, P, A.Name, A.Dtype, A.Shape);
}

static bool fromJSON(const json::Value &V, SavedBytes &S, json::Path P) {
  return fromTuple(V, P, S.Site, S.Bytes) && plausible({S.Bytes});
}

static bool fromJSON(const json::Value &V, TraceFrame &F, json::Path P) {
  return fromTuple(V, P, F.Module, F.ReturnAddress);
}

static bool fromJSON(const json::Value &V, SiteCounts &C, json::Path P) {
  return fromTuple(V, P, C.Site, C.Hits, C.Attached, C.Consumed) &&
         plausible({C.Hits, C.Attached, C.Consumed});
}

static bool fromJSON(const json::Value &V, MemoryUse &M, json::Path P) {
  return fromTuple(V, P, M.Site, M.Device, M.Tensors, M.Storages, M.Bytes) &&
         plausible({M.Tensors, M.Storages, M.Bytes});
}

static bool fromJSON(const json::Value &V, AllocatorTotals &A, json::Path P) {
  return fromTuple(V, P, A.Device, A.Allocated, A.Reserved);
}

static bool fromJSON(const json::Value &V, GraphUse &G, json::Path P) {
  json::ObjectMapper O(V, P);
  // Unless the trace says, nothing is known to be shared.
  G.SoleBytes = MaxFigure - 1;
  return O && O.map("site", G.Site) && O.map("tensors", G.Tensors) &&
         O.mapOptional("leaves", G.Leaves) &&
         O.mapOptional("retaining_grad", G.RetainingGrad) &&
         O.mapOptional("sole_bytes", G.SoleBytes) &&
         plausible({G.Leaves, G.RetainingGrad, G.SoleBytes}) &&
         O.map("spent", G.Spent) && O.map("reused", G.Reused) &&
         O.map("pending", G.Pending) && O.map("own", G.Own) &&
         O.map("passes", G.Passes) && O.map("node_bytes", G.NodeBytes) &&
         O.map("saved_bytes", G.SavedBytes) &&
         O.map("tensor_bytes", G.TensorBytes) &&
         O.map("heaviest", G.Heaviest) &&
         plausible({G.Tensors, G.Spent, G.Reused, G.Pending, G.Own, G.Passes,
                    G.NodeBytes, G.SavedBytes, G.TensorBytes});
}

static bool fromJSON(const json::Value &V, ViewUse &U, json::Path P) {
  json::ObjectMapper O(V, P);
  return O && O.map("site", U.Site) && O.map("parent", U.Parent) &&
         O.map("tensors", U.Tensors) && O.map("storages", U.Storages) &&
         O.map("view_bytes", U.ViewBytes) &&
         O.map("storage_bytes", U.StorageBytes) &&
         O.map("age_in_ops", U.AgeInOps) && O.map("age_in_hits", U.AgeInHits) &&
         U.Storages > 0 && plausible({U.ViewBytes, U.StorageBytes});
}

namespace {

/// Each `read` adds one record to the trace, or returns false and adds nothing.
class RecordReader {
public:
  RecordReader(const json::Value &Record, json::Path::Root &Root, Trace &Into)
      : Record(Record), O(Record, Root), T(Into) {}

  bool read() {
    std::string Type;
    if (!O || !O.map("type", Type))
      return false;
    if (Type == "module")
      return readModule();
    if (Type == "site")
      return readSite();
    if (Type == "dtypes")
      return readDtypes();
    if (Type == "bad-index")
      return readBadIndex();
    if (Type == "holders")
      return readHolders();
    if (Type == "snapshot")
      return readSnapshot();
    if (Type == "peak")
      return readPeak();
    if (Type == "corrupt-device")
      return readCorruptDevice();
    if (Type == "guarded")
      return readGuarded();
    if (Type == "error")
      return readFailure();
    if (Type == "bad-loss")
      return readBadLoss();
    if (Type == "non-finite")
      return readNonFinite();
    // A newer runtime may add records without changing the version.
    return true;
  }

private:
  bool known(int64_t Site) const { return T.Sites.count(Site); }

  template <typename Row> bool known(const std::vector<Row> &Rows) const {
    return all_of(Rows, [&](const Row &R) { return known(R.Site); });
  }

  TraceSite *subject() {
    int64_t Id = 0;
    return O.map("site", Id) && known(Id) ? &T.Sites[Id] : nullptr;
  }

  bool readSiteIfAny(StringLiteral Key, int64_t &Id) {
    return O.mapOptional(Key, Id) && (!Id || known(Id));
  }

  bool readIncident(Incident &I) {
    return O.map("site", I.Site) && known(I.Site) &&
           readSiteIfAny("forward", I.Forward) && O.map("steps", I.Steps) &&
           O.mapOptional("hit", I.Hit) && O.mapOptional("node", I.Node) &&
           O.mapOptional("own_code", I.InOwnCode) &&
           O.mapOptional("autocast", I.Given.UnderAutocast) &&
           O.mapOptional("arguments", I.Given.Arguments);
  }

  bool readFailure() {
    Failure F;
    if (!readIncident(F) || !O.mapOptional("ending", F.Ending) ||
        !O.mapOptional("message", F.Message) ||
        !O.mapOptional("requested", F.Requested) ||
        !readSiteIfAny("thrown_at", F.ThrownAt))
      return false;
    T.Failures.push_back(std::move(F));
    return true;
  }

  bool readNonFinite() {
    NonFinite N;
    if (!readIncident(N) || !O.map("nan", N.IsNan) ||
        !O.map("dtype", N.Dtype) || !O.map("cause", N.Cause) ||
        !O.map("fate", N.Fate) || !readSiteIfAny("fate_site", N.FateSite) ||
        !O.map("fate_steps", N.FateSteps))
      return false;
    T.NonFinites.push_back(std::move(N));
    return true;
  }

  bool readBadLoss() {
    BadLoss L;
    if (!O.map("site", L.Site) || !known(L.Site) ||
        !readSiteIfAny("caller", L.Caller) || !O.map("steps", L.Steps) ||
        !O.map("nan", L.IsNan))
      return false;
    T.BadLosses.push_back(L);
    return true;
  }

  bool readGuarded() {
    TraceSite *Site = subject();
    bool Checked = false;
    if (!Site || !O.map("checked", Checked))
      return false;
    (Checked ? Site->Checked : Site->Unchecked) = true;
    return true;
  }

  bool readModule() {
    int64_t Id = 0;
    TraceModule M;
    return O.map("id", Id) && O.map("path", M.Path) &&
           O.map("build_id", M.BuildId) && O.map("size", M.Size) &&
           O.map("modified", M.Modified) && T.Modules.emplace(Id, M).second;
  }

  bool readSite() {
    int64_t Id = 0;
    TraceSite S;
    return O.map("id", Id) && Id > 0 && O.map("op", S.Op) &&
           O.map("backward", S.InBackward) && O.map("frames", S.Frames) &&
           all_of(S.Frames,
                  [&](const TraceFrame &F) {
                    return T.Modules.count(F.Module);
                  }) &&
           T.Sites.emplace(Id, std::move(S)).second;
  }

  bool readDtypes() {
    TraceSite *Site = subject();
    ArgumentTypes Types;
    if (!Site || !O.map("loss", Types.IsLoss) ||
        !O.map("autocast", Types.UnderAutocast) ||
        !O.map("arguments", Types.Arguments))
      return false;
    Site->Dtypes.push_back(std::move(Types));
    return true;
  }

  bool readBadIndex() {
    TraceSite *Site = subject();
    BadIndex B;
    if (!Site || !O.map("message", B.Message) || !O.map("value", B.Value) ||
        !O.map("position", B.Position) || !O.map("device", B.Device) ||
        !O.map("low", B.Low) || !O.map("high", B.High))
      return false;
    Site->Rejected = std::move(B);
    return true;
  }

  bool readHolders() {
    HolderRecord Found;
    json::Path::Root Root;
    if (!fromJSON(Record, Found, Root) || !known(Found.Storages) ||
        !known(Found.Tensors))
      return false;
    T.Holders.push_back(std::move(Found));
    return true;
  }

  bool readSnapshot() {
    Snapshot S;
    S.HasCensus = Record.getAsObject()->get("graphs");
    if (!O.map("id", S.Id) || !O.map("reason", S.Reason) ||
        !O.map("ops", S.Ops) || !O.map("steps", S.Steps) ||
        !O.map("counts", S.Counts) || !O.map("memory", S.Memory) ||
        !O.mapOptional("resident", S.Resident) ||
        !O.mapOptional("nodes", S.Nodes) ||
        !O.mapOptional("node_bytes", S.NodeBytes) ||
        !O.mapOptional("saved", S.Saved) ||
        !O.mapOptional("graphs", S.Graphs) ||
        !O.mapOptional("views", S.Views) ||
        !O.mapOptional("allocators", S.Allocators) ||
        !O.mapOptional("site", S.FailedSite) ||
        !O.mapOptional("device", S.FailedDevice) ||
        !O.mapOptional("requested", S.FailedBytes))
      return false;
    S.FinishedSteps = S.Steps;
    if (!O.mapOptional("finished_steps", S.FinishedSteps) ||
        !plausible({S.Ops, S.Steps, S.FinishedSteps, S.Resident, S.Nodes,
                    S.NodeBytes}) ||
        !known(S.Saved) || !known(S.Counts) || !known(S.Memory) ||
        !known(S.Graphs) || !known(S.Views) ||
        (S.FailedSite && !known(S.FailedSite)) ||
        any_of(S.Graphs,
               [&](auto &G) { return G.Heaviest && !known(G.Heaviest); }) ||
        any_of(S.Views, [&](auto &V) { return !known(V.Parent); }))
      return false;
    T.Snapshots.push_back(std::move(S));
    return true;
  }

  bool readPeak() {
    std::string Device;
    Peak P;
    if (!O.map("device", Device) || !O.map("bytes", P.Bytes) ||
        !O.map("ops", P.Ops) || !O.map("steps", P.Steps) ||
        !O.map("memory", P.Memory) || !known(P.Memory) ||
        !plausible({P.Bytes, P.Steps}))
      return false;
    T.Peaks[Device] = std::move(P);
    return true;
  }

  bool readCorruptDevice() {
    CorruptDevice C;
    if (!O.map("device", C.Device) || !O.map("message", C.Message) ||
        !O.map("recent", C.RecentSites) ||
        !all_of(C.RecentSites, [&](int64_t Id) { return known(Id); }))
      return false;
    T.CorruptDevices.push_back(std::move(C));
    return true;
  }

  const json::Value &Record;
  json::ObjectMapper O;
  Trace &T;
};

std::optional<json::Value> parseLine(StringRef Line) {
  return expectedToOptional(parseJson(Line));
}

} // namespace

bool isTrace(StringRef Text) {
  const std::optional<json::Value> Header = parseLine(Text.split('\n').first);
  const json::Object *Fields = Header ? Header->getAsObject() : nullptr;
  return Fields && Fields->getString("type") == "process";
}

Expected<Trace> parseTrace(StringRef Text, StringRef Path) {
  if (!isTrace(Text))
    return createStringError("'" + Path + "' is not a libtorch-tidy trace");
  auto [First, Rest] = Text.split('\n');
  const std::optional<json::Value> Header = parseLine(First);
  const json::Object *Fields = Header->getAsObject();
  if (int64_t Version = Fields->getInteger("version").value_or(0);
      Version != protocol::TraceVersion)
    return createStringError(
        "'" + Path + "' is a trace of version " + Twine(Version) +
        ", and this program reads version " + Twine(protocol::TraceVersion));
  Trace T;
  T.Path = Path.str();
  T.Pid = Fields->getInteger("pid").value_or(0);
  T.Rank = Fields->getString("rank").value_or("").str();
  T.Program = Fields->getString("program").value_or("").str();
  T.TorchVersion = Fields->getString("torch").value_or("").str();

  for (int64_t Number = 2; !Rest.empty() && !T.DamagedLine; ++Number) {
    StringRef Line;
    std::tie(Line, Rest) = Rest.split('\n');
    std::optional<json::Value> Record = parseLine(Line);
    json::Path::Root Root;
    if (!Record || !RecordReader(*Record, Root, T).read())
      T.DamagedLine = Number;
  }
  return T;
}

Expected<Trace> readTrace(StringRef Path) {
  Expected<std::string> Text = readInput(Path);
  if (!Text)
    return createStringError("cannot read '" + Path +
                             "': " + toString(Text.takeError()));
  return parseTrace(*Text, Path);
}

std::vector<std::string> tracesIn(StringRef Folder) {
  std::vector<std::string> Paths;
  std::error_code Error;
  for (sys::fs::recursive_directory_iterator
           It(Folder, Error, /*follow_symlinks=*/false),
       End;
       !Error && It != End; It.increment(Error))
    if (StringRef(It->path()).ends_with(protocol::TraceSuffix))
      Paths.push_back(It->path());
  sort(Paths);
  return Paths;
}

} // namespace torchtidy::confirm
