//===- SetupReader.cpp - The extensions that a setup.py declares ----------===//

#include "SetupReader.h"
#include "Declared.h"
#include "PythonSyntax.h"
#include "libtorch-tidy/Support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace torchtidy::driver {

namespace {

using Node = PythonNode;
using Value = PythonValue;

class SetupReader {
public:
  SetupReader(const std::string &Script, Checkout &Files)
      : Library{Files, sys::path::parent_path(Script).str()} {
    Scopes[0]["__file__"] = Value::string(Script);
  }

  std::vector<DeclaredExtension> read(const Node &Module) {
    run(Module);
    // Code that was not followed may call them.
    if (Extensions.empty())
      for (const Node &Statement : Module.Children)
        if (Statement.Is == Node::Def)
          invoke(Statement, {}, {Value::Dict});
    for (DeclaredExtension &E : Extensions) {
      Value &Dirs = E.Arguments["include_dirs"];
      Dirs = applyOperator("+", std::move(Dirs), SharedIncludes);
    }
    return std::move(Extensions);
  }

private:
  enum class Flow { Next, Continue, Break, Return, Raise };
  static constexpr unsigned MaxDepth = 400, MaxCalls = 8;

  /// Pays for making a value, or else gives it up.
  Value charge(Value V) {
    constexpr size_t MaxWeight = 50'000;
    const size_t Weight = V.weight();
    return (Steps -= Weight) > 0 && Weight < MaxWeight ? std::move(V) : Value();
  }

  /// The variable or dictionary's item that `Target` names, if it exists.
  Value *place(const Node &Target) {
    if (Target.Is == Node::Name) {
      for (Value *Scope : {&Scopes.back(), &Scopes.front()})
        if (Scope->find(Target.Text))
          return &(*Scope)[Target.Text];
      return nullptr;
    }
    if (Target.Is != Node::Index)
      return nullptr;
    const std::string Key = evaluate(Target.Children[1]).text();
    Value *Outer = place(Target.Children[0]);
    return Outer && Outer->Is == Value::Dict ? &(*Outer)[Key] : nullptr;
  }

  void bind(const Node &Target, Value V) {
    Steps -= Scopes.back().Items.size() / 16;
    if (Target.Is == Node::Name) {
      Scopes.back()[Target.Text] = std::move(V);
    } else if (Target.Is == Node::List) {
      for (const auto [I, Part] : enumerate(Target.Children))
        bind(Part,
             V.Items.size() == Target.Children.size() ? V.Items[I] : Value());
    } else if (Value *Item = place(Target)) {
      *Item = std::move(V);
    }
  }

  void addItem(const Node &N, std::vector<Value> &To) {
    if (N.Is != Node::Star)
      return To.push_back(evaluate(N));
    const Value All = evaluate(N.Children[0]);
    append_range(To, All.Is == Value::List ? All.Items : std::vector<Value>(1));
  }

  void addEntries(const Value &From, Value &To) {
    for (const Value &Entry : From.Items)
      if (From.Is == Value::Dict && (Steps -= To.Items.size()) > 0)
        To[Entry.Items[0].Text] = Entry.Items[1];
  }

  Value evaluate(const Node &N) {
    const SaveAndRestore Deeper(Depth, Depth + 1);
    return Depth < MaxDepth && Steps > 0 ? charge(compute(N)) : Value();
  }

  Value compute(const Node &N) {
    const ArrayRef<Node> Parts = N.Children;
    Value Result;
    switch (N.Is) {
    case Node::Name:
      if (const Value *Variable = place(N))
        return *Variable;
      return Value::named(N.Text);
    case Node::String:
      return Value::string(N.Text);
    case Node::Format:
      Result.Is = Value::String;
      for (const Node &Part : Parts)
        Result.Text += evaluate(Part).text();
      return Result;
    case Node::List:
      Result.Is = Value::List;
      for (const Node &Part : Parts)
        addItem(Part, Result.Items);
      return Result;
    case Node::Dict:
      Result.Is = Value::Dict;
      for (const Node &Part : Parts)
        if (Value First = evaluate(Part.Children[0]); Part.Is == Node::Star)
          addEntries(First, Result);
        else if ((Steps -= Result.Items.size()) > 0)
          Result[First.text()] = evaluate(Part.Children[1]);
      return Result;
    case Node::Comprehension:
      return comprehend(Parts);
    case Node::Attribute:
      Result = evaluate(Parts[0]);
      if (Result.Is == Value::Symbol)
        return Value::named(Result.Text + "." + N.Text);
      return N.Text == "parent" ? Library.call("dirname", Result) : Value();
    case Node::Index:
      return index(evaluate(Parts[0]), evaluate(Parts[1]).text());
    case Node::Call:
      return call(Parts[0], Parts.drop_front());
    case Node::Not:
      if (const std::optional<bool> Truth = evaluate(Parts[0]).truth())
        return Value::boolean(!*Truth);
      return {};
    case Node::Binary:
      return combine(N);
    case Node::Choice:
      if (const std::optional<bool> Truth = evaluate(Parts[1]).truth())
        return evaluate(Parts[*Truth ? 0 : 2]);
      Result = evaluate(Parts[0]);
      return either(Result, evaluate(Parts[2]));
    default:
      return {};
    }
  }

