//===- Relay.cpp - Between the editor and clangd --------------------------===//

#include "Relay.h"
#include "Workspace.h"
#include "libtorch-tidy/Support/Paths.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FormatVariadic.h"
#include <csignal>
#include <fcntl.h>
#include <list>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;
using namespace std::chrono_literals;
using json::Object;

namespace torchtidy::editor {
namespace {

using Clock = std::chrono::steady_clock;

/// How long an answer of clangd's waits for a run that is under way: for what
/// is known of tensors, and for the fixes of a finding that is on show.
constexpr auto MaxWait = 2000ms, MaxWaitForFixes = 20'000ms;
/// A run that is shorter than this shows no progress, unless it parses many.
constexpr auto Brief = 1000ms;
constexpr auto DiskInterval = 2000ms;
constexpr StringLiteral OwnPrefix = "libtorch-tidy-";

class Relay : Workspace::Listener {
public:
  explicit Relay(ClangdMain Clangd) : Clangd(Clangd) {}
  int run();

private:
  /// One whose answer we add to.
  struct Question {
    json::Value Request;
    Clock::time_point Asked;
    std::optional<json::Value> Answer;
  };

  void start(const json::Value &Params);
  void fromEditor(StringRef Body);
  void fromClangd(StringRef Body);
  void takeSettings(const json::Value &Report);
  bool answer(Question &Q);
  void showProgress();

  void progressed(const json::Value &Message) override;
  void gotFindings(const Document &D) override {
    if (D.hasCurrentClangds())
      publish(D);
  }
  void gotTensors() override {
    if (can({"workspace", "inlayHint", "refreshSupport"}))
      ask("workspace/inlayHint/refresh", nullptr);
  }

  bool can(std::initializer_list<StringRef> Keys) const {
    const json::Value &V = at(Capabilities, Keys);
    return V == true || V.getAsObject();
  }
  void tell(StringRef Method, Object Params) {
    ToEditor.Queue +=
        frame(Object{{"method", Method}, {"params", std::move(Params)}});
  }
  void ask(StringRef Method, json::Value Params) {
    Object Request{{"id", (OwnPrefix + Twine(++Serial)).str()},
                   {"method", Method}};
    if (Params != nullptr)
      Request["params"] = std::move(Params);
    ToEditor.Queue += frame(std::move(Request));
  }
  void publish(const Document &D) {
    tell("textDocument/publishDiagnostics",
         D.diagnostics(can(
             {"textDocument", "publishDiagnostics", "relatedInformation"})));
  }
  Document *documentOf(const json::Value &Message) {
    return Files.find(
        pathOf(stringOf(at(Message, {"params", "textDocument", "uri"}))));
  }

  ClangdMain Clangd;
  pid_t Child = -1;
  Inlet FromEditor, FromClangd, Reports;
  Outlet ToEditor{STDOUT_FILENO}, ToClangd;
  Workspace Files{*this};
  json::Value Capabilities = nullptr;
  std::list<Question> Questions;
  unsigned Serial = 0;

