//===- GitLab.cpp - Findings as a GitLab Code Quality report --------------===//

#include "libtorch-tidy/Report/Formats.h"
#include "libtorch-tidy/Report/Json.h"
#include "libtorch-tidy/Report/Rules.h"
#include "libtorch-tidy/Support/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MD5.h"

using namespace llvm;

namespace torchtidy {

static StringRef ratingOf(const Finding &F) {
  if (F.IsError)
    return "blocker";
  switch (severityOf(F.Check)) {
  case Severity::Result:
    return "critical";
  case Severity::Memory:
    return "major";
  case Severity::Speed:
    return "minor";
  }
  llvm_unreachable("unknown severity");
}

void writeGitLab(const Results &All, raw_ostream &OS) {
  json::Array Issues;
  const auto Add = [&](StringRef Check, StringRef Severity, StringRef Text,
                       StringRef Id, StringRef Path, unsigned Line) {
    Issues.push_back(json::Object{
        {"type", "issue"},
        {"check_name", Check.str()},
        {"severity", Severity.str()},
        {"description", jsonText(Text)},
        {"fingerprint", Id.str()},
        {"location", json::Object{{"path", jsonText(Path)},
                                  {"lines", json::Object{{"begin", Line}}}}}});
  };
  // The format is only a list of issues, so a gap has to be one of them.
  const auto AddGap = [&](bool Accepted, StringRef Text, StringRef Key,
                          StringRef Path) {
    Add("libtorch-tidy-incomplete", Accepted ? "info" : "blocker", Text,
        MD5::hash(arrayRefFromStringRef(Key)).digest(), Path, 1);
  };
  for (const std::string &Error : All.Errors)
    AddGap(false, Error, Error, ".");
  for (const FileReport &R : All.Files)
    if (R.hasGap())
      AddGap(R.Accepted, describeGap(R), checkoutPath(R.File),
             checkoutPath(R.File));
  for (const Finding &F : All.Findings)
    Add(F.Check, ratingOf(F), F.Message, F.Id,
        F.Where.File.empty() ? "." : checkoutPath(F.Where.File),
        std::max(F.Where.Line, 1U));
  OS << formatv("{0:2}\n", json::Value(std::move(Issues)));
}

} // namespace torchtidy
