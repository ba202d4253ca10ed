//===- CMakeConditions.cpp - Conditions and generator expressions ---------===//

#include "CMakeConditions.h"
#include "Declared.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/VersionTuple.h"

using namespace llvm;

namespace torchtidy::driver {

static constexpr unsigned MaxNesting = 32;

Truth truthOf(StringRef Value) {
  return isDecided(Value) ? Truth(!isFalseConstant(Value)) : std::nullopt;
}

Truth matchesRegex(StringRef Text, StringRef Pattern) {
  // CMake has no counts or back-references, which could take very long.
  bool Plain = Pattern.size() < 1024 && !Pattern.contains('{');
  for (const StringRef Escaped : drop_begin(split(Pattern, '\\')))
    Plain &= Escaped.empty() || !isDigit(Escaped[0]);
  if (!Plain || !isDecided(Text) || !isDecided(Pattern))
    return std::nullopt;
  const Regex Compiled(Pattern);
  return Compiled.isValid() ? Truth(Compiled.match(Text)) : std::nullopt;
}

static Truth negation(Truth A) { return A ? Truth(!*A) : A; }

static Truth both(Truth A, Truth B) {
  if (A == false || B == false)
    return false;
  return A && B ? Truth(true) : std::nullopt;
}

static Truth either(Truth A, Truth B) {
  return negation(both(negation(A), negation(B)));
}

static Truth compare(StringRef Left, StringRef Operator, StringRef Right) {
  if (!isDecided(Left) || !isDecided(Right))
    return std::nullopt;
  if (Operator == "MATCHES")
    return matchesRegex(Left, Right);
  if (Operator == "IN_LIST")
    return is_contained(splitList(Right), Left);
  int Order = Left.compare(Right);
  if (!Operator.consume_front("STR")) {
    Operator.consume_front("VERSION_");
    VersionTuple A, B;
    if (A.tryParse(Left) || B.tryParse(Right))
      return std::nullopt;
    Order = int{A > B} - int{A < B};
  }
  return Operator.contains(Order < 0 ? "LESS" : Order ? "GREATER" : "EQUAL");
}

namespace {

class Condition {
public:
  Condition(ArrayRef<StringRef> Arguments, CMakeLookup Lookup,
            function_ref<Truth(StringRef, StringRef)> Test)
      : Lookup(Lookup), Test(Test) {
    for (const StringRef Argument : Arguments)
      if (std::string Value = expandArgument(Argument, Lookup);
          isQuoted(Argument))
        Words.push_back({std::move(Value), true});
      else
        for (std::string &Element : splitList(Value))
          Words.push_back({std::move(Element), false});
  }

  Truth whole() {
    const Truth Result = chain(0);
    return Next == Words.size() ? Result : std::nullopt;
  }

private:
  struct Word {
    std::string Text;
    bool Quoted = false;
  };

  StringRef keyword() const {
    return Next < Words.size() && !Words[Next].Quoted
               ? StringRef(Words[Next].Text)
               : "";
  }
  bool accept(StringRef Keyword) { return keyword() == Keyword && ++Next; }
  Word take() { return Next < Words.size() ? Words[Next++] : Word(); }
  std::string valueOf(const Word &W) const {
    return W.Quoted ? W.Text : Lookup(W.Text).value_or(W.Text);
  }

  /// AND and OR have the same precedence.
  Truth chain(unsigned Depth) {
    Truth Result = term(Depth);
    while (keyword() == "AND" || keyword() == "OR") {
      const auto Combine = take().Text == "AND" ? both : either;
      Result = Combine(Result, term(Depth));
    }
    return Result;
  }

