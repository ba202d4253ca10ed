//===- Text.cpp - The IR's text form --------------------------------------===//

#include "libtorch-tidy/IR/Text.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace torchtidy::ir {
namespace {

constexpr StringLiteral OpNames[] = {
#define OP(Enumerator, Spelling) Spelling,
#include "libtorch-tidy/IR/Ops.def"
};

class Printer {
public:
  explicit Printer(raw_ostream &OS) : OS(OS) {}

  void print(const Node &N, unsigned Depth) {
    OS.indent(Depth) << OpNames[static_cast<size_t>(N.Code)];
    string("label", N.Label);
    string("name", N.Name);
    string("text", N.Text);
    if (N.Number)
      OS << " number=" << N.Number;
    if (N.Type != Kind::Other)
      OS << " type=" << kindName(N.Type);
    if (N.On != Kind::Other)
      OS << " on=" << kindName(N.On);
    if (N.Element != DType::Unknown)
      OS << " element=" << dtypeConstant(N.Element).drop_front();
    if (N.Flags)
      OS << " flags=0x" << utohexstr(N.Flags);
    span(N.Where);
    OS << '\n';
    for (const Node *Child : N.Children)
      print(*Child, Depth + 1);
  }

private:
  void string(StringRef Key, StringRef Value) {
    if (Value.empty())
      return;
    OS << ' ' << Key << "=\"";
    printEscapedString(Value, OS);
    OS << '"';
  }

  /// A span is in the file that was named last.
  void span(const Span &S) {
    if (!S.Line)
      return;
    if (S.File != File)
      string("file", File = S.File);
    OS << " at=" << S.Line << ',' << S.Column << ',' << S.LastLine << ','
       << S.Begin << ',' << S.End;
  }

  raw_ostream &OS;
  StringRef File;
};

class Parser {
public:
  explicit Parser(Unit &U) : U(U) {}

  Node *line(StringRef Line) {
    const StringRef Word = Line.take_until(isSpace);
    const auto *Found = find(OpNames, Word);
    if (Found == std::end(OpNames))
      return nullptr;
    Node *N = U.make(static_cast<Op>(Found - OpNames));
    for (Rest = Line.drop_front(Word.size()); Rest.consume_front(" ");) {
      StringRef Key;
      std::tie(Key, Rest) = Rest.split('=');
      if (!attribute(*N, Key))
        return nullptr;
    }
    return Rest.empty() ? N : nullptr;
  }

private:
  bool attribute(Node &N, StringRef Key) {
    if (StringRef *Out = StringSwitch<StringRef *>(Key)
                             .Case("label", &N.Label)
                             .Case("name", &N.Name)
                             .Case("text", &N.Text)
                             .Case("file", &File)
                             .Default(nullptr))
      return string(*Out);
    if (Key == "at")
      return span(N.Where);
    if (Key == "number")
      return !Rest.consumeInteger(10, N.Number);
    if (Key == "flags")
      return !Rest.consumeInteger(0, N.Flags);
    const StringRef Word = Rest.take_until(isSpace);
    Rest = Rest.drop_front(Word.size());
    if (Key == "element")
      return (N.Element = dtypeFromEnumerator(Word)) != DType::Unknown;
    const std::optional<Kind> K = kindFromName(Word);
    if (!K || (Key != "type" && Key != "on"))
      return false;
    (Key == "type" ? N.Type : N.On) = *K;
    return true;
  }

  bool string(StringRef &Out) {
    if (!Rest.consume_front("\""))
      return false;
    SmallString<128> Text;
    while (!Rest.consume_front("\"")) {
      if (Rest.empty())
        return false;
      uint8_t Byte = Rest.front();
      Rest = Rest.drop_front();
      if (Byte == '\\' && !Rest.consume_front("\\")) {
        if (Rest.size() < 2 || !tryGetHexFromNibbles(Rest[0], Rest[1], Byte))
          return false;
        Rest = Rest.drop_front(2);
      }
      Text.push_back(static_cast<char>(Byte));
    }
    Out = U.save(Text);
    return true;
  }

  bool span(Span &S) {
    S.File = File;
    for (unsigned *Part : {&S.Line, &S.Column, &S.LastLine, &S.Begin})
      if (Rest.consumeInteger(10, *Part) || !Rest.consume_front(","))
        return false;
    return !Rest.consumeInteger(10, S.End);
  }

  Unit &U;
  StringRef Rest;
  StringRef File;
};

} // namespace

void print(const Node &Root, raw_ostream &OS) { Printer(OS).print(Root, 0); }

Expected<std::unique_ptr<Unit>> parse(StringRef Text) {
  auto U = std::make_unique<Unit>();
  Parser P(*U);
  // The open nodes, outermost first, each with the children read so far.
  std::vector<std::pair<Node *, SmallVector<Node *>>> Open;
  const auto CloseTo = [&](size_t Depth) {
    for (; Open.size() > Depth; Open.pop_back())
      U->setChildren(*Open.back().first, Open.back().second);
  };
  for (unsigned Number = 1; !Text.empty(); ++Number) {
    StringRef Line;
    std::tie(Line, Text) = Text.split('\n');
    const size_t Depth = Line.size() - Line.ltrim(' ').size();
    Node *N = P.line(Line.drop_front(Depth));
    if (!N || Depth > Open.size() || (Depth == 0 && U->Root))
      return createStringError("line " + Twine(Number) + " is not valid IR");
    CloseTo(Depth);
    if (Depth == 0)
      U->Root = N;
    else
      Open.back().second.push_back(N);
    Open.emplace_back(N, SmallVector<Node *>());
  }
  CloseTo(0);
  if (!U->Root)
    return createStringError("the IR is empty");
  return U;
}

} // namespace torchtidy::ir