  Value either(const Value &A, const Value &B) {
    if (!(A == B))
      Steps -= A.weight() * B.weight() / 16;
    return Steps > 0 ? eitherOf(A, B) : Value();
  }

  static Value index(const Value &Object, StringRef Key) {
    if (size_t I = 0; Object.Is == Value::List && to_integer(Key, I) &&
                      I < Object.Items.size())
      return Object.Items[I];
    const Value *Found = Object.find(Key);
    return Found ? *Found : Value();
  }

  Value combine(const Node &N) {
    Value Left = evaluate(N.Children[0]);
    if (N.Text != "and" && N.Text != "or")
      return applyOperator(N.Text, std::move(Left), evaluate(N.Children[1]));
    const bool Deciding = N.Text == "or";
    if (Left.truth() == Deciding)
      return Left;
    Value Right = evaluate(N.Children[1]);
    if (Left.truth())
      return Right;
    return Right.truth() == Deciding && Right.Is == Value::Constant ? Right
                                                                    : Value();
  }

  Value comprehend(ArrayRef<Node> Parts) {
    const Value Sequence = evaluate(Parts[2]);
    if (Sequence.Is != Value::List)
      return {};
    Value Result{Value::List};
    for (const Value &Item : Sequence.Items) {
      bind(Parts[1], Item);
      if (all_of(Parts.drop_front(3), [&](const Node &Condition) {
            return evaluate(Condition).truth().value_or(
                isSourceFile(Item.Text));
          }))
        addItem(Parts[0], Result.Items);
    }
    return Result;
  }

  Value call(const Node &Callee, ArrayRef<Node> Arguments) {
    std::vector<Value> Args;
    Value Keywords{Value::Dict};
    for (const Node &Argument : Arguments)
      if (Argument.Is == Node::Keyword && (Steps -= Keywords.Items.size()) > 0)
        Keywords[Argument.Text] = evaluate(Argument.Children[0]);
      else if (Argument.Is == Node::Star && Argument.Text == "**")
        addEntries(evaluate(Argument.Children[0]), Keywords);
      else
        addItem(Argument, Args);

    Value Function;
    if (Callee.Is != Node::Attribute) {
      Function = evaluate(Callee);
    } else if (const Value Object = evaluate(Callee.Children[0]);
               Object.Is == Value::Symbol) {
      Function = Value::named(Object.Text + "." + Callee.Text);
    } else {
      if (Value *Variable = place(Callee.Children[0]))
        mutate(*Variable, Callee.Text, Args);
      return Library.callMethod(Object, Callee.Text, Args);
    }
    const StringRef Name = Function.Text;
    if (const Node *Definition = Functions.lookup(Name))
      return invoke(*Definition, Args, Keywords);
    if (Name == "dict" && Args.empty())
      return Keywords;
    if (Name == "setup" || Name.ends_with(".setup")) {
      SharedIncludes = Keywords["include_dirs"];
    } else if (Name.ends_with("Extension") || Keywords.find("sources")) {
      if (Args.size() > 1)
        Keywords["sources"] = Args[1];
      if (Keywords.find("sources"))
        Extensions.push_back({std::move(Keywords), IsOptional});
    }
    return Library.call(Name, Args);
  }

  void mutate(Value &Object, StringRef Method, ArrayRef<Value> Args) {
    if (Args.empty())
      return;
    if (Object.Is == Value::Dict && Method == "update")
      addEntries(Args[0], Object);
    else if (Method == "append" || Method == "insert")
      Object = applyOperator("+", Object, {Value::List, "", {Args.back()}});
    else if (Method == "extend")
      Object = applyOperator("+", Object, Args[0]);
    else if (Object.Is == Value::List && Method == "remove")
      erase(Object.Items, Args[0]);
  }

  Value invoke(const Node &Definition, ArrayRef<Value> Args,
               const Value &Keywords) {
    if (Scopes.size() > MaxCalls)
      return {};
    Value Locals{Value::Dict};
    for (const auto [I, Parameter] : enumerate(Definition.Children[0].Children))
      if ((Steps -= I + Keywords.Items.size()) < 0)
        return {};
      else if (Parameter.Is == Node::Star)
        Locals[Parameter.Children[0].Text] =
            Parameter.Text == "**" ? Keywords : Value();
      else if (const Value *Given =
                   I < Args.size() ? &Args[I] : Keywords.find(Parameter.Text))
        Locals[Parameter.Text] = *Given;
      else
        Locals[Parameter.Text] = Parameter.Is == Node::Keyword
                                     ? evaluate(Parameter.Children[0])
                                     : Value();
    const SaveAndRestore Outer(Returned, {});
    Scopes.push_back(std::move(Locals));
    if (run(Definition.Children[1]) == Flow::Next)
      mayReturn(Value::named("None"));
    Scopes.pop_back();
    return Returned.value_or(Value());
  }

