//===- PythonValue.cpp - What is known of a value in a setup.py -----------===//

#include "PythonValue.h"
#include "Declared.h"
#include "libtorch-tidy/Project/Tree.h"
#include "libtorch-tidy/Support/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace torchtidy::driver {

using Value = PythonValue;

Value Value::boolean(std::optional<bool> Truth) {
  return Truth ? Value{Constant, *Truth ? "True" : "False"} : Value();
}

/// Whether `Name` is `Tail`, perhaps after its modules.
static bool isCalled(StringRef Name, StringRef Tail) {
  return Name.consume_back(Tail) && (Name.empty() || Name.ends_with("."));
}

Value Value::named(StringRef Name) {
  if (Name.empty())
    return {};
  if (isDigit(Name[0]) || is_contained({"None", "True", "False"}, Name))
    return {Constant, Name.str()};
  if (isCalled(Name, "CUDA_HOME") || Name == "torch.version.cuda")
    return string("cuda" + Undecided);
  if (isCalled(Name, "ROCM_HOME") || Name == "torch.version.hip")
    return {Constant, "None"};
  if (isCalled(Name, "IS_WINDOWS") || isCalled(Name, "IS_HIP_EXTENSION"))
    return boolean(false);
  if (Name == "os.environ" || Name == "sys.argv")
    return {Name == "sys.argv" ? List : Dict};
  for (const auto &[Known, Text] :
       {std::pair("os.name", "posix"), std::pair("sys.platform", "linux"),
        std::pair("os.path.curdir", "."), std::pair("os.curdir", "."),
        std::pair("os.sep", "/"), std::pair("__name__", "__main__")})
    if (Name == Known)
      return string(Text);
  return {Symbol, Name.str()};
}

std::optional<bool> Value::truth() const {
  if (Is == Constant)
    return !is_contained({"None", "False", "0"}, Text);
  if (Is == List || Is == Dict)
    return !Items.empty();
  if (Is == String && Text != Undecided)
    return !Text.empty();
  return std::nullopt;
}

std::string Value::text() const {
  return Is == String || Is == Constant ? Text : Undecided.str();
}

size_t Value::weight() const {
  size_t Sum = 1 + Text.size() / 16;
  for (const Value &Item : Items)
    Sum += Item.weight();
  return Sum;
}

const Value *Value::find(StringRef Key) const {
  for (const Value &Item : Items)
    if (Is == Dict && Item.Items[0].Text == Key)
      return &Item.Items[1];
  return nullptr;
}

Value &Value::operator[](StringRef Key) {
  for (Value &Item : Items)
    if (Item.Items[0].Text == Key)
      return Item.Items[1];
  return Items.emplace_back(Value{List, "", {string(Key), {}}}).Items[1];
}

Value eitherOf(const Value &A, const Value &B) {
  if (A == B || (A.Is == Value::Symbol && B.Is == Value::Symbol &&
                 StringRef(A.Text).ends_with("Extension")))
    return A;
  constexpr size_t MaxPairs = 1 << 20;
  if (A.Is != B.Is || (A.Is != Value::List && A.Is != Value::Dict) ||
      A.Items.size() * B.Items.size() > MaxPairs)
    return {};
  Value Both{A.Is};
  for (const Value &Item : A.Items)
    if (A.Is == Value::List) {
      if (isSourceFile(Item.Text) || is_contained(B.Items, Item))
        Both.Items.push_back(Item);
    } else if (const Value *Other = B.find(Item.Items[0].Text)) {
      Both[Item.Items[0].Text] = eitherOf(Item.Items[1], *Other);
    }
  for (const Value &Item : B.Items)
    if (isSourceFile(Item.Text) && !is_contained(A.Items, Item))
      Both.Items.push_back(Item);
  // It may have items, so its truth is not known.
  if (Both.Is == Value::List && Both.Items.empty())
    Both.Items.emplace_back();
  return Both;
}

static std::string joinPaths(StringRef Dir, ArrayRef<Value> Parts) {
  std::string Path = Dir.str();
  for (const Value &Part : Parts)
    Path = Path.empty() || sys::path::is_absolute(Part.text())
               ? Part.text()
               : StringRef(Path).rtrim('/').str() + "/" + Part.text();
  return Path;
}

/// Puts `Args`, in order, in the place of each of the `Fields`.
static Value format(StringRef Text, ArrayRef<StringRef> Fields,
                    ArrayRef<Value> Args) {
  std::string Result;
  while (!Text.empty())
    if (!Args.empty() &&
        any_of(Fields, [&](StringRef F) { return Text.consume_front(F); })) {
      Result += Args[0].text();
      Args = Args.drop_front();
    } else {
      Result += Text[0] == Fields[0][0] ? Undecided[0] : Text[0];
      Text = Text.drop_front();
    }
  return Value::string(Result);
}

static std::optional<bool> equal(const Value &A, const Value &B) {
  const auto IsPlain = [](const Value &V) { return isDecided(V.text()); };
  if (IsPlain(A) && IsPlain(B))
    return A == B;
  // Whatever a string or a list has in it, it is not None.
  if (A.truth() && B.truth() && A.Is != B.Is)
    return false;
  return std::nullopt;
}

