//===- Server.cpp - Answer the running program ----------------------------===//

#include "Server.h"
#include "Installation.h"
#include "Render/Render.h"
#include "ShimBuilder.h"
#include "libtorch-tidy/Runtime/Protocol.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

#include <poll.h>

using namespace llvm;

namespace torchtidy::confirm {
namespace {

/// A client sends its line at once, unless it has been stopped.
constexpr int RequestMilliseconds = 5000;

std::string readRequest(int Socket) {
  std::string Line;
  pollfd Ready{Socket, POLLIN, 0};
  char Buffer[512];
  ssize_t Got = 0;
  while (!StringRef(Line).ends_with("\n") &&
         TEMP_FAILURE_RETRY(poll(&Ready, 1, RequestMilliseconds)) > 0 &&
         (Got = TEMP_FAILURE_RETRY(read(Socket, Buffer, sizeof Buffer))) > 0)
    Line.append(Buffer, Got);
  return StringRef(Line).rtrim('\n').str();
}

/// The process at the other end of `Socket`, or 0.
pid_t processAt(int Socket) {
  ucred Peer{};
  socklen_t Length = sizeof Peer;
  getsockopt(Socket, SOL_SOCKET, SO_PEERCRED, &Peer, &Length);
  return Peer.pid;
}

void sendAll(int Socket, StringRef Text) {
  ssize_t Sent = 0;
  while (!Text.empty() &&
         (Sent = TEMP_FAILURE_RETRY(
              send(Socket, Text.data(), Text.size(), MSG_NOSIGNAL))) > 0)
    Text = Text.drop_front(Sent);
}

} // namespace

Expected<std::unique_ptr<Server>> Server::start(std::string TorchPrefix) {
  auto S = std::make_unique<Server>();
  S->TorchPrefix = std::move(TorchPrefix);
  sockaddr_un Address{};
  Address.sun_family = AF_UNIX;
  // A socket's path is short, and TMPDIR may not be. mkdtemp keeps other users
  // out.
  const char *Temporary = std::getenv("TMPDIR");
  for (StringRef Parent : {Temporary ? Temporary : "", "/tmp"}) {
    std::string Folder = Parent.str() + "/libtorch-tidy-XXXXXX";
    if (S->Folder.empty() && Parent.starts_with("/") &&
        Parent.size() < sizeof Address.sun_path / 2 && mkdtemp(Folder.data()))
      S->Folder = Folder;
  }
  if (S->Folder.empty())
    return createStringError("cannot create a temporary folder: " +
                             errnoAsErrorCode().message());

  S->socketPath().copy(Address.sun_path, sizeof Address.sun_path - 1);
  S->Listener = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (S->Listener < 0 ||
      bind(S->Listener, reinterpret_cast<sockaddr *>(&Address),
           sizeof Address) ||
      listen(S->Listener, SOMAXCONN))
    return createFileError(S->socketPath(), errnoAsErrorCode());
  S->Worker = std::thread(&Server::serve, S.get());
  return S;
}

Server::~Server() {
  if (Worker.joinable()) {
    shutdown(Listener, SHUT_RDWR);
    Worker.join();
  }
  if (Listener >= 0)
    close(Listener);
  if (!Folder.empty())
    std::ignore = sys::fs::remove_directories(Folder);
}

std::map<std::string, bool> Server::traces() {
  // Requests are served in order, so this one ends after all the others.
  if (const int Socket = protocol::sendRequest("\n", socketPath().c_str());
      Socket >= 0) {
    char End = 0;
    std::ignore = TEMP_FAILURE_RETRY(read(Socket, &End, 1));
    close(Socket);
  }
  const std::lock_guard<std::mutex> Lock(TracesMutex);
  for (const auto &[Path, Written] : BytesWritten)
    if (uint64_t Size = 0; !sys::fs::file_size(Path, Size) && Size < Written)
      Traces[Path] = true;
  return Traces;
}

void Server::serve() {
  int Client = -1;
  while ((Client = TEMP_FAILURE_RETRY(
              accept4(Listener, nullptr, nullptr, SOCK_CLOEXEC))) >= 0) {
    if (Expected<std::string> Answer = answer(readRequest(Client), Client))
      sendAll(Client, *Answer);
    else
      say("error: " + toString(Answer.takeError()));
    close(Client);
    // A large program's debug information is read while it runs on.
    pollfd Waiting{Listener, POLLIN, 0};
    while (poll(&Waiting, 1, 0) == 0 && Holders.prepare())
      continue;
  }
}

Expected<std::string> Server::answer(StringRef Request, int Client) {
  auto [Verb, Rest] = Request.split(' ');
  auto [Digits, Path] = Rest.split(' ');
  int64_t Number = 0;
  if (!to_integer(Digits, Number))
    return "";

  if (Verb == protocol::StartedRequest || Verb == protocol::LostRequest) {
    const std::lock_guard<std::mutex> Lock(TracesMutex);
    Traces[Path.str()] |= Verb == protocol::LostRequest;
    return "";
  }
  if (Verb == protocol::EndedRequest) {
    const std::lock_guard<std::mutex> Lock(TracesMutex);
    BytesWritten[Path.str()] = Number;
    return "";
  }
  if (Verb == protocol::HoldersRequest)
    return Holders.answer(processAt(Client), Number);
  if (Verb == protocol::FailedRequest) {
    Refused = true;
    return createStringError("the runtime '" + Path +
                             "' does not load into the program; its LibTorch's "
                             "headers may not match the library");
  }
  if (Verb == protocol::ShimRequest) {
    auto [It, IsNew] = Shims.try_emplace(Request);
    if (!IsNew)
      return It->second;
    Expected<TorchBuild> Torch = torchBuildFor(Path, TorchPrefix);
    Error E = Torch ? shimFor(*Torch, /*WithCuda=*/Number).moveInto(It->second)
                    : Torch.takeError();
    if (!E)
      return It->second;
    Refused = true;
    return E;
  }

  // If the trace could not be written, the shim has said so and falls back.
  std::optional<Trace> T = expectedToOptional(readTrace(Path));
  if (T && Verb == protocol::LocateRequest && T->Sites.count(Number)) {
    const TraceSite &Site = T->Sites.at(Number);
    return Call{Site.Op, Site.InBackward, Names.userFrames(*T, Site)}.place();
  }
  std::string Table;
  if (T && Verb == protocol::TableRequest) {
    Process P(std::move(*T), Names);
    raw_string_ostream OS(Table);
    for (const Snapshot &S : P.Data.Snapshots)
      if (S.Id == Number) {
        const json::Object Moment = toJSON(momentOf(P, S, Names));
        printMoment(Record(&Moment), "", OS);
      }
  }
  return Table;
}

} // namespace torchtidy::confirm
