//===- PythonSyntax.cpp - The part of Python that a setup.py needs --------===//

#include "PythonSyntax.h"
#include "PythonTokens.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace torchtidy::driver {

namespace {

using Node = PythonNode;

/// Of a tree, so that what walks it cannot run out of stack.
constexpr unsigned MaxDepth = 200;

template <class... Nodes>
Node make(Node::Kind Is, StringRef Text, Nodes... Children) {
  Node N{Is, Text.str()};
  (N.Children.push_back(std::move(Children)), ...);
  return N;
}

/// Reads the expressions of one line.
class LineParser {
public:
  LineParser(ArrayRef<PythonToken> Tokens, unsigned Depth)
      : Rest(Tokens), Depth(Depth) {}

  bool atEnd() const { return Rest.empty(); }
  StringRef peek() const {
    return atEnd() || atString() ? "" : StringRef(Rest[0].Text);
  }
  std::string take() {
    const StringRef Text = peek();
    Rest = Rest.drop_front(!atEnd());
    return Text.str();
  }
  bool accept(StringRef Text) { return peek() == Text && (take(), true); }

  /// With commas, a tuple. `Level` 4 leaves an `in` unread.
  Node tuple(unsigned Level = 0) {
    Node First = Level ? binary(Level) : expression();
    if (peek() != ",")
      return First;
    Node All = make(Node::List, "", std::move(First));
    while (accept(",") && !atEnd() &&
           !is_contained({"=", "in", ":", "]"}, peek()))
      All.Children.push_back(Level ? binary(Level) : expression());
    return All;
  }

  Node expression() {
    const SaveAndRestore Deeper(Depth, Depth + 1);
    if (Depth > MaxDepth)
      return fail();
    if (accept("lambda")) {
      while (!atEnd() && take() != ":")
        ;
      expression();
      return {};
    }
    if (peek() == "*" || peek() == "**") {
      const std::string Stars = take();
      return make(Node::Star, Stars, expression());
    }
    Node Value = binary(0);
    if (!accept("if"))
      return Value;
    Node Condition = binary(0);
    return accept("else") ? make(Node::Choice, "", std::move(Value),
                                 std::move(Condition), expression())
                          : fail();
  }

  /// What lies between brackets: a list of items, or a comprehension.
  Node items(StringRef Close, bool AreParameters = false) {
    Node All{Node::List};
    while (!accept(Close)) {
      Node Item = expression();
      if (accept(":")) {
        Node Second = expression();
        if (!AreParameters)
          Item = make(Node::List, ":", std::move(Item), std::move(Second));
      }
      if (accept("="))
        Item = make(Node::Keyword, Item.Text, expression());
      if (peek() == "for")
        return comprehension(std::move(Item), Close);
      All.Children.push_back(std::move(Item));
      if (accept(","))
        All.Text = ",";
      else if (peek() != Close)
        return fail();
    }
    return All;
  }

  bool Failed = false;

private:
  bool atString() const {
    return !atEnd() && Rest[0].Is >= PythonToken::String;
  }
  Node fail() {
    Failed = true;
    Rest = {};
    return {};
  }

  Node comprehension(Node Item, StringRef Close) {
    const SaveAndRestore Deeper(Depth, Depth + 1);
    accept("for");
    Node All = make(Node::Comprehension, "", std::move(Item), tuple(4));
    if (!accept("in") || Depth > MaxDepth)
      return fail();
    do
      All.Children.push_back(binary(0));
    while (accept("if"));
    if (peek() == "for") {
      // The inner loop's items are unpacked into the outer's.
      All.Children[0] = make(Node::Star, "*",
                             comprehension(std::move(All.Children[0]), Close));
      return All;
    }
    return accept(Close) ? std::move(All) : fail();
  }

