//===- Document.cpp - A file that is open, and what is known of it --------===//

#include "Document.h"
#include "libtorch-tidy/Support/Text.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using json::Array;
using json::Object;

namespace torchtidy::editor {

/// Moves the findings that are outside the lines in which the texts differ, and
/// drops the others.
static void carryOver(Array &Findings, StringRef Old, StringRef New) {
  const size_t Prefix =
      std::mismatch(Old.begin(), Old.end(), New.begin(), New.end()).first -
      Old.begin();
  const auto OldRest = reverse(Old.substr(Prefix)),
             NewRest = reverse(New.substr(Prefix));
  const size_t Suffix = std::mismatch(OldRest.begin(), OldRest.end(),
                                      NewRest.begin(), NewRest.end())
                            .first -
                        OldRest.begin();
  const auto Breaks = [](StringRef Text) {
    return static_cast<int64_t>(Text.count('\n'));
  };
  const int64_t First = Breaks(Old.take_front(Prefix)),
                Last = Breaks(Old.drop_back(Suffix)),
                Added = Breaks(New) - Breaks(Old);
  Array Kept;
  for (json::Value &F : Findings) {
    Range Where = Range::from(at(F, {"range"}));
    if (Where.Start.Line >= First && Where.Start.Line <= Last)
      continue;
    if (Where.Start.Line > Last) {
      Where.Start.Line += Added;
      Where.End.Line += Added;
    }
    (*F.getAsObject())["range"] = Where;
    Kept.push_back(std::move(F));
  }
  Findings = std::move(Kept);
}

void Document::change(const Array &Changes, Encoding Counts) {
  const std::string Old = Text;
  for (const json::Value &C : Changes) {
    size_t Begin = 0, End = Text.size();
    if (at(C, {"range"}).getAsObject()) {
      const Lines Now(Text, Counts);
      const Range Where = Range::from(at(C, {"range"}));
      Begin = Now.offset(Where.Start);
      End = std::max(Begin, Now.offset(Where.End));
    }
    Text.replace(Begin, End - Begin, stringOf(at(C, {"text"})));
  }
  if (Old != Text)
    carryOver(Findings, Old, Text);
}

void Document::setVersion(json::Value New) {
  Version = std::move(New);
  Hash = hashContents(Text);
  if (const std::optional<int64_t> Number = Version.getAsInteger())
    Hashes[*Number] = Hash;
}

void Document::setClangds(const json::Value &Params) {
  Clangds = *Params.getAsObject();
  const std::optional<int64_t> Number = Clangds.getInteger("version");
  const auto Known = Number ? Hashes.find(*Number) : Hashes.end();
  ClangdsText = Known == Hashes.end() ? Hash : Known->second;
  if (Known != Hashes.end())
    Hashes.erase(Hashes.begin(), Known);
}

/// A finding as the editor gets it.
static Object published(const json::Value &Finding, bool TakesNotes) {
  Object D = *Finding.getAsObject();
  D.erase("fixes");
  D.erase("lastLine");
  if (TakesNotes)
    return D;
  std::string Message = stringOf(at(Finding, {"message"})).str();
  for (const json::Value &Note : arrayOf(at(Finding, {"relatedInformation"})))
    Message +=
        formatv("\n\n{0}:{1}: note: {2}",
                validUtf8(sys::path::filename(
                    pathOf(stringOf(at(Note, {"location", "uri"}))))),
                Range::from(at(Note, {"location", "range"})).Start.Line + 1,
                stringOf(at(Note, {"message"})));
  D["message"] = Message;
  D.erase("relatedInformation");
  return D;
}

Object Document::diagnostics(bool TakesNotes) const {
  Object Params = Clangds;
  Array *All = Params.getArray("diagnostics");
  if (!All || !hasCurrentClangds())
    return Params;
  if (Version.getAsInteger())
    Params["version"] = Version;
  All = Params.getArray("diagnostics");
  for (const json::Value &F : Findings) {
    // An error shows already that the function around it went unchecked.
    const std::optional<int64_t> Last = at(F, {"lastLine"}).getAsInteger();
    if (!Last || none_of(*All, [&](const json::Value &D) {
          return at(D, {"severity"}) == 1 &&
                 Range::from(at(D, {"range"}))
                     .touches({Range::from(at(F, {"range"})).Start,
                               {*Last + 1, -1}});
        }))
      All->push_back(published(F, TakesNotes));
  }
  return Params;
}

static Array &asArray(json::Value &Result) {
  if (!Result.getAsArray())
    Result = Array();
  return *Result.getAsArray();
}

std::vector<const json::Value *>
Document::findingsFor(const json::Value &Params) const {
  const Array &Only = arrayOf(at(Params, {"context", "only"}));
  if (!Only.empty() && !is_contained(Only, json::Value("quickfix")))
    return {};
  // The cursor may be anywhere on the line.
  Range Asked = Range::from(at(Params, {"range"}));
  Asked.Start.Column = 0;
  Asked.End.Column = INT64_MAX;
  const Array &Given = arrayOf(at(Params, {"context", "diagnostics"}));
  std::vector<const json::Value *> Found;
  for (const json::Value &F : Findings) {
    const auto IsIt = [&](const json::Value &D) {
      return at(D, {"code"}) == at(F, {"code"}) &&
             at(D, {"range"}) == at(F, {"range"});
    };
    if (Given.empty() ? Range::from(at(F, {"range"})).touches(Asked)
                      : any_of(Given, IsIt))
      Found.push_back(&F);
  }
  return Found;
}

void Document::addFixes(const json::Value &Params, bool TakesActions,
                        json::Value &Result) const {
  if (!HasFindings)
    return;
  Array Ours;
  for (const json::Value *Found : findingsFor(Params)) {
    const json::Value &F = *Found;
    for (const json::Value &Fix : arrayOf(at(F, {"fixes"}))) {
      Object Action = *Fix.getAsObject();
      Action["diagnostics"] = Array{published(F, /*TakesNotes=*/true)};
      Ours.push_back(TakesActions
                         ? std::move(Action)
                         : Object{{"title", at(Fix, {"title"})},
                                  {"command", "clangd.applyFix"},
                                  {"arguments", Array{at(Fix, {"edit"})}}});
    }
  }
  Array &All = asArray(Result);
  All.insert(All.begin(), Ours.begin(), Ours.end());
}

void Document::addHover(const json::Value &Params, json::Value &Result) const {
  const Point Cursor = Point::from(at(Params, {"position"}));
  const auto Found = find_if(Tensors, [&](const json::Value &T) {
    const Range Where = Range::from(at(T, {"range"}));
    return Where.Start <= Cursor && !(Where.End <= Cursor);
  });
  if (!HasTensors || Found == Tensors.end())
    return;
  const std::string Facts = stringOf(at(*Found, {"text"})).str();
  const StringRef Rest = stringOf(at(Result, {"contents", "value"}));
  const bool IsMarkdown = at(Result, {"contents", "kind"}) == "markdown";
  const std::string Whole =
      (IsMarkdown ? "`" + Facts + "`\n\n---\n" : Facts + "\n\n") + Rest.str();
  Result = Object{
      {"range", at(*Found, {"range"})},
      {"contents", Object{{"kind", IsMarkdown ? "markdown" : "plaintext"},
                          {"value", StringRef(Whole).rtrim().str()}}}};
}

void Document::addHints(const json::Value &Params, json::Value &Result) const {
  const json::Value &Asked = at(Params, {"range"});
  for (const json::Value &T : Tensors)
    if (const Range Where = Range::from(at(T, {"range"}));
        HasTensors && at(T, {"shape"}).getAsString() &&
        (!Asked.getAsObject() || Where.touches(Range::from(Asked))))
      asArray(Result).push_back(Object{{"position", Where.End},
                                       {"label", at(T, {"shape"})},
                                       {"tooltip", at(T, {"text"})},
                                       {"kind", 1},
                                       {"paddingLeft", true}});
}

} // namespace torchtidy::editor
