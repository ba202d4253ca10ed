//===- Workers.cpp - Parsing many files at once ---------------------------===//

#include "libtorch-tidy/Parse/Workers.h"
#include "libtorch-tidy/Parse/Preamble.h"
#include "libtorch-tidy/Parse/Variants.h"
#include "libtorch-tidy/Support/Paths.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Alignment.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/raw_ostream.h"
#include <csignal>
#include <cstring>
#include <malloc.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace torchtidy::driver {
namespace {

/// Page faults are otherwise a tenth of a warm parse. Only what is touched
/// takes memory.
void preferHugePages() {
  constexpr int Reserve = 512 << 20, Block = 16 << 20, Page = 4096;
  mallopt(M_MMAP_THRESHOLD, 2 * Block);
  mallopt(M_TRIM_THRESHOLD, 2 * Reserve);
  mallopt(M_TOP_PAD, Reserve);
  char *Start = static_cast<char *>(sbrk(0));
  Start += offsetToAlignedAddr(Start, Align(Page));
  void *volatile Grown = malloc(Block);
  free(Grown);
  if (char *End = static_cast<char *>(sbrk(0)); End > Start)
    madvise(Start, End - Start, MADV_HUGEPAGE);
}

class Pool {
public:
  Pool(ArrayRef<Command> Commands, const ParseOptions &Opts, Cache &Store)
      : Commands(Commands), Opts(Opts), Store(Store), Results(Commands.size()) {
  }

  std::vector<Entry> run() {
    // One file of each family goes first, so that preambles build side by side.
    // A file's further commands go last, and start from what its first learnt.
    std::vector<size_t> Queue, Later, Further;
    StringSet<> Families;
    for (const auto [I, C] : enumerate(Commands)) {
      const bool IsFirst = FirstOf.try_emplace(C.File, I).second;
      if (std::optional<Entry> Known =
              C.Unsaved ? std::nullopt : Store.load(nameOf(C)))
        Results[I] = std::move(*Known);
      else if (!IsFirst && !C.Assumed)
        Further.push_back(I);
      else
        (Families.insert(Preamble::family(C)).second ? Queue : Later)
            .push_back(I);
    }
    append_range(Queue, concat<size_t>(Later, Further));
    // More than that is a checkout or a header's edit, which seldom repeats.
    constexpr size_t MaxEdited = 3;
    How = Opts.FullParse              ? Effort::Full
          : Queue.size() <= MaxEdited ? Effort::Primed
                                      : Effort::Shared;
    for (const auto [Started, I] : enumerate(Queue)) {
      while (Running.size() >= Opts.Jobs || mustWait(Commands[I]))
        collect();
      progress("[" + Twine(Started + 1) + "/" + Twine(Queue.size()) + "] " +
               displayPath(Commands[I].File));
      if (Opts.OnProgress)
        Opts.OnProgress(Commands[I].File, Started, Queue.size());
      start(I);
    }
    while (!Running.empty())
      collect();
    progress("");
    return std::move(Results);
  }

private:
  struct Job {
    size_t Index = 0;
    /// A file in memory, into which the worker writes its entry.
    int Channel = -1;
  };

  static std::string nameOf(const Command &C) {
    std::vector<std::string> Parts = C.identity();
    Parts.insert(Parts.end(), {C.File, C.Directory, Cache::loweringHash()});
    return Cache::nameFor(Parts, ".unit");
  }

  /// So that what it starts from does not depend on the number of jobs.
  bool mustWait(const Command &C) const {
    return !C.Assumed && any_of(make_second_range(Running), [&](const Job &J) {
      return J.Index == FirstOf.lookup(C.File);
    });
  }

  void progress(const Twine &Text) const {
    if (!Opts.Quiet && sys::Process::StandardErrIsDisplayed())
      errs() << "\r\033[K"
             << StringRef(Text.str())
                    .take_front(
                        std::max(sys::Process::StandardErrColumns(), 80U) - 1);
  }

  void fail(size_t I, const Twine &Why) {
    Results[I].Payload = failedUnit(Commands[I].File, Why.str());
  }

  [[noreturn]] void work(const Command &C, int Channel) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    preferHugePages();
    const FlagSet Like = C.Assumed
                             ? C.Assumed->Base
                             : flagSetOf(Commands[FirstOf.lookup(C.File)]);
    const Entry Result = parseFile(C, Like, How, Store);
    // A failure lists no files, so nothing would ever show it to be stale.
    if (!Result.Dependencies.empty() && !C.Unsaved)
      Store.store(nameOf(C), Result);
    raw_fd_ostream(Channel, /*shouldClose=*/true) << Result.serialise();
    _exit(0);
  }

  void start(size_t I) {
    if (!Commands[I].Problem.empty())
      return fail(I, Commands[I].Problem);
    // Old C libraries have no function for it. Nothing here calls exec.
    const auto Channel =
        static_cast<int>(syscall(SYS_memfd_create, "libtorch-tidy", 0));
    const pid_t Child = Channel < 0 ? -1 : fork();
    if (Child == 0)
      work(Commands[I], Channel);
    if (Child > 0) {
      Running[Child] = {I, Channel};
      return;
    }
    fail(I, "cannot start a process: " + sys::StrError());
    close(Channel);
  }

  void collect() {
    int Outcome = 0;
    const pid_t Child = sys::RetryAfterSignal(-1, waitpid, -1, &Outcome, 0);
    const auto Found = Child < 0 ? Running.begin() : Running.find(Child);
    if (Found == Running.end())
      return;
    const Job Done = Found->second;
    Running.erase(Found);
    const auto Buffer = MemoryBuffer::getOpenFile(Done.Channel, "result", -1);
    if (std::optional<Entry> Result =
            Buffer ? Entry::parse((*Buffer)->getBuffer()) : std::nullopt)
      Results[Done.Index] = std::move(*Result);
    else
      fail(Done.Index,
           "the parser crashed" +
               (WIFSIGNALED(Outcome)
                    ? std::string(": ") + strsignal(WTERMSIG(Outcome))
                    : ""));
    close(Done.Channel);
  }

  ArrayRef<Command> Commands;
  const ParseOptions &Opts;
  Cache &Store;
  Effort How = Effort::Shared;
  std::vector<Entry> Results;
  /// The index of each file's first command.
  StringMap<size_t> FirstOf;
  DenseMap<pid_t, Job> Running;
};

} // namespace

std::vector<Entry> parseAll(ArrayRef<Command> Commands,
                            const ParseOptions &Opts, Cache &Store) {
  return Pool(Commands, Opts, Store).run();
}

} // namespace torchtidy::driver