  bool atOperator(unsigned Level) const {
    static const std::vector<StringRef> Operators[] = {
        {"or"},
        {"and"},
        {},
        {"==", "!=", "<", ">", "<=", ">=", "in", "is", "not"},
        {"+", "-", "|", "&", "^", "<<", ">>"},
        {"*", "/", "//", "%", "**"}};
    return is_contained(Operators[Level], peek());
  }

  Node binary(unsigned Level) {
    if (Level == 6)
      return postfix();
    const SaveAndRestore Outer(Depth);
    if (Level == 2 && accept("not"))
      return ++Depth > MaxDepth ? fail() : make(Node::Not, "", binary(Level));
    Node Left = binary(Level + 1);
    while (atOperator(Level)) {
      if (++Depth > MaxDepth)
        return fail();
      std::string Operator = take();
      const bool Negated = Operator == "not" || Operator == "!=" ||
                           (Operator == "is" && accept("not"));
      if (Operator == "not")
        Operator = take();
      else if (Operator == "is" || Operator == "!=")
        Operator = "==";
      Left = make(Node::Binary, Operator, std::move(Left), binary(Level + 1));
      if (Negated)
        Left = make(Node::Not, "", std::move(Left));
    }
    return Left;
  }

  Node postfix() {
    const SaveAndRestore Outer(Depth);
    const bool Signed = accept("-") || accept("~");
    Node Value = atom();
    while (is_contained({".", "(", "["}, peek())) {
      if (++Depth > MaxDepth)
        return fail();
      if (accept(".")) {
        Value = make(Node::Attribute, take(), std::move(Value));
      } else if (accept("(")) {
        Node Arguments = items(")");
        Value = make(Node::Call, "", std::move(Value));
        if (Arguments.Is == Node::List)
          llvm::move(Arguments.Children, std::back_inserter(Value.Children));
        else
          Value.Children.push_back(std::move(Arguments));
      } else {
        Value = make(Node::Index, "", std::move(Value), subscript());
      }
    }
    return Signed ? Node() : std::move(Value);
  }

  /// A slice is unknown.
  Node subscript() {
    accept("[");
    Node Index = peek() == ":" ? Node() : tuple();
    while (accept(":")) {
      Index = {};
      if (peek() != "]" && peek() != ":")
        expression();
    }
    return accept("]") ? std::move(Index) : fail();
  }

  Node atom() {
    if (atString())
      return strings();
    if (!atEnd() && Rest[0].Is == PythonToken::Word)
      return {Node::Name, take()};
    if (accept("["))
      return items("]");
    if (accept("(")) {
      Node Inner = items(")");
      return Inner.Is == Node::List && Inner.Text.empty() &&
                     Inner.Children.size() == 1
                 ? std::move(Inner.Children[0])
                 : std::move(Inner);
    }
    if (!accept("{"))
      return fail();
    Node Inner = items("}");
    if (Inner.Is != Node::List)
      return {};
    if (all_of(Inner.Children, [](const Node &Item) {
          return Item.Is == Node::Star ||
                 (Item.Is == Node::List && Item.Text == ":");
        }))
      Inner.Is = Node::Dict;
    return Inner;
  }

  /// Adjacent ones are joined.
  Node strings() {
    Node All{Node::Format};
    for (; atString(); Rest = Rest.drop_front())
      for (StringRef Text = Rest[0].Text; !Text.empty();) {
        const size_t Open =
            Rest[0].Is == PythonToken::String ? Text.size() : Text.find('{');
        All.Children.push_back({Node::String, Text.take_front(Open).str()});
        const auto [Field, After] = Text.substr(Open).substr(1).split('}');
        Text = After;
        for (const PythonLine &Line : tokenizePython(Field)) {
          LineParser Inner(Line.Tokens, Depth + 1);
          Node Value = Inner.expression();
          All.Children.push_back(
              Inner.atEnd() && !Inner.Failed ? std::move(Value) : Node());
        }
      }
    return All;
  }