  void mayReturn(const Value &V) {
    Returned = Returned ? either(*Returned, V) : V;
  }

  Flow run(const Node &N) {
    const SaveAndRestore Deeper(Depth, Depth + 1);
    if (Depth >= MaxDepth || --Steps < 0)
      return Flow::Next;
    const ArrayRef<Node> Parts = N.Children;
    switch (N.Is) {
    case Node::Block:
      for (const Node &Statement : Parts)
        // What makes the script give up here need not on the user's machine.
        if (const Flow Outcome = run(Statement);
            Outcome != Flow::Next && (Outcome != Flow::Raise || IsInDoubt))
          return Outcome;
      break;
    case Node::Assign:
      assign(Parts[0], N.Text, evaluate(Parts[1]));
      break;
    case Node::Import:
      bind(Parts[0], Value::named(N.Text));
      break;
    case Node::If:
      return branch(Parts);
    case Node::For:
      return loop(Parts[0], evaluate(Parts[1]), Parts[2]);
    case Node::Def:
      Functions[N.Text] = &N;
      break;
    case Node::Return:
      mayReturn(evaluate(Parts[0]));
      return Flow::Return;
    case Node::Raise:
      return Flow::Raise;
    case Node::Leave:
      return N.Text == "break" ? Flow::Break : Flow::Continue;
    default:
      evaluate(N);
    }
    return Flow::Next;
  }

  void assign(const Node &Target, StringRef Operator, Value V) {
    if (Operator != "=")
      V = applyOperator(Operator.drop_back(), evaluate(Target), V);
    bind(Target, std::move(V));
  }

  Flow loop(const Node &Variable, const Value &Sequence, const Node &Body) {
    for (const Value &Item : Sequence.Items) {
      bind(Variable, Sequence.Is == Value::Dict ? Item.Items[0] : Item);
      const Flow Outcome = run(Body);
      if (Outcome == Flow::Return || Outcome == Flow::Raise)
        return Outcome;
      if (Outcome == Flow::Break)
        break;
    }
    return Flow::Next;
  }

  std::vector<Value> copyOfScopes() {
    for (const Value &Scope : Scopes)
      Steps -= Scope.weight() / 4;
    return Scopes;
  }

  /// Looks for extensions in an arm that is not taken.
  void search(const Node &Arm) {
    if (Steps < 0)
      return;
    std::vector<Value> Before = copyOfScopes();
    const SaveAndRestore Optional(IsOptional, true);
    const SaveAndRestore Result(Returned);
    const SaveAndRestore Includes(SharedIncludes);
    run(Arm);
    Scopes = std::move(Before);
  }

  /// `Arms` alternate between conditions and blocks.
  Flow branch(ArrayRef<Node> Arms) {
    const SaveAndRestore Deeper(Depth, Depth + 1);
    if (Arms.empty() || Depth >= MaxDepth || Steps < 0)
      return Flow::Next;
    const ArrayRef<Node> Rest = Arms.drop_front(2);
    if (const std::optional<bool> Taken = evaluate(Arms[0]).truth()) {
      if (!*Taken) {
        search(Arms[1]);
        return branch(Rest);
      }
      for (size_t I = 1; I < Rest.size(); I += 2)
        search(Rest[I]);
      return run(Arms[1]);
    }
    const SaveAndRestore Doubtful(IsInDoubt, true);
    std::vector<Value> Other = copyOfScopes();
    const Flow First = run(Arms[1]);
    std::swap(Scopes, Other);
    const Flow Second = branch(Rest);
    if (First == Flow::Raise || First == Flow::Return)
      return Second == Flow::Raise ? First : Second;
    if (Second == Flow::Raise || Second == Flow::Return) {
      Scopes = std::move(Other);
      return First;
    }
    for (auto [Scope, Alternative] : zip(Scopes, Other))
      for (const Value &Variable : Alternative.Items) {
        const StringRef Name = Variable.Items[0].Text;
        if ((Steps -= Scope.Items.size() / 16) < 0)
          break;
        // A name that only one arm binds is used only if that arm ran.
        const Value *Mine = Scope.find(Name);
        Scope[Name] =
            Mine ? either(Variable.Items[1], *Mine) : Variable.Items[1];
      }
    return First == Second ? First : Flow::Next;
  }

  PythonLibrary Library;
  /// Dictionaries: the module's, and one for each call.
  std::vector<Value> Scopes{Value{Value::Dict}};
  StringMap<const Node *> Functions;
  std::optional<Value> Returned;
  std::vector<DeclaredExtension> Extensions;
  /// Those given to `setup`, which are for every extension.
  Value SharedIncludes;
  bool IsOptional = false, IsInDoubt = false;
  unsigned Depth = 0;
  int64_t Steps = 10'000'000;
};

} // namespace

std::vector<DeclaredExtension> readExtensions(const std::string &Script,
                                              Checkout &Files) {
  return SetupReader(Script, Files).read(parsePython(readBuildFile(Script)));
}

} // namespace torchtidy::driver
