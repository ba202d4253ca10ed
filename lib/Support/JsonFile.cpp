//===- JsonFile.cpp - JSON input, with errors that name a line ------------===//

#include "libtorch-tidy/Support/JsonFile.h"
#include "libtorch-tidy/Support/Files.h"
#include "libtorch-tidy/Support/Text.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace torchtidy {

/// Our own formats nest less than 10 deep.
static constexpr int MaxNesting = 100;

json::Value jsonText(StringRef Text) { return validUtf8(Text); }

/// Takes a string with its quotes, or else one character.
static StringRef takeToken(StringRef &Rest) {
  size_t End = 1;
  if (Rest.front() == '"') {
    while (End < Rest.size() && Rest[End] != '"')
      End += Rest[End] == '\\' ? 2 : 1;
    ++End;
  }
  const StringRef Token = Rest.take_front(End);
  Rest = Rest.drop_front(Token.size());
  return Token;
}

static bool opens(char C) { return C == '[' || C == '{'; }
static bool closes(char C) { return C == ']' || C == '}'; }

static size_t lineOf(StringRef Text, StringRef Token) {
  return 1 + Text.take_front(Token.data() - Text.data()).count('\n');
}

Expected<json::Value> parseJson(StringRef Text) {
  int64_t Depth = 0;
  for (StringRef Rest = Text; !Rest.empty();) {
    const StringRef Token = takeToken(Rest);
    Depth += opens(Token.front()) - closes(Token.front());
    if (Depth > MaxNesting)
      return createStringError("it is nested more than " + Twine(MaxNesting) +
                               " deep (line " + Twine(lineOf(Text, Token)) +
                               ")");
  }
  Expected<json::Value> Parsed =
      json::isUTF8(Text) ? json::parse(Text) : json::parse(json::fixUTF8(Text));
  if (!Parsed)
    return createStringError("it is not JSON: " + toString(Parsed.takeError()));
  return Parsed;
}

Expected<JsonFile> JsonFile::read(StringRef Path) {
  Expected<std::string> Text = readInput(Path);
  return Text ? parse(std::move(*Text)) : Text.takeError();
}

Expected<JsonFile> JsonFile::parse(std::string Text) {
  Expected<json::Value> Value = parseJson(Text);
  if (!Value)
    return Value.takeError();
  return JsonFile{std::move(Text), std::move(*Value)};
}

/// Moves from the start of an array or object to that of the element at `Step`,
/// which is an index or a key. False if there is none.
static bool enter(StringRef &Value, StringRef Step) {
  StringRef Rest = Value;
  const bool IsArray = Rest.consume_front("[");
  if (!IsArray && !Rest.consume_front("{"))
    return false;
  for (size_t Index = 0; !(Rest = Rest.ltrim()).empty(); ++Index) {
    const std::string Name =
        IsArray ? utostr(Index) : takeToken(Rest).trim('"').str();
    if (Name == Step) {
      Value = Rest.ltrim(": \t\r\n");
      return true;
    }
    for (int Depth = 0; !Rest.empty();) {
      const char C = takeToken(Rest).front();
      if ((Depth += opens(C) - closes(C)) < 0)
        return false;
      if (C == ',' && !Depth)
        break;
    }
  }
  return false;
}

Error JsonFile::explain(const json::Path::Root &Failed) const {
  // LLVM gives the path only as text: "missing value at (root).findings[2].id".
  const std::string Message = toString(Failed.getError());
  SmallVector<StringRef> Steps;
  SplitString(StringRef(Message).split(" at ").second, Steps, ".[]");
  StringRef Place = StringRef(Text).ltrim();
  for (size_t I = 1; I < Steps.size(); ++I)
    if (!enter(Place, Steps[I]))
      break;
  return createStringError(Message + " (line " + Twine(lineOf(Text, Place)) +
                           ")");
}

} // namespace torchtidy
