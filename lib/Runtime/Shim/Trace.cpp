//===- Trace.cpp - The trace file -----------------------------------------===//

#include "Trace.h"
#include "libtorch-tidy/Runtime/Protocol.h"

#include <atomic>
#include <chrono>
#include <cstdio>
#include <fcntl.h>
#include <filesystem>
#include <torch/version.h>

namespace torchtidy::shim {
namespace {

struct TraceFile {
  std::filesystem::path Folder;
  std::string Path;
  std::chrono::steady_clock::time_point Start;
  std::atomic<int64_t> Bytes{0};
  std::atomic<bool> Broken{false};
  /// A record is lost, and the driver has yet to hear of it.
  std::atomic<bool> Untold{false};
};

bool tellDriver(const char *Verb, const std::string &Path, int64_t Number = 0) {
  int Socket = protocol::sendRequest(
      (std::string(Verb) + " " + std::to_string(Number) + " " + Path + "\n")
          .c_str());
  return Socket >= 0 && close(Socket) == 0;
}

void giveUpOnTrace(const std::string &Path, const std::string &Why) {
  if (immortal<TraceFile>().Broken.exchange(true))
    return;
  say("cannot write the trace '" + Path + "': " + Why);
  immortal<TraceFile>().Untold = !tellDriver(protocol::LostRequest, Path);
}

std::string rankFromLauncher() {
  for (const char *Name :
       {"RANK", "OMPI_COMM_WORLD_RANK", "PMI_RANK", "SLURM_PROCID"})
    if (const char *Value = std::getenv(Name))
      return Value;
  return "";
}

} // namespace

std::mutex &stateMutex() { return immortal<std::mutex>(); }

void Record::key(std::string_view Key) {
  value(Key);
  Text += ':';
}

void Record::separate() {
  if (Text.back() != '{' && Text.back() != '[' && Text.back() != ':')
    Text += ',';
}

void Record::quote(std::string_view String) {
  Text += '"';
  for (char C : String) {
    if (C == '"' || C == '\\' || static_cast<unsigned char>(C) < ' ') {
      char Escape[8];
      std::snprintf(Escape, sizeof Escape, "\\u%04x", C);
      Text += Escape;
    } else {
      Text += C;
    }
  }
  Text += '"';
}

void Record::write() const {
  TraceFile &File = immortal<TraceFile>();
  // It takes a descriptor, which the program may have had none of at the time.
  if (File.Untold && tellDriver(protocol::LostRequest, File.Path))
    File.Untold = false;
  if (File.Broken)
    return;
  // A descriptor kept open could be closed and reused by the program.
  int Out = open(File.Path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
  if (Out < 0) {
    if (errno == EMFILE || errno == ENFILE)
      File.Untold = true;
    else
      giveUpOnTrace(File.Path, std::strerror(errno));
    return;
  }
  std::string Line = Text + "}\n";
  ssize_t Written = TEMP_FAILURE_RETRY(::write(Out, Line.data(), Line.size()));
  if (Written != static_cast<ssize_t>(Line.size()))
    giveUpOnTrace(File.Path, std::strerror(Written < 0 ? errno : ENOSPC));
  else
    File.Bytes += Written;
  close(Out);
}

void startTrace() {
  TraceFile &File = immortal<TraceFile>();
  File.Bytes = 0;
  File.Start = std::chrono::steady_clock::now();
  std::error_code Error;
  if (File.Folder.empty()) {
    const char *Folder = std::getenv(protocol::TraceDirVariable);
    File.Folder = std::filesystem::absolute(
        Folder && *Folder ? Folder : "libtorch-tidy-traces", Error);
  }
  std::filesystem::create_directories(File.Folder, Error);
  if (Error)
    return giveUpOnTrace(File.Folder, Error.message());

  // A process id repeats after exec, and among hosts that share a folder.
  int Out = -1;
  for (int Copy = 0; Out < 0; ++Copy) {
    File.Path = File.Folder / (std::to_string(getpid()) + "-" +
                               std::to_string(Copy) + protocol::TraceSuffix);
    Out =
        open(File.Path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (Out < 0 && errno != EEXIST)
      return giveUpOnTrace(File.Path, std::strerror(errno));
  }
  close(Out);

  Record("process")
      .field("version", protocol::TraceVersion)
      .field("pid", getpid())
      .field("rank", rankFromLauncher())
      .field("program",
             std::filesystem::read_symlink("/proc/self/exe", Error).string())
      .field("torch", std::to_string(TORCH_VERSION_MAJOR) + "." +
                          std::to_string(TORCH_VERSION_MINOR) + "." +
                          std::to_string(TORCH_VERSION_PATCH))
      .write();
  tellDriver(protocol::StartedRequest, File.Path);
}

void endTrace() {
  const TraceFile &File = immortal<TraceFile>();
  if (!File.Broken && !File.Path.empty())
    tellDriver(protocol::EndedRequest, File.Path, File.Bytes);
}

const std::string &tracePath() { return immortal<TraceFile>().Path; }

int64_t elapsedMicroseconds() {
  return std::chrono::duration_cast<std::chrono::microseconds>(
             std::chrono::steady_clock::now() - immortal<TraceFile>().Start)
      .count();
}

void say(const std::string &Message) {
  // Not through stdio, whose lock a stuck thread of the program may hold.
  std::string Line = "libtorch-tidy: " + Message + "\n";
  [[maybe_unused]] ssize_t Written =
      TEMP_FAILURE_RETRY(::write(STDERR_FILENO, Line.data(), Line.size()));
}

} // namespace torchtidy::shim