  /// The last word of a worker that is parsing, and when it began.
  json::Value Parsing = nullptr;
  Clock::time_point ParsingSince;
  /// Empty while no progress is shown.
  std::string Token;
};

void Relay::start(const json::Value &Params) {
  Capabilities = at(Params, {"capabilities"});
  Files.Folder = pathOf(stringOf(at(Params, {"rootUri"})));
  if (Files.Folder.empty())
    Files.Folder = absolutePath(".");
  int In[2], Out[2], Side[2];
  if (pipe2(In, O_CLOEXEC) || pipe2(Out, O_CLOEXEC) || pipe2(Side, O_CLOEXEC) ||
      (Child = fork()) < 0) {
    errs() << "libtorch-tidy-clangd cannot start clangd: " << sys::StrError()
           << '\n';
    exit(1);
  }
  if (Child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(In[0], STDIN_FILENO);
    dup2(Out[1], STDOUT_FILENO);
    for (const int FD : {In[0], In[1], Out[0], Out[1], Side[0]})
      close(FD);
    exit(Clangd(Files.Folder, Side[1]));
  }
  for (const int FD : {In[0], Out[1], Side[1]})
    close(FD);
  std::signal(SIGPIPE, SIG_IGN);
  ToClangd.FD = In[1];
  FromClangd.reset(Out[0]);
  Reports.reset(Side[0]);
}

void Relay::fromEditor(StringRef Body) {
  json::Value Message = expectedToOptional(json::parse(Body)).value_or(nullptr);
  const json::Value &Params = at(Message, {"params"});
  const json::Value &Item = at(Params, {"textDocument"});
  const StringRef Method = stringOf(at(Message, {"method"}));
  if (Child < 0)
    start(Params);
  if (Method.empty() && stringOf(at(Message, {"id"})).starts_with(OwnPrefix))
    return;
  ToClangd.Queue += frame(Body);

  const std::string Path = pathOf(stringOf(at(Item, {"uri"})));
  if (Method == "textDocument/didOpen" && !Path.empty()) {
    Document &D = Files.open(Path);
    D.Uri = stringOf(at(Item, {"uri"}));
    D.Text = stringOf(at(Item, {"text"}));
    D.setVersion(at(Item, {"version"}));
  } else if (Method == "workspace/didChangeWatchedFiles") {
    Files.invalidateAll();
  } else if (Document *D = Files.find(Path); !D) {
    return;
  } else if (Method == "textDocument/didChange") {
    D->change(arrayOf(at(Params, {"contentChanges"})), Files.Counts);
    D->setVersion(at(Item, {"version"}));
    Files.invalidate(D->Root);
  } else if (Method == "textDocument/didSave") {
    Files.invalidate(D->Root);
  } else if (Method == "textDocument/didClose") {
    Files.close(Path);
  } else if (!D->Root.empty() &&
             is_contained({"textDocument/codeAction", "textDocument/hover",
                           "textDocument/inlayHint"},
                          Method)) {
    Questions.push_back({std::move(Message), Clock::now()});
  }
}

void Relay::fromClangd(StringRef Body) {
  json::Value Message = expectedToOptional(json::parse(Body)).value_or(nullptr);
  const StringRef Method = stringOf(at(Message, {"method"}));
  if (Method == "textDocument/publishDiagnostics")
    if (Document *D =
            Files.find(pathOf(stringOf(at(Message, {"params", "uri"}))))) {
      D->setClangds(at(Message, {"params"}));
      return publish(*D);
    }
  if (Method.empty())
    for (Question &Q : Questions)
      if (!Q.Answer && at(Q.Request, {"id"}) == at(Message, {"id"})) {
        Q.Answer = std::move(Message);
        return;
      }
  for (const StringRef Name :
       {stringOf(at(Message, {"result", "offsetEncoding"})),
        stringOf(at(Message, {"result", "capabilities", "positionEncoding"}))})
    if (!Name.empty())
      Files.Counts = Name == "utf-8"    ? Encoding::Utf8
                     : Name == "utf-32" ? Encoding::Utf32
                                        : Encoding::Utf16;
  ToEditor.Queue += frame(Body);
}

void Relay::takeSettings(const json::Value &Report) {
  Document *D = Files.find(pathOf(stringOf(at(Report, {"uri"}))));
  if (!D)
    return;
  const auto Update = [&](StringRef Key, auto &Setting) {
    std::decay_t<decltype(Setting)> New;
    if (json::Path::Root Why;
        fromJSON(at(Report, {Key}), New, Why) && New != Setting) {
      Setting = std::move(New);
      Files.invalidate(D->Root);
    }
  };
  Update("flags", D->AddedFlags);
  Update("build", D->BuildPath);
  if (at(Report, {"checks"}).getAsString() && !D->Settings)
    D->Settings.emplace();
  if (D->Settings) {
    Update("checks", D->Settings->Checks);
    Update("options", D->Settings->CheckOptions);
  }
}

/// Returns false if it has to wait.
bool Relay::answer(Question &Q) {
  if (!Q.Answer)
    return false;
  const Document *D = documentOf(Q.Request);
  const StringRef Method = stringOf(at(Q.Request, {"method"}));
  const json::Value &Params = at(Q.Request, {"params"});
  if (json::Value *Result = Q.Answer->getAsObject()->get("result");
      Result && D) {
    const bool IsAction = Method.ends_with("codeAction");
    const Clock::duration Waited = Clock::now() - Q.Asked;
    // A first parse of the project takes longer than anyone would wait.
    if (FromClangd.FD >= 0 &&
        (IsAction ? !D->HasFindings && !D->findingsFor(Params).empty() &&
                        Waited < MaxWaitForFixes
                  : !D->HasTensors && D->Settings && Waited < MaxWait &&
                        at(Parsing, {"total"}).getAsInteger().value_or(1) == 1))
      return false;
    if (IsAction)
      D->addFixes(
          Params,
          can({"textDocument", "codeAction", "codeActionLiteralSupport"}),
          *Result);
    else if (Method.ends_with("hover"))
      D->addHover(Params, *Result);
    else
      D->addHints(Params, *Result);
  }
  ToEditor.Queue += frame(std::move(*Q.Answer->getAsObject()));
  return true;
}

void Relay::progressed(const json::Value &Message) {
  if (Parsing == nullptr)
    ParsingSince = Clock::now();
  Parsing = Message;
  if (Parsing == nullptr && !Token.empty())
    tell("$/progress", Object{{"token", std::exchange(Token, {})},
                              {"value", Object{{"kind", "end"}}}});
  showProgress();
}

void Relay::showProgress() {
  const int64_t Done = at(Parsing, {"done"}).getAsInteger().value_or(0),
                Total = at(Parsing, {"total"}).getAsInteger().value_or(0);
  if (!Total || !can({"window", "workDoneProgress"}) ||
      (Token.empty() && Total == 1 && Clock::now() < ParsingSince + Brief))
    return;
  Object Value{{"kind", Token.empty() ? "begin" : "report"},
               {"percentage", 100 * Done / Total},
               {"message", formatv("{0}/{1} {2}", Done + 1, Total,
                                   stringOf(at(Parsing, {"parsing"})))
                               .str()}};
  if (Token.empty()) {
    Token = (OwnPrefix + Twine(++Serial)).str();
    Value["title"] = "libtorch-tidy";
    ask("window/workDoneProgress/create", Object{{"token", Token}});
  }
  tell("$/progress", Object{{"token", Token}, {"value", std::move(Value)}});
}

int Relay::run() {
  FromEditor.reset(dup(STDIN_FILENO));
  Clock::time_point DiskChecked = Clock::now();
  while (Child < 0 ? FromEditor.FD >= 0 : FromClangd.FD >= 0) {
    const auto Writable = [](const Outlet &Out) {
      return pollfd{Out.hasWork() ? Out.FD : -1, POLLOUT, 0};
    };
    pollfd Ends[] = {{Reports.FD, POLLIN, 0},    {Files.Results.FD, POLLIN, 0},
                     {FromClangd.FD, POLLIN, 0}, {FromEditor.FD, POLLIN, 0},
                     Writable(ToClangd),         Writable(ToEditor)};
    const bool IsBusy = Files.Results.FD >= 0 || !Questions.empty();
    if (poll(Ends, std::size(Ends),
             static_cast<int>((IsBusy ? 100ms : DiskInterval).count())) < 0)
      continue;
    if (Ends[1].revents)
      Files.readResults();
    if (Ends[0].revents)
      Reports.read([&](StringRef Body) {
        takeSettings(expectedToOptional(json::parse(Body)).value_or(nullptr));
      });
    if (Ends[2].revents)
      FromClangd.read([&](StringRef Body) { fromClangd(Body); });
    if (Ends[3].revents)
      FromEditor.read([&](StringRef Body) { fromEditor(Body); });
    if (Ends[4].revents)
      ToClangd.write();
    if (Ends[5].revents)
      ToEditor.write();

    if (FromEditor.FD < 0 && ToClangd.FD >= 0 && !ToClangd.hasWork())
      close(std::exchange(ToClangd.FD, -1));
    if (Clock::now() >= DiskChecked + DiskInterval) {
      Files.checkDisk();
      DiskChecked = Clock::now();
    }
    if (Token.empty())
      showProgress();
    Questions.remove_if([&](Question &Q) { return answer(Q); });
    Files.schedule({FromEditor.FD, FromClangd.FD, Reports.FD, ToClangd.FD});
  }
  Questions.remove_if([&](Question &Q) { return answer(Q); });
  while (ToEditor.hasWork())
    ToEditor.write();
  int Outcome = 0;
  if (Child < 0 || sys::RetryAfterSignal(-1, waitpid, Child, &Outcome, 0) < 0)
    return 1;
  return WIFEXITED(Outcome) ? WEXITSTATUS(Outcome) : 128 + WTERMSIG(Outcome);
}

} // namespace

int relay(ClangdMain Clangd) { return Relay(Clangd).run(); }

} // namespace torchtidy::editor
