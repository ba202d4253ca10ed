//===- Describe.cpp - Source lines for messages given at once -------------===//

#include "Describe.h"
#include "Sites.h"
#include "Trace.h"
#include "libtorch-tidy/Runtime/Protocol.h"
#include "libtorch-tidy/Runtime/UserCode.h"

#include <algorithm>
#include <c10/util/Type.h>
#include <csignal>
#include <fcntl.h>
#include <iomanip>
#include <map>
#include <poll.h>
#include <spawn.h>
#include <sstream>
#include <sys/wait.h>

namespace torchtidy::shim {
namespace {

/// Enough to read the debug information of a very large program.
constexpr int AnswerSeconds = 30;
constexpr size_t MaxTableSites = 40;
/// A program that searches for its batch size runs out of memory on purpose.
constexpr int MaxOutOfMemoryReports = 8;

/// Reads to the end or until the writer falls silent, and closes `In`.
std::string drain(int In) {
  std::string Text;
  char Buffer[4096];
  pollfd Ready{In, POLLIN, 0};
  ssize_t Got = 0;
  while (TEMP_FAILURE_RETRY(poll(&Ready, 1, AnswerSeconds * 1000)) > 0 &&
         (Got = TEMP_FAILURE_RETRY(read(In, Buffer, sizeof Buffer))) > 0)
    Text.append(Buffer, Got);
  close(In);
  return Text;
}

std::string askDriver(const char *Verb, uint64_t Number) {
  std::string Request = std::string(Verb) + " " + std::to_string(Number) + " " +
                        tracePath() + "\n";
  int Socket = protocol::sendRequest(Request.c_str());
  return Socket < 0 ? "" : drain(Socket);
}

std::string outputOf(std::vector<std::string> Command) {
  std::vector<char *> Argv;
  Argv.reserve(Command.size() + 1);
  for (std::string &Word : Command)
    Argv.push_back(Word.data());
  Argv.push_back(nullptr);
  int Pipe[2];
  if (pipe2(Pipe, O_CLOEXEC) != 0)
    return "";
  posix_spawn_file_actions_t Actions;
  posix_spawn_file_actions_init(&Actions);
  posix_spawn_file_actions_adddup2(&Actions, Pipe[1], STDOUT_FILENO);
  posix_spawn_file_actions_addopen(&Actions, STDERR_FILENO, "/dev/null",
                                   O_WRONLY, 0);
  pid_t Child = 0;
  int Error =
      posix_spawnp(&Child, Argv[0], &Actions, nullptr, Argv.data(), environ);
  posix_spawn_file_actions_destroy(&Actions);
  close(Pipe[1]);
  std::string Text = drain(Pipe[0]);
  if (!Error && waitpid(Child, nullptr, WNOHANG) == 0) {
    kill(Child, SIGKILL);
    TEMP_FAILURE_RETRY(waitpid(Child, nullptr, 0));
  }
  return Text;
}

std::string hexAddress(uintptr_t Address) {
  std::ostringstream Text;
  Text << "0x" << std::hex << Address;
  return Text.str();
}

using FrameKey = std::pair<const Module *, uintptr_t>;

/// Maps each frame of `Sites` that is in the user's code to its description.
std::map<FrameKey, std::string>
runAddr2line(const std::vector<const Site *> &Sites) {
  std::map<const Module *, std::vector<std::string>> Commands;
  for (const Site *S : Sites)
    for (const Frame &F : S->Frames) {
      std::vector<std::string> &Command = Commands[F.In];
      if (Command.empty())
        Command = {"addr2line", "-a", "-f", "-i", "-e", F.In->Path};
      // The call is the instruction before the return address.
      Command.push_back(hexAddress(F.Address - 1));
    }

  std::map<FrameKey, std::string> Found;
  for (const auto &[In, Command] : Commands) {
    // An address, then a function and a place for each inlined frame.
    std::istringstream Lines(outputOf(Command));
    uintptr_t Address = 0;
    for (std::string Function, Place; std::getline(Lines, Function);) {
      if (Function.rfind("0x", 0) == 0) {
        Address = std::strtoull(Function.c_str(), nullptr, 16) + 1;
        continue;
      }
      std::getline(Lines, Place);
      Place = Place.substr(0, Place.find(" (discriminator"));
      bool HasLine = Place.rfind("??", 0) != 0 && Place.back() != '?';
      if (HasLine ? !isLibrarySource(Place)
                  : Function != "??" && !isLibrarySymbol(Function))
        Found.emplace(FrameKey(In, Address),
                      HasLine ? Place : c10::demangle(Function.c_str()));
    }
  }
  return Found;
}

std::string firstUserFrame(const Site &Where,
                           const std::map<FrameKey, std::string> &Frames) {
  for (const Frame &F : Where.Frames)
    if (auto It = Frames.find({F.In, F.Address}); It != Frames.end())
      return It->second;
  if (Where.Frames.empty())
    return Where.InBackward ? "the backward pass" : "library code";
  return Where.Frames[0].In->Path + "+" + hexAddress(Where.Frames[0].Address);
}

struct SiteDescriptions {
  std::map<const Site *, std::string> Known;
};

} // namespace

std::string describeSite(const Site &Where) {
  auto &Known = immortal<SiteDescriptions>().Known;
  {
    std::lock_guard<std::mutex> Lock(stateMutex());
    if (auto It = Known.find(&Where); It != Known.end())
      return It->second;
  }
  std::string Text =
      Where.Frames.empty() ? "" : askDriver(protocol::LocateRequest, Where.Id);
  if (Text.empty())
    Text = firstUserFrame(Where, runAddr2line({&Where}));
  std::lock_guard<std::mutex> Lock(stateMutex());
  return Known[&Where] = Text;
}

std::string describeSnapshot(const SnapshotResult &Snapshot) {
  if (!Snapshot.Id)
    return "no memory table: another snapshot did not finish\n";
  std::string Text = askDriver(protocol::TableRequest, Snapshot.Id);
  if (!Text.empty())
    return Text;

  auto ByBytes = [](const auto &A, const auto &B) { return A.Bytes > B.Bytes; };
  std::vector<MemoryRow> Rows = Snapshot.Rows;
  std::stable_sort(Rows.begin(), Rows.end(), ByBytes);
  Rows.resize(std::min(Rows.size(), MaxTableSites));
  std::vector<const Site *> Sites;
  Sites.reserve(Rows.size());
  for (const MemoryRow &Row : Rows)
    Sites.push_back(Row.Creator);
  auto Frames = runAddr2line(Sites);

  struct Line {
    std::string Place;
    int64_t Tensors = 0;
    int64_t Bytes = 0;
  };
  std::vector<Line> Lines;
  for (const MemoryRow &Row : Rows) {
    std::string Place =
        Row.Device.str() + "  " + firstUserFrame(*Row.Creator, Frames);
    auto It = std::find_if(Lines.begin(), Lines.end(),
                           [&](const Line &L) { return L.Place == Place; });
    Line &Into = It == Lines.end() ? Lines.emplace_back(Line{Place}) : *It;
    Into.Tensors += Row.Storages;
    Into.Bytes += Row.Bytes;
  }
  std::stable_sort(Lines.begin(), Lines.end(), ByBytes);

  std::ostringstream Table;
  Table << "Live tensors ('libtorch-tidy report " << tracePath()
        << "' adds names and growth):\n         bytes  tensors  created at\n";
  for (const Line &L : Lines)
    if (L.Bytes)
      Table << std::setw(14) << L.Bytes << std::setw(9) << L.Tensors << "  "
            << L.Place << "\n";
  return Table.str();
}

void reportOutOfMemory(const Site *Where, const FailedAllocation &Failed) {
  static std::atomic<int> Reports{0};
  if (Reports++ >= MaxOutOfMemoryReports)
    return;
  try {
    SnapshotResult Snapshot =
        takeSnapshot(Reason::OutOfMemory, {true, Where, Failed});
    // The driver puts this table in its report.
    if (!std::getenv(protocol::SocketVariable))
      say("an allocation of " + std::to_string(Failed.Bytes) + " bytes on " +
          Failed.Device.str() + " failed\n" + describeSnapshot(Snapshot));
  } catch (const std::bad_alloc &) { // NOLINT(bugprone-empty-catch)
    // The program must get LibTorch's error, not ours.
  }
}

} // namespace torchtidy::shim
