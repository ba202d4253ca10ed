//===- Protocol.cpp - Places in files, as editors name them ---------------===//

#include "Protocol.h"
#include "libtorch-tidy/Support/Paths.h"
#include "libtorch-tidy/Support/Text.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace torchtidy::editor {

const json::Value &at(const json::Value &Root,
                      std::initializer_list<StringRef> Keys) {
  static const json::Value Nothing = nullptr;
  const json::Value *V = &Root;
  for (const StringRef Key : Keys)
    if (!V->getAsObject() || !(V = V->getAsObject()->get(Key)))
      return Nothing;
  return *V;
}

StringRef stringOf(const json::Value &V) {
  return V.getAsString().value_or("");
}

const json::Array &arrayOf(const json::Value &V) {
  static const json::Array Nothing;
  return V.getAsArray() ? *V.getAsArray() : Nothing;
}

std::string pathOf(StringRef Uri) {
  if (!Uri.consume_front("file:") ||
      (Uri.consume_front("//") && !Uri.starts_with("/")))
    return "";
  std::string Path;
  for (; !Uri.empty(); Uri = Uri.drop_front())
    if (uint8_t Byte = 0; Uri[0] == '%' && Uri.size() > 2 &&
                          tryGetHexFromNibbles(Uri[1], Uri[2], Byte)) {
      Path += static_cast<char>(Byte);
      Uri = Uri.drop_front(2);
    } else {
      Path += Uri[0];
    }
  return absolutePath(Path);
}

std::string uriOf(StringRef Path) { return "file://" + percentEncoded(Path); }

Point Point::from(const json::Value &Position) {
  return {at(Position, {"line"}).getAsInteger().value_or(0),
          at(Position, {"character"}).getAsInteger().value_or(0)};
}

Range Range::from(const json::Value &V) {
  return {Point::from(at(V, {"start"})), Point::from(at(V, {"end"}))};
}

json::Value toJSON(Point P) {
  return json::Object{{"line", P.Line}, {"character", P.Column}};
}

json::Value toJSON(Range R) {
  return json::Object{{"start", R.Start}, {"end", R.End}};
}

Lines::Lines(StringRef Text, Encoding Counts)
    : Text(Text), Counts(Counts),
      Starts{Text.size() - withoutByteOrderMark(Text).size()} {
  for (size_t I = 0; I < Text.size(); ++I)
    if (Text[I] == '\n' ||
        (Text[I] == '\r' && !Text.drop_front(I + 1).starts_with("\n")))
      Starts.push_back(I + 1);
}

int64_t Lines::width(unsigned char Byte) const {
  if (Counts == Encoding::Utf8)
    return 1;
  if ((Byte & 0xC0) == 0x80)
    return 0;
  return Byte >= 0xF0 && Counts == Encoding::Utf16 ? 2 : 1;
}

size_t Lines::offset(Point P) const {
  if (P.Line < 0 || static_cast<size_t>(P.Line) >= Starts.size())
    return Text.size();
  size_t At = Starts[P.Line];
  while (At < Text.size() && Text[At] != '\n' && Text[At] != '\r' &&
         (P.Column -= width(Text[At])) >= 0)
    ++At;
  return At;
}

Point Lines::point(size_t Offset) const {
  Offset = std::clamp(Offset, Starts[0], Text.size());
  Point P{upper_bound(Starts, Offset) - Starts.begin() - 1};
  for (const char Byte : Text.slice(Starts[P.Line], Offset))
    P.Column += width(Byte);
  return P;
}

} // namespace torchtidy::editor
