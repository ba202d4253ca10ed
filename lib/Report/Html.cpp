//===- Html.cpp - A report as one self-contained page ---------------------===//

#include "libtorch-tidy/Report/Html.h"
#include "Markup.h"
#include "libtorch-tidy/Report/Display.h"
#include "libtorch-tidy/Report/Json.h"
#include "libtorch-tidy/Report/Rules.h"
#include "libtorch-tidy/Support/Paths.h"

using namespace llvm;

namespace torchtidy {
namespace html {
namespace {

constexpr char Style[] =
#include "Style.inc"
    ;

/// Lines of source on each side of a finding's own.
constexpr unsigned ContextLines = 2;

struct Item {
  Finding Subject;
  Record Fields;

  StringRef verdict() const {
    return Fields.flag("static_only") ? "static-only" : Fields.text("verdict");
  }
  Severity level() const { return severityOf(Subject.Check); }
  auto rank() const {
    static constexpr StringLiteral Order[] = {
        "confirmed", "suspected", "static-only", "not-observed", "not-reached"};
    return std::tuple(find(Order, verdict()), level(),
                      -Fields.record("evidence").number("bytes"));
  }
};

StringRef severityName(Severity Level) {
  switch (Level) {
  case Severity::Result:
    return "correctness";
  case Severity::Memory:
    return "memory";
  case Severity::Speed:
    return "speed";
  }
  llvm_unreachable("unknown severity");
}

class Page {
public:
  Page(const json::Object &Fields, SourceFiles &Sources, raw_ostream &OS)
      : Report(&Fields), Sources(Sources), OS(OS) {
    for (const json::Value &V : Report.values("findings")) {
      json::Path::Root Ignored;
      Item &I = Items.emplace_back(Item{{}, Record(V.getAsObject())});
      fromJSON(V, I.Subject, Ignored);
    }
    stable_sort(Items, [](const Item &A, const Item &B) {
      return A.rank() < B.rank();
    });
  }

  void write() {
    // The policy forbids scripts and requests, whatever the sources hold.
    OS << "<!DOCTYPE html>\n<html lang='en'>\n<head>\n<meta charset='utf-8'>\n"
          "<meta http-equiv='Content-Security-Policy' content=\"default-src "
          "'none'; style-src 'unsafe-inline'\">\n"
          "<meta name='viewport' content='width=device-width'>\n"
          "<title>libtorch-tidy report</title>\n<style>\n"
       << Style << "</style>\n</head>\n<body>\n<h1>libtorch-tidy</h1>\n";
    summary();
    gaps();
    index();
    writeMemory(Report, Sources, OS);
    if (!Items.empty())
      OS << "<h2>Details</h2>\n";
    for (const auto [Number, I] : enumerate(Items))
      finding(I, Number + 1);
    OS << "<footer>libtorch-tidy " TORCHTIDY_VERSION
          "</footer>\n</body>\n</html>\n";
  }

private:
  void summary() {
    OS << "<p class='summary'>" << countOf(Items.size(), "finding");
    if (const auto Processes = Report.records("processes"); !Processes.empty())
      OS << " from a run of <code>" << escaped(Processes[0].text("program"))
         << "</code> on LibTorch " << escaped(Processes[0].text("torch"));
    else
      OS << " in " << countOf(Report.values("files").size(), "file");
    if (const int64_t Hidden = Report.record("baseline").number("hidden"))
      OS << ", " << Hidden << " more in the baseline";
    if (const int64_t Hidden = Report.record("diff").number("hidden"))
      OS << ", " << Hidden << " more outside the change";
    const Record Suppressed = Report.record("suppressed");
    if (const int64_t Hidden = Suppressed.number("header_filter"))
      OS << ", " << Hidden << " more hidden by the header filter";
    if (const int64_t Hidden = Suppressed.number("nolint"))
      OS << ", " << Hidden << " more hidden by NOLINT";
    if (const int64_t Hidden = Suppressed.number("checks"))
      OS << ", " << Hidden << " more from checks that are off";
    const Record Tensors = Report.record("coverage");
    if (const int64_t Total = Tensors.number("tensor_functions"))
      OS << ". Tensor functions: " << Tensors.number("read") << " of " << Total
         << " read";
    if (const size_t Count = Tensors.values("inactive").size())
      OS << ". Tensor code in " << countOf(Count, "place")
         << " is inactive, and was not read";
    OS << ".</p>\n";
  }

  void notice(const Twine &Title, ArrayRef<json::Value> Details = {}) {
    OS << "<div class='gap'><strong>" << escaped(Title.str()) << "</strong>";
    for (const json::Value &Line : Details)
      OS << "<div>" << escaped(Line.getAsString().value_or("")) << "</div>";
    OS << "</div>\n";
  }