  ArrayRef<PythonToken> Rest;
  unsigned Depth;
};

/// `import a.b as c, d` and `from a import (b as c, d)`.
Node imports(LineParser &P, bool HasModule) {
  const auto Dotted = [&] {
    std::string Name = P.take();
    while (P.accept("."))
      Name += "." + P.take();
    return Name;
  };
  std::string Module;
  if (HasModule) {
    Module = Dotted() + ".";
    P.accept("import");
    P.accept("(");
  }
  Node All{Node::Block};
  do {
    const std::string Name = Dotted();
    All.Children.push_back(
        make(Node::Import, Module + Name,
             Node{Node::Name, P.accept("as") ? P.take() : Name}));
  } while (P.accept(","));
  return All;
}

Node simpleStatement(LineParser &P) {
  if (P.peek() == "import" || P.peek() == "from")
    return imports(P, P.take() == "from");
  if (P.accept("return"))
    return make(Node::Return, "",
                P.atEnd() ? Node{Node::Name, "None"} : P.tuple());
  if (P.peek() == "break" || P.peek() == "continue")
    return {Node::Leave, P.take()};
  if (P.accept("raise"))
    return {Node::Raise};
  Node Target = P.tuple();
  if (P.accept(":"))
    P.expression();
  if (!P.peek().ends_with("="))
    return Target;
  const std::string Operator = P.take();
  Node Value = P.tuple();
  if (P.Failed || P.peek() == "=")
    Value = {};
  return make(Node::Assign, Operator, std::move(Target), std::move(Value));
}

Node block(ArrayRef<PythonLine> Lines, unsigned Depth);

/// What follows a header's colon: the rest of its line, or else `Body`.
Node suite(LineParser &P, ArrayRef<PythonLine> Body, unsigned Depth) {
  while (!P.atEnd() && P.take() != ":")
    ;
  Node All = block(Body, Depth + 1);
  while (!P.atEnd()) {
    All.Children.push_back(simpleStatement(P));
    if (!P.accept(";"))
      break;
  }
  return All;
}

Node block(ArrayRef<PythonLine> Lines, unsigned Depth) {
  Node All{Node::Block};
  std::vector<Node> &Done = All.Children;
  while (!Lines.empty() && Depth < MaxDepth) {
    const ArrayRef<PythonLine> Body = Lines.drop_front().take_while(
        [&](const PythonLine &Line) { return Line.Indent > Lines[0].Indent; });
    LineParser P(Lines[0].Tokens, Depth);
    Lines = Lines.drop_front(Body.size() + 1);
    const auto AddArm = [&](Node Condition) {
      Done.back().Children.push_back(std::move(Condition));
      Done.back().Children.push_back(suite(P, Body, Depth));
    };
    const bool FollowsIf = !Done.empty() && Done.back().Is == Node::If;
    if (P.accept("if")) {
      Done.push_back({Node::If});
      AddArm(P.expression());
    } else if (FollowsIf && (P.peek() == "elif" || P.peek() == "else")) {
      AddArm(P.take() == "elif" ? P.expression() : Node{Node::Name, "True"});
    } else if (P.accept("for")) {
      Done.push_back(make(Node::For, "", P.tuple(4)));
      P.accept("in");
      AddArm(P.tuple());
    } else if (P.accept("def")) {
      Done.push_back({Node::Def, P.take()});
      P.accept("(");
      AddArm(P.items(")", /*AreParameters=*/true));
    } else if (is_contained({"try", "else", "finally", "with"}, P.peek())) {
      Done.push_back(suite(P, Body, Depth));
    } else if (P.peek() == "while" || P.peek() == "except") {
      // An arm that may or may not run, and that no `else` continues.
      Done.push_back({Node::If});
      AddArm(P.peek() == "while" ? Node() : Node{Node::Name, "False"});
      Done.emplace_back();
    } else {
      do
        Done.push_back(simpleStatement(P));
      while (P.accept(";"));
    }
  }
  return All;
}

} // namespace

PythonNode parsePython(StringRef Text) {
  return block(tokenizePython(Text), 0);
}

} // namespace torchtidy::driver