  Truth term(unsigned Depth) {
    if (Depth > MaxNesting)
      return std::nullopt;
    if (accept("NOT"))
      return negation(term(Depth + 1));
    if (accept("(")) {
      const Truth Inner = chain(Depth + 1);
      return accept(")") ? Inner : std::nullopt;
    }
    if (is_contained({"DEFINED", "EXISTS", "TARGET", "COMMAND", "POLICY",
                      "IS_DIRECTORY", "IS_ABSOLUTE"},
                     keyword())) {
      const Word Kind = take(), Operand = take();
      return isDecided(Operand.Text) ? Test(Kind.Text, Operand.Text)
                                     : std::nullopt;
    }
    const Word Left = take();
    if (const StringRef K = keyword();
        K == "MATCHES" || K == "IN_LIST" || K.ends_with("EQUAL") ||
        K.ends_with("LESS") || K.ends_with("GREATER")) {
      const Word Operator = take(), Right = take();
      return compare(valueOf(Left), Operator.Text,
                     Operator.Text == "MATCHES" ? Right.Text : valueOf(Right));
    }
    if (truthOf(Left.Text) != true)
      return truthOf(Left.Text);
    if (isDigit(Left.Text[0]) ||
        is_contained({"ON", "YES", "TRUE", "Y"}, StringRef(Left.Text).upper()))
      return true;
    return Left.Quoted ? false : truthOf(Lookup(Left.Text).value_or(""));
  }

  CMakeLookup Lookup;
  function_ref<Truth(StringRef, StringRef)> Test;
  std::vector<Word> Words;
  size_t Next = 0;
};

struct Generators {
  /// Reads up to one of the characters in `Stops`, or to the end.
  std::string text(StringRef Stops, unsigned Depth) {
    std::string Result;
    while (!Rest.empty() && !Stops.contains(Rest.front())) {
      if (Depth > MaxNesting || !Rest.consume_front("$<")) {
        Result += Rest.front();
        Rest = Rest.drop_front();
        continue;
      }
      const std::string Name = text(":>", Depth + 1);
      std::vector<std::string> Operands;
      while (Rest.consume_front(Operands.empty() ? ":" : ","))
        Operands.push_back(text(",>", Depth + 1));
      Result +=
          Rest.consume_front(">") ? apply(Name, Operands) : Undecided.str();
    }
    return Result;
  }

  std::string apply(StringRef Name, ArrayRef<std::string> Operands) const {
    if (is_contained({"1", "BUILD_INTERFACE", "BUILD_LOCAL_INTERFACE"}, Name))
      return join(Operands, ",");
    if (is_contained({"0", "INSTALL_INTERFACE", "LINK_ONLY"}, Name))
      return "";
    if (Name == "IF" && Operands.size() == 3 && isDecided(Operands[0]))
      return Operands[Operands[0] == "1" ? 1 : 2];
    const Truth Result = Operands.empty() ? std::nullopt : test(Name, Operands);
    return Result ? std::to_string(int{*Result}) : Undecided.str();
  }

  Truth test(StringRef Name, ArrayRef<std::string> Operands) const {
    const auto Has = [&](StringRef Wanted) {
      return any_of(Operands, [&](StringRef Operand) {
        return Operand.equals_insensitive(Wanted);
      });
    };
    if (Name == "AND" || Name == "OR") {
      Truth Result = Name == "AND";
      for (const std::string &Operand : Operands)
        Result = (Name == "AND" ? both : either)(Result, truthOf(Operand));
      return Result;
    }
    if (Name == "BOOL")
      return truthOf(Operands[0]);
    if (Name == "NOT")
      return negation(truthOf(Operands[0]));
    if (Name.ends_with("EQUAL") && Operands.size() == 2)
      return compare(Operands[0], Name, Operands[1]);
    if (Name == "CONFIG")
      return Has(Config);
    if (Name == "PLATFORM_ID")
      return Has("Linux");
    if (Name == "COMPILE_LANGUAGE")
      return Has(Language);
    if (Name == "CXX_COMPILER_ID")
      return Has("GNU");
    if (Name == "COMPILE_LANG_AND_ID")
      return Has(Language) && Has(Language == "CUDA" ? "NVIDIA" : "GNU");
    return std::nullopt;
  }

  StringRef Rest, Language, Config;
};

} // namespace

Truth evaluateCondition(ArrayRef<StringRef> Arguments, CMakeLookup Lookup,
                        function_ref<Truth(StringRef, StringRef)> Test) {
  return Condition(Arguments, Lookup, Test).whole();
}

std::string evaluateGenerators(StringRef Text, StringRef Language,
                               StringRef Config) {
  return Generators{Text, Language, Config}.text("", 0);
}

} // namespace torchtidy::driver