static std::optional<bool> contains(const Value &All, const Value &Item) {
  if (!isDecided(Item.text()))
    return std::nullopt;
  if (All.Is == Value::Dict)
    return All.find(Item.Text) != nullptr;
  if (All.Is == Value::String && isDecided(All.Text))
    return StringRef(All.Text).contains(Item.Text);
  if (is_contained(All.Items, Item))
    return true;
  if (All.Is == Value::List &&
      all_of(All.Items, [](const Value &V) { return isDecided(V.text()); }))
    return false;
  return std::nullopt;
}

Value applyOperator(StringRef Operator, Value Left, const Value &Right) {
  if (Operator == "==" || Operator == "in")
    return Value::boolean(Operator == "in" ? contains(Right, Left)
                                           : equal(Left, Right));
  if (Operator == "+" && (Left.Is == Value::List || Right.Is == Value::List)) {
    Value Sum{Value::List};
    for (const Value *Part : {&std::as_const(Left), &Right})
      append_range(Sum.Items, Part->Is == Value::List ? Part->Items
                                                      : std::vector<Value>(1));
    return Sum;
  }
  if (Left.Is != Value::String && Right.Is != Value::String)
    return {};
  if (Operator == "+")
    return Value::string(Left.text() + Right.text());
  if (Operator == "/")
    return Value::string(joinPaths(Left.text(), Right));
  if (Operator == "%")
    return format(Left.text(), {"%s", "%d"},
                  Right.Is == Value::List ? ArrayRef(Right.Items) : Right);
  return {};
}

Value PythonLibrary::glob(StringRef Pattern) const {
  Value Paths{Value::List};
  for (StringRef Path : Files.glob(absolutePath(Pattern, Folder))) {
    if (!sys::path::is_absolute(Pattern))
      Path.consume_front(Folder + "/");
    Paths.Items.push_back(Value::string(Path));
  }
  return isDecided(Pattern) ? Paths : Value();
}

Value PythonLibrary::call(StringRef Function, Values Args) const {
  const auto Is = [&](std::initializer_list<StringRef> Names) {
    return any_of(Names, [&](StringRef N) { return isCalled(Function, N); });
  };
  if (Is({"cuda.is_available"}))
    return Value::boolean(true);
  if (Is({"platform.system"}))
    return Value::string("Linux");
  if (Is({"getcwd", "Path.cwd"}))
    return Value::string(Folder);
  if (Args.empty())
    return Is({"list"}) ? Value{Value::List} : Value();
  const std::string Text = Args[0].text();
  if (Is({"os.getenv"}))
    return callMethod(Value::named("os.environ"), "get", Args);
  if (Is({"list", "tuple", "set", "sorted", "copy", "deepcopy"}))
    return Args[0];
  if (Is({"bool"}))
    return Value::boolean(Args[0].truth());
  if (Is({"int"}) && all_of(Text, isDigit))
    return {Value::Constant, Text};
  if (Is({"str", "fspath", "normpath", "relpath"}))
    return Value::string(Text);
  if (Is({"path.join", "Path"}))
    return Value::string(joinPaths("", Args));
  if (Is({"glob", "iglob"}))
    return glob(Text);
  if (!isDecided(Text))
    return {};
  if (Is({"abspath", "realpath"}))
    return Value::string(absolutePath(Text, Folder));
  if (Is({"dirname"}))
    return Value::string(sys::path::parent_path(Text));
  if (Is({"basename"}))
    return Value::string(sys::path::filename(Text));
  if (Is({"exists", "isdir", "isfile"}))
    return Value::boolean(sys::fs::exists(absolutePath(Text, Folder)));
  return {};
}

Value PythonLibrary::callMethod(const Value &Object, StringRef Method,
                                Values Args) const {
  if (is_contained({"copy", "as_posix", "relative_to"}, Method))
    return Object;
  if (Object.Is == Value::Dict && Method == "get" && !Args.empty()) {
    if (const Value *Found = Object.find(Args[0].text()))
      return *Found;
    return Args.size() > 1 ? Args[1] : Value::named("None");
  }
  if (Object.Is == Value::Dict && Method == "items")
    return {Value::List, "", Object.Items};
  if (Object.Is != Value::String)
    return {};
  const StringRef Text = Object.Text;
  if (Method == "format")
    return format(Text, {"{}", "{0}"}, Args);
  if (Method == "joinpath")
    return Value::string(joinPaths(Text, Args));
  if (Method == "lower" || Method == "upper")
    return Value::string(Method == "lower" ? Text.lower() : Text.upper());
  if (Args.empty() && Method == "strip")
    return Value::string(Text.trim());
  if (Args.empty() && Method == "split") {
    SmallVector<StringRef> Words;
    SplitString(Text, Words);
    Value All{Value::List};
    for (const StringRef Word : Words)
      All.Items.push_back(Value::string(Word));
    return All;
  }
  if (Args.empty())
    return Method == "resolve" || Method == "absolute" ? call("abspath", Object)
           : Method == "exists"                        ? call("exists", Object)
                                                       : Value();
  if (Method == "glob" || Method == "rglob")
    return glob(Text.str() + (Method == "glob" ? "/" : "/**/") +
                Args[0].text());
  if ((Method == "startswith" || Method == "endswith") && isDecided(Text))
    return Value::boolean(any_of(
        Args[0].Is == Value::List ? Values(Args[0].Items) : Args.take_front(),
        [&](const Value &Part) {
          return Method == "endswith" ? Text.ends_with(Part.text())
                                      : Text.starts_with(Part.text());
        }));
  return {};
}

} // namespace torchtidy::driver
