//===- BuildMacros.cpp - The macros that code leaves to its build ---------===//

#include "BuildMacros.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace torchtidy::driver {
namespace {

using Directive = std::vector<TextToken>;
/// What follows each macro's name.
using Definitions = StringMap<ArrayRef<TextToken>>;

/// Leaves out the test of an include guard.
ArrayRef<Directive> withoutGuard(const Outline &File) {
  const ArrayRef<Directive> All =
      ArrayRef(File.Directives).drop_while([](const Directive &D) {
        return D[0] == "pragma";
      });
  // With a value it may be a default, as in `#ifndef DEPTH`, `#define DEPTH 3`.
  const bool Guarded = All.size() > 2 && All[0][0].Text.starts_with("if") &&
                       All[1][0] == "define" && All[1].size() == 2 &&
                       is_contained(All[0], All[1][1].Text) &&
                       All.back()[0] == "endif";
  return Guarded ? All.drop_front().drop_back() : All;
}

void addUnconditional(const Outline &File, Definitions &Into) {
  int Depth = 0;
  for (const Directive &D : withoutGuard(File)) {
    Depth += int{D[0].Text.starts_with("if")} - int{D[0] == "endif"};
    if (Depth <= 0 && D[0] == "define" && D.size() > 1)
      Into[D[1].Text] = ArrayRef(D).drop_front(2);
  }
}

/// Whether the parser's machine decides it, whatever the build says.
bool isFixed(StringRef Word) {
  return is_contained({"defined", "true", "false", "and", "or", "not", "_WIN32",
                       "_WIN64", "_MSC_VER", "__APPLE__", "__linux__",
                       "__unix__", "__GNUC__", "__GNUC_MINOR__", "__clang__",
                       "__x86_64__", "__aarch64__"},
                      Word);
}

/// The first macro that the value of `Condition` takes from the build.
StringRef openMacro(ArrayRef<TextToken> Condition, const Definitions &Defined,
                    StringSet<> &Seen) {
  for (const TextToken &T : Condition) {
    if (!T.IsWord || isFixed(T.Text) || !Seen.insert(T.Text).second)
      continue;
    const auto Known = Defined.find(T.Text);
    const StringRef Open = Known == Defined.end()
                               ? T.Text
                               : openMacro(Known->second, Defined, Seen);
    if (!Open.empty())
      return Open;
  }
  return "";
}

StringRef testedMacro(const Outline &File, const Definitions &Defined) {
  StringSet<> Seen;
  for (const ArrayRef<TextToken> D : withoutGuard(File)) {
    const StringRef Kind = D[0].Text;
    // Every standard defines it; only its value differs.
    if ((!Kind.starts_with("if") && !Kind.starts_with("elif")) ||
        (Kind.ends_with("def") && D.back() == "__cplusplus"))
      continue;
    if (const StringRef Open = openMacro(D.drop_front(), Defined, Seen);
        !Open.empty())
      return Open;
  }
  return "";
}

StringRef usedMacro(const Outline &File, const StringSet<> &Macros) {
  SmallVector<ArrayRef<TextToken>> Parts(File.Directives.begin(),
                                         File.Directives.end());
  for (const TextDeclaration &D : File.Declarations)
    Parts.emplace_back(D.Tokens);
  for (const ArrayRef<TextToken> Part : Parts)
    for (const TextToken &T : Part)
      if (Macros.contains(T.Text))
        return T.Text;
  return "";
}

/// A string such as a version or a path decides nothing, unless it is a device
/// or a header.
bool isPlainString(StringRef Value) {
  return Value.consume_front("\"") && !Value.starts_with("cpu") &&
         !Value.starts_with("cuda") && !Value.contains(".h");
}

} // namespace

std::string macroOfTheBuild(const Command &C, ArrayRef<const Outline *> Own,
                            ArrayRef<const Outline *> Others) {
  StringSet<> Given;
  for (const StringRef Flag : C.Macros)
    if (!isPlainString(Flag.split('=').second))
      Given.insert(macroName(Flag));
  // It only names the module.
  Given.erase("TORCH_EXTENSION_NAME");
  // Any header may be here only because the flags force one in.
  Definitions Shared;
  if (C.Forced.empty())
    for (const ArrayRef<const Outline *> Files : {Own, Others})
      for (const Outline *File : Files)
        addUnconditional(*File, Shared);
  for (const Outline *File : Own) {
    Definitions Local;
    addUnconditional(*File, Local);
    for (const StringRef Macro :
         {testedMacro(*File, C.Forced.empty() ? Shared : Local),
          usedMacro(*File, Given)})
      if (!Macro.empty())
        return Macro.str();
  }
  return "";
}

} // namespace torchtidy::driver
