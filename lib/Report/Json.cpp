//===- Json.cpp - Findings as JSON ----------------------------------------===//

#include "libtorch-tidy/Report/Json.h"
#include "libtorch-tidy/Support/Files.h"
#include <limits>

using namespace llvm;

namespace torchtidy {

static bool mapUnsigned(json::ObjectMapper &O, StringLiteral Key, unsigned &Out,
                        json::Path P) {
  int64_t Number = Out;
  if (!O.mapOptional(Key, Number))
    return false;
  if (Number < 0 || Number > std::numeric_limits<unsigned>::max()) {
    P.field(Key).report("expected a number that is not negative");
    return false;
  }
  Out = static_cast<unsigned>(Number);
  return true;
}

static bool mapPosition(json::ObjectMapper &O, Position &Where, json::Path P) {
  int64_t Required = 0;
  return O.map("file", Where.File) && O.map("line", Required) &&
         mapUnsigned(O, "line", Where.Line, P) &&
         mapUnsigned(O, "column", Where.Column, P);
}

static json::Object positionToJSON(const Position &Where) {
  return json::Object{{"file", jsonText(Where.File)},
                      {"line", Where.Line},
                      {"column", Where.Column}};
}

static json::Array texts(ArrayRef<std::string> Strings) {
  return json::Array(map_range(Strings, jsonText));
}

static json::Value toJSON(const Edit &E) {
  return json::Object{{"file", jsonText(E.File)},
                      {"offset", E.Offset},
                      {"length", E.Length},
                      {"text", jsonText(E.Text)}};
}

static bool fromJSON(const json::Value &V, Edit &E, json::Path P) {
  json::ObjectMapper O(V, P);
  return O && O.map("file", E.File) && mapUnsigned(O, "offset", E.Offset, P) &&
         mapUnsigned(O, "length", E.Length, P) && O.map("text", E.Text);
}

static json::Value toJSON(const Note &N) {
  json::Object O = positionToJSON(N.Where);
  O["message"] = jsonText(N.Message);
  if (!N.Fix.empty())
    O["fix"] = N.Fix;
  return O;
}

static bool fromJSON(const json::Value &V, Note &N, json::Path P) {
  json::ObjectMapper O(V, P);
  return O && mapPosition(O, N.Where, P) && O.map("message", N.Message) &&
         O.mapOptional("fix", N.Fix);
}

static json::Value toJSON(const LineRange &R) {
  return json::Object{{"file", jsonText(R.File)},
                      {"first_line", R.First},
                      {"last_line", R.Last}};
}

static bool fromJSON(const json::Value &V, LineRange &R, json::Path P) {
  json::ObjectMapper O(V, P);
  return O && O.map("file", R.File) &&
         mapUnsigned(O, "first_line", R.First, P) &&
         mapUnsigned(O, "last_line", R.Last, P);
}

json::Value toJSON(const Finding &F) {
  json::Object O = positionToJSON(F.Where);
  O["check"] = F.Check;
  O["level"] = F.IsError ? "error" : "warning";
  O["message"] = jsonText(F.Message);
  O["id"] = F.Id;
  O["function"] = jsonText(F.Function);
  O["variable"] = jsonText(F.Variable);
  O["notes"] = F.Notes;
  O["origins"] = F.Origins;
  if (!F.Fix.empty())
    O["fix"] = F.Fix;
  if (!F.Macros.empty())
    O["macros"] = texts(F.Macros);
  return O;
}

bool fromJSON(const json::Value &V, Finding &F, json::Path P) {
  json::ObjectMapper O(V, P);
  std::string Level;
  const bool Read =
      O && O.map("check", F.Check) && mapPosition(O, F.Where, P) &&
      O.map("message", F.Message) && O.mapOptional("id", F.Id) &&
      O.mapOptional("level", Level) && O.mapOptional("function", F.Function) &&
      O.mapOptional("variable", F.Variable) &&
      O.mapOptional("notes", F.Notes) && O.mapOptional("origins", F.Origins) &&
      O.mapOptional("fix", F.Fix) && O.mapOptional("macros", F.Macros);
  F.IsError = Level == "error";
  return Read;
}

static json::Object codeToJSON(StringRef Function, const LineRange &Lines,
                               StringRef Reason) {
  return json::Object{{"function", jsonText(Function)},
                      {"file", jsonText(Lines.File)},
                      {"first_line", Lines.First},
                      {"last_line", Lines.Last},
                      {"reason", jsonText(Reason)}};
}

static json::Value toJSON(const SkippedCode &S) {
  return codeToJSON(S.Function, S.Lines, S.Reason);
}

static json::Value toJSON(const InactiveCode &C) {
  json::Object O = codeToJSON(C.Function, C.Lines, C.Reason);
  O["condition"] = jsonText(C.Condition);
  return O;
}

static json::Value toJSON(const AbsentLibrary &L) {
  return json::Object{{"library", jsonText(L.Name)},
                      {"headers", texts(L.Headers)},
                      {"files", texts(L.Files)},
                      {"stand_in", L.HasStandIns}};
}

static json::Value toJSON(const Account &A) {
  return json::Object{{"tensor_functions", A.Read + A.Unread.size()},
                      {"read", A.Read},
                      {"unread", A.Unread},
                      {"inactive", A.Inactive},
                      {"absent", A.Absent},
                      {"configurations", texts(A.Configurations)},
                      {"advice", jsonText(A.Advice)}};
}

json::Object toJSON(const Results &All) {
  json::Array Files;
  for (const FileReport &R : All.Files) {
    static constexpr const char *Names[] = {"analysed", "partial", "failed",
                                            "unchecked"};
    json::Object File{{"file", jsonText(R.File)},
                      {"status", Names[static_cast<size_t>(R.Covered)]},
                      {"reasons", texts(R.Reasons)}};
    if (!R.Notes.empty())
      File["notes"] = texts(R.Notes);
    if (R.Accepted)
      File["accepted"] = true;
    Files.push_back(std::move(File));
  }
  return json::Object{
      {"version", FindingsFormatVersion},
      {"findings", json::Array(All.Findings)},
      {"files", std::move(Files)},
      {"errors", texts(All.Errors)},
      {"coverage", toJSON(All.Tensors)},
      {"suppressed", json::Object{{"header_filter", All.Filtered},
                                  {"nolint", All.Silenced}}}};
}

Error checkVersion(const JsonFile &Document, int64_t Newest) {
  json::Path::Root Root;
  json::ObjectMapper O(Document.Value, Root);
  int64_t Version = 0;
  if (!O || !O.map("version", Version))
    return Document.explain(Root);
  if (Version > Newest)
    return createStringError("format version " + Twine(Version) +
                             " needs a newer libtorch-tidy");
  return Error::success();
}

Expected<JsonFile> readVersioned(StringRef Path, int64_t Newest) {
  Expected<JsonFile> Document = JsonFile::read(Path);
  if (Document)
    if (Error E = checkVersion(*Document, Newest))
      return E;
  return Document;
}

Expected<std::vector<Finding>> readFindingsFile(StringRef Path) {
  auto Fail = [&](const Twine &Why) {
    return createStringError("cannot read findings from '" + Path +
                             "': " + Why);
  };
  Expected<JsonFile> Document = readVersioned(Path, FindingsFormatVersion);
  if (!Document)
    return Fail(toString(Document.takeError()));
  json::Path::Root Root;
  json::ObjectMapper O(Document->Value, Root);
  std::vector<Finding> Findings;
  if (!O.map("findings", Findings))
    return Fail(toString(Document->explain(Root)));
  return Findings;
}

} // namespace torchtidy
