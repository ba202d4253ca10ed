//===- Sites.cpp - Where operations are called from -----------------------===//

#include "Sites.h"
#include "Trace.h"

#include <algorithm>
#include <cstring>
#include <deque>
#include <filesystem>
#include <link.h>
#include <sys/stat.h>
#include <unordered_map>

namespace torchtidy::shim {
namespace {

/// Without optimisation each nested module costs about ten frames of wrappers.
constexpr size_t MaxUserFrames = 48;
/// Recursion can make stacks without end. Past this many sites only the
/// innermost frames tell them apart, and the size of the program bounds those.
constexpr size_t MaxDeepSites = 30000;
constexpr size_t ShallowUserFrames = 4;

struct SiteTable {
  std::deque<Module> Modules;
  std::deque<Site> Sites; ///< A site's id is its position plus one.
  std::unordered_map<std::string, Site *> ByKey;
};

bool isLibraryFile(const std::string &Path) {
  std::string Name = std::filesystem::path(Path).filename();
  for (const char *Prefix :
       {"libtorch.so", "libtorch_cpu.", "libtorch_cuda", "libtorch_hip.",
        "libtorch_python.", "libtorch-tidy-", "libc10.", "libc10_", "libc.so",
        "libc-2", "libstdc++.", "libc++.", "libgomp", "libomp", "libiomp",
        "libpthread", "ld-linux", "libpython3", "python3"})
    if (Name.rfind(Prefix, 0) == 0)
      return true;
  return false;
}

std::string buildIdIn(const char *Notes, size_t Size) {
  auto Align = [](size_t Bytes) { return (Bytes + 3) & ~size_t(3); };
  for (size_t At = 0; At + sizeof(ElfW(Nhdr)) <= Size;) {
    const auto *Note = reinterpret_cast<const ElfW(Nhdr) *>(Notes + At);
    const char *Name = Notes + At + sizeof *Note;
    const char *Value = Name + Align(Note->n_namesz);
    At = Value - Notes + Align(Note->n_descsz);
    if (At > Size || Note->n_type != NT_GNU_BUILD_ID || Note->n_namesz != 4 ||
        std::memcmp(Name, "GNU", 4) != 0)
      continue;
    std::string Hex;
    for (unsigned char Byte : std::string_view(Value, Note->n_descsz)) {
      Hex += "0123456789abcdef"[Byte >> 4];
      Hex += "0123456789abcdef"[Byte & 15];
    }
    return Hex;
  }
  return "";
}

/// Returns non-zero, with `Data` filled in, for the module that holds the
/// address in its `Begin`.
int describeModule(dl_phdr_info *Info, size_t, void *Data) {
  auto &Wanted = *static_cast<Module *>(Data);
  Module Found;
  Found.Bias = Info->dlpi_addr;
  Found.Begin = UINTPTR_MAX;
  for (int I = 0; I < Info->dlpi_phnum; ++I) {
    const auto &Segment = Info->dlpi_phdr[I];
    uintptr_t Begin = Found.Bias + Segment.p_vaddr;
    if (Segment.p_type == PT_LOAD) {
      Found.Begin = std::min(Found.Begin, Begin);
      Found.End = std::max<uintptr_t>(Found.End, Begin + Segment.p_memsz);
    } else if (Segment.p_type == PT_NOTE && Found.BuildId.empty()) {
      // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives integers.
      const auto *Notes = reinterpret_cast<const char *>(Begin);
      Found.BuildId = buildIdIn(Notes, Segment.p_memsz);
    }
  }
  if (Wanted.Begin < Found.Begin || Wanted.Begin >= Found.End)
    return 0;
  std::error_code Error;
  Found.Path = std::filesystem::canonical(
      *Info->dlpi_name ? Info->dlpi_name : "/proc/thread-self/exe", Error);
  if (Error)
    Found.Path = Info->dlpi_name;
  Found.IsLibrary = isLibraryFile(Found.Path);
  Wanted = Found;
  return 1;
}

void writeModule(const Module &M) {
  if (M.IsLibrary)
    return;
  struct stat Status = {};
  stat(M.Path.c_str(), &Status);
  Record("module")
      .field("id", M.Id)
      .field("path", M.Path)
      .field("build_id", M.BuildId)
      .field("size", Status.st_size)
      .field("modified", Status.st_mtime)
      .write();
}

void writeSite(const Site &S) {
  Record R("site");
  R.field("id", S.Id).field("op", S.Op).field("backward", S.InBackward);
  R.array("frames", [&] {
    for (const Frame &F : S.Frames)
      R.tuple(F.In->Id, F.Address);
  });
  R.write();
}

bool isLossOp(const std::string &Op) {
  for (const char *Part : {"_loss", "cross_entropy", "kl_div"})
    if (Op.find(Part) != std::string::npos)
      return Op.find("backward") == std::string::npos;
  return false;
}

} // namespace

const Module *moduleAt(uintptr_t Address) {
  std::deque<Module> &Modules = immortal<SiteTable>().Modules;
  for (const Module &M : Modules)
    if (M.Begin <= Address && Address < M.End)
      return &M;
  Module New;
  New.Begin = Address;
  if (!dl_iterate_phdr(describeModule, &New))
    return nullptr;
  New.Id = static_cast<int>(Modules.size());
  writeModule(Modules.emplace_back(New));
  return &Modules.back();
}

Site &internSite(const char *Op, const std::vector<uintptr_t> &Stack,
                 bool InBackward) {
  std::lock_guard<std::mutex> Lock(stateMutex());
  SiteTable &Table = immortal<SiteTable>();
  std::vector<Frame> Frames;
  for (uintptr_t Address : Stack) {
    const Module *In = moduleAt(Address);
    if (In && !In->IsLibrary && Frames.size() < MaxUserFrames)
      Frames.push_back({In, Address - In->Bias});
  }
  auto Key = [&] {
    return std::string(Op) + (InBackward ? '\1' : '\0') +
           std::string(reinterpret_cast<const char *>(Frames.data()),
                       Frames.size() * sizeof(Frame));
  };
  if (Table.Sites.size() >= MaxDeepSites && !Table.ByKey.count(Key()))
    Frames.resize(std::min(Frames.size(), ShallowUserFrames));

  Site *&Slot = Table.ByKey[Key()];
  if (Slot)
    return *Slot;
  Slot = &Table.Sites.emplace_back();
  Slot->Id = Table.Sites.size();
  Slot->Op = Op;
  Slot->Frames = std::move(Frames);
  Slot->InBackward = InBackward;
  Slot->IsInPlace = !Slot->Op.empty() && Slot->Op.back() == '_';
  Slot->MaySeedBackward = Slot->Op == "aten::ones_like";
  Slot->IsLoss = isLossOp(Slot->Op);
  writeSite(*Slot);
  return *Slot;
}

void noteIndexCheck(Site &Where, bool Checked) {
  std::atomic<bool> &Said = Checked ? Where.Checked : Where.Unchecked;
  if (!Said.load(std::memory_order_relaxed) && !Said.exchange(true))
    Record("guarded").field("site", Where.Id).field("checked", Checked).write();
}

Site *siteById(uint32_t Id) {
  return Id ? &immortal<SiteTable>().Sites[Id - 1] : nullptr;
}

void writeSiteCounts(Record &Into) {
  Into.array("counts", [&] {
    for (Site &S : immortal<SiteTable>().Sites) {
      uint64_t Hits = S.Hits;
      uint64_t Total = Hits + S.Attached + S.Consumed;
      if (Total != S.WrittenTotal)
        Into.tuple(S.Id, Hits, S.Attached, S.Consumed);
      S.WrittenTotal = Total;
    }
  });
}

void restartSites() {
  SiteTable &Table = immortal<SiteTable>();
  for (Module &M : Table.Modules)
    writeModule(M);
  for (Site &S : Table.Sites) {
    S.Hits = S.Dtypes = S.Errors = S.SnapshotsSeen = 0;
    S.Attached = S.Consumed = S.WrittenTotal = 0;
    S.NextTrigger = 1;
    S.RejectedIndex = S.Checked = S.Unchecked = S.MadeBadLoss = false;
    writeSite(S);
  }
}

} // namespace torchtidy::shim
