//===- Workspace.cpp - Keeping the open files' findings current -----------===//

#include "Workspace.h"
#include "Worker.h"
#include "libtorch-tidy/Project/Tree.h"
#include "libtorch-tidy/Support/Files.h"
#include "libtorch-tidy/Support/Paths.h"
#include "libtorch-tidy/Support/Text.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Threading.h"
#include <csignal>
#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;
using sys::path::parent_path;

namespace torchtidy::editor {

/// Going to a definition opens the headers of libraries.
static bool isOfLibrary(StringRef Path, StringRef Folder) {
  for (StringRef Dir = parent_path(Path); Dir.size() > 1 && Dir != Folder;
       Dir = parent_path(Dir)) {
    if (driver::isInstalled(Dir.str()) || Dir == "/usr/include")
      return true;
    if (sys::fs::exists(Dir + "/.git"))
      break;
  }
  return false;
}

static sys::TimePoint<> timeOf(StringRef Path) {
  sys::fs::file_status Status;
  (void)!sys::fs::status(Path, Status);
  return Status.getLastModificationTime();
}

Document *Workspace::find(StringRef Path) {
  const auto Found = Documents.find(Path);
  return Found == Documents.end() ? nullptr : &Found->second;
}

Document &Workspace::open(const std::string &Path) {
  Document &D = Documents[Path] = {};
  if ((isSourceFile(Path) || driver::isHeaderFile(Path) ||
       driver::isFragment(Path)) &&
      !isOfLibrary(Path, Folder))
    D.Root = driver::widestRoot(Path, Folder);
  invalidate(D.Root);
  return D;
}

void Workspace::close(const std::string &Path) {
  if (const Document *D = find(Path)) {
    const std::string Root = D->Root;
    Documents.erase(Path);
    invalidate(Root);
  }
}

void Workspace::invalidate(const std::string &Root) {
  if (Root.empty())
    return;
  erase(Stale, Root);
  Stale.push_back(Root);
  for (Document &D : make_second_range(Documents))
    if (D.Root == Root)
      D.HasFindings = D.HasTensors = false;
  // Parses are kept for the next run, so they are left to end.
  if (Running == Root && Stage == Describing)
    stop();
}

void Workspace::invalidateAll() {
  for (const Document &D : make_second_range(Documents))
    invalidate(D.Root);
}

void Workspace::checkDisk() {
  for (auto &[Root, Times] : Watched)
    if (any_of(Times, [](const auto &Old) {
          return timeOf(Old.first) != Old.second;
        })) {
      Times.clear();
      invalidate(Root);
    }
}

void Workspace::schedule(ArrayRef<int> Inherited) {
  Job J;
  while (Worker < 0 && !Stale.empty() && J.Files.Paths.empty()) {
    J.Root = Stale.back();
    Stale.pop_back();
    Watched.erase(J.Root);
    for (const auto &[Path, D] : Documents) {
      J.Texts[Path] = D.Text;
      J.Uris[Path] = D.Uri;
      if (D.Root != J.Root)
        continue;
      J.Files.Paths.push_back(Path);
      if (D.Settings)
        J.Files.Settings[Path] = *D.Settings;
      for (const std::string &Flag : D.AddedFlags)
        if (!is_contained(J.Files.ExtraArgs, Flag))
          J.Files.ExtraArgs.push_back(Flag);
      if (J.Files.BuildPath.empty())
        J.Files.BuildPath = D.BuildPath;
    }
  }
  int Pipe[2];
  if (J.Files.Paths.empty() || pipe2(Pipe, O_CLOEXEC) != 0)
    return;
  J.Counts = Counts;
  // The other half is for clangd.
  J.Files.Jobs =
      std::max(hardware_concurrency().compute_thread_count() / 2, 1U);
  if ((Worker = fork()) == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    ::close(Pipe[0]);
    for (const int FD : Inherited)
      ::close(FD);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    work(J, Pipe[1]);
  }
  ::close(Pipe[1]);
  Results.reset(Pipe[0]);
  Running = J.Root;
  Stage = Finding;
}

void Workspace::stop() {
  if (Worker > 0) {
    kill(Worker, SIGKILL);
    sys::RetryAfterSignal(-1, waitpid, Worker, nullptr, 0);
  }
  Results.reset();
  Worker = -1;
  Stage = Done;
}

std::vector<std::pair<StringRef, Document *>> Workspace::served() {
  std::vector<std::pair<StringRef, Document *>> All;
  for (auto &[Path, D] : Documents)
    if (D.Root == Running && D.Settings && !is_contained(Stale, Running))
      All.emplace_back(Path, &D);
  return All;
}

void Workspace::handle(const json::Value &Message) {
  if (at(Message, {"findings"}).getAsObject()) {
    Stage = Describing;
    Told.progressed(nullptr);
    for (const json::Value &Path : arrayOf(at(Message, {"read"})))
      // A folder's time shows that a file has come or gone.
      for (const StringRef Name : {stringOf(Path), parent_path(stringOf(Path))})
        Watched[Running].try_emplace(Name.str(), timeOf(Name));
    for (const auto &[Path, D] : served()) {
      D->Findings = arrayOf(at(Message, {"findings", validUtf8(Path)}));
      D->HasFindings = true;
      Told.gotFindings(*D);
    }
  } else if (at(Message, {"tensors"}).getAsObject()) {
    Stage = Done;
    for (const auto &[Path, D] : served()) {
      D->Tensors = arrayOf(at(Message, {"tensors", validUtf8(Path)}));
      D->HasTensors = true;
    }
    if (!served().empty())
      Told.gotTensors();
  } else {
    Told.progressed(Message);
  }
}

void Workspace::readResults() {
  Results.read([&](StringRef Body) {
    if (const std::optional<json::Value> Message =
            expectedToOptional(json::parse(Body)))
      handle(*Message);
  });
  if (Results.FD < 0 && Stage == Finding) {
    Told.progressed(nullptr);
    for (Document *D : make_second_range(served())) {
      D->Findings = json::Array{notChecked("the analysis crashed")};
      Told.gotFindings(*D);
    }
  }
  if (Results.FD < 0 || (Stage == Describing && is_contained(Stale, Running)))
    stop();
}

} // namespace torchtidy::editor