  void gaps() {
    if (!Report.values("errors").empty())
      notice("The job was not done in full", Report.values("errors"));
    std::vector<json::Value> Unchecked;
    for (const Record &File : Report.records("files"))
      if (File.text("status") == "unchecked")
        Unchecked.emplace_back(checkoutPath(File.text("file")));
      else if (File.text("status") != "analysed")
        notice(checkoutPath(File.text("file")) +
                   (File.text("status") == "failed"
                        ? " was not analysed"
                        : " was only partly analysed") +
                   (File.flag("accepted") ? ", as the baseline records" : ""),
               File.values("reasons"));
    if (!Unchecked.empty())
      notice("No check is on for these files", Unchecked);
    std::vector<json::Value> Unknown;
    for (const Record &Doubt : Report.record("diff").records("unknown"))
      Unknown.emplace_back((Doubt.text("file").empty()
                                ? ""
                                : checkoutPath(Doubt.text("file")) + ": ") +
                           Doubt.text("reason").str());
    if (!Unknown.empty())
      notice("Some of these findings may be older than the change", Unknown);
    if (const int64_t Status = Report.number("exit_status"))
      notice("The program ended with status " + Twine(Status));
    for (const Record &Process : Report.records("processes"))
      for (const Record &Device : Process.records("corrupt_devices"))
        notice("The context of " + Device.text("device") +
               " became corrupt: " + Device.text("message"));
    if (!Report.values("warnings").empty())
      notice("Warnings", Report.values("warnings"));
  }

  void badges(const Item &I) {
    for (const StringRef Name : {I.verdict(), severityName(I.level())})
      if (!Name.empty())
        OS << "<span class='badge " << escaped(Name) << "'>" << escaped(Name)
           << "</span> ";
  }

  void index() {
    if (Items.empty())
      return;
    OS << "<h2>Findings</h2>\n<table class='index'>\n";
    for (const auto [Number, I] : enumerate(Items)) {
      const Finding &F = I.Subject;
      OS << "<tr><td class='tight'>";
      badges(I);
      OS << "</td><td><a href='#finding-" << Number + 1 << "'>"
         << place(F.Where.File, F.Where.Line, F.Function) << "</a></td><td>"
         << escaped(F.Message) << "</td></tr>\n";
    }
    OS << "</table>\n";
  }

  void codeLine(StringRef Class, const Twine &Gutter, StringRef Text) {
    OS << "<div class='" << Class << "'><i>" << Gutter << "</i>"
       << escaped(Text) << "</div>";
  }

  void excerpt(const Position &Where, unsigned Around) {
    if (Sources.line(Where.File, Where.Line).empty())
      return;
    const unsigned End = Sources.contents(Where.File).rtrim().size();
    const unsigned Last =
        std::min(Where.Line + Around, Sources.position(Where.File, End).Line);
    OS << "<div class='code'>";
    for (unsigned Line = Where.Line - std::min(Around, Where.Line - 1);
         Line <= Last; ++Line)
      codeLine(Around && Line == Where.Line ? "here" : "plain", Twine(Line),
               Sources.line(Where.File, Line));
    OS << "</div>\n";
  }

  void fix(ArrayRef<Edit> Edits, StringRef Title) {
    const std::vector<Rewrite> Rewrites = preview(Edits, Sources);
    if (Rewrites.empty())
      return;
    OS << "<h4>" << escaped(Title) << "</h4>\n<div class='code'>";
    for (const Rewrite &R : Rewrites) {
      for (const StringRef Line : split(R.Before, '\n'))
        codeLine("removed", "-", Line.rtrim('\r'));
      for (const StringRef Line : split(R.After, '\n'))
        codeLine("added", "+", Line.rtrim('\r'));
    }
    OS << "</div>\n";
  }

  void finding(const Item &I, size_t Number) {
    const Finding &F = I.Subject;
    OS << "<article id='finding-" << Number << "'>\n<h3>" << escaped(F.Message)
       << "</h3>\n<p class='meta'>";
    badges(I);
    OS << "<code>" << escaped(F.Check) << "</code> at "
       << place(F.Where.File, F.Where.Line, F.Function);
    if (F.Where.Line && !F.Function.empty())
      OS << " in <code>" << escaped(F.Function) << "</code>";
    OS << "</p>\n";
    if (const StringRef Evidence = I.Fields.record("evidence").text("text");
        !Evidence.empty())
      OS << "<p class='evidence'>" << escaped(Evidence) << "</p>\n";
    excerpt(F.Where, ContextLines);

    const auto IsStep = [](const Note &N) { return N.Fix.empty(); };
    if (any_of(F.Notes, IsStep)) {
      OS << "<h4>Trace</h4>\n<ol>\n";
      for (const Note &N : make_filter_range(F.Notes, IsStep)) {
        OS << "<li>" << escaped(N.Message) << " <span class='meta'>"
           << place(N.Where.File, N.Where.Line) << "</span>\n";
        excerpt(N.Where, 0);
        OS << "</li>\n";
      }
      OS << "</ol>\n";
    }
    fix(F.Fix, "Fix that keeps the results (--fix)");
    for (const Note &N : F.Notes)
      fix(N.Fix,
          "Fix that might change the results (--fix-notes): " + N.Message);
    OS << "</article>\n";
  }

  Record Report;
  SourceFiles &Sources;
  raw_ostream &OS;
  std::vector<Item> Items;
};

} // namespace
} // namespace html

void writeHtml(const json::Object &Report, SourceFiles &Sources,
               raw_ostream &OS) {
  html::Page(Report, Sources, OS).write();
}

} // namespace torchtidy
