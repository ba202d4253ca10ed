//===- CMakeTemplates.cpp - The headers that CMake would write ------------===//

#include "CMakeTemplates.h"
#include "CMakeConditions.h"
#include "Declared.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace torchtidy::driver {

static bool isInName(char C) { return isAlnum(C) || C == '_'; }

std::string settleStrings(StringRef Text) {
  std::string Settled;
  bool InString = false;
  for (const char C : Text) {
    InString ^= C == '"';
    if (InString && C == Undecided[0])
      Settled += "unknown";
    else
      Settled += C;
  }
  return Settled;
}

static std::string substitute(StringRef Line, bool OnlyAt, CMakeLookup Lookup) {
  std::string Result;
  while (!Line.empty() && Result.size() < 1 << 16) {
    StringRef Rest = Line;
    const StringRef Close = Rest.consume_front("@")               ? "@"
                            : !OnlyAt && Rest.consume_front("${") ? "}"
                                                                  : "";
    const StringRef Name = Close.empty() ? "" : Rest.take_while([](char C) {
      return isInName(C) || C == '-' || C == '.';
    });
    if (!Name.empty() && Rest.substr(Name.size()).starts_with(Close)) {
      Result += Lookup(Name).value_or("");
      Line = Rest.substr(Name.size() + 1);
    } else {
      Result += Line.front();
      Line = Line.drop_front();
    }
  }
  return settleStrings(Result);
}

static std::string configureLine(StringRef Line, bool OnlyAt,
                                 CMakeLookup Lookup) {
  std::string Result = substitute(Line, OnlyAt, Lookup);
  StringRef Directive = StringRef(Result).ltrim();
  Directive = Directive.consume_front("#") ? Directive.ltrim() : "";
  const bool Conditional = Directive.consume_front("cmake");
  if (!Directive.consume_front("define"))
    return Result;
  if (!isDecided(Directive))
    return "";
  if (!Conditional)
    return Result;
  const bool AsNumber = Directive.consume_front("01");
  const StringRef Name = Directive.ltrim().take_while(isInName);
  const bool IsOn = truthOf(Lookup(Name).value_or("")) == true;
  if (AsNumber)
    return ("#define " + Name + (IsOn ? " 1" : " 0")).str();
  return IsOn ? ("#define" + Directive).str() : "";
}

std::string configureText(StringRef Template, bool OnlyAt, CMakeLookup Lookup) {
  std::string Text;
  for (const StringRef Line : split(Template, '\n')) {
    // A name that nothing declares is an unknown value to the parser.
    for (const char C : configureLine(Line, OnlyAt, Lookup))
      Text += C == Undecided[0] ? "set_by_the_build" : StringRef(&C, 1);
    Text += '\n';
    if (Text.size() > 16 << 20)
      return "";
  }
  return Text;
}

std::string exportHeader(StringRef BaseName, StringRef ExportMacro) {
  std::string Prefix = BaseName.upper();
  std::replace_if(
      Prefix.begin(), Prefix.end(), [](char C) { return !isInName(C); }, '_');
  std::string Text = "#pragma once\n";
  if (!ExportMacro.empty())
    Text += "#define " + ExportMacro.str() + "\n";
  for (const char *Suffix : {"_EXPORT", "_NO_EXPORT", "_DEPRECATED",
                             "_DEPRECATED_EXPORT", "_DEPRECATED_NO_EXPORT"})
    Text += "#define " + Prefix + Suffix + "\n";
  return Text;
}

} // namespace torchtidy::driver
