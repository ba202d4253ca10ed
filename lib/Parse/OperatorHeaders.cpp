//===- OperatorHeaders.cpp - Only the operators that a file names ---------===//

#include "libtorch-tidy/Parse/OperatorHeaders.h"
#include "libtorch-tidy/Lex/RawTokens.h"
#include "libtorch-tidy/Project/Includes.h"
#include "libtorch-tidy/Project/Tree.h"
#include "libtorch-tidy/Support/Files.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace torchtidy::driver {

OperatorHeaders OperatorHeaders::essential() {
  OperatorHeaders Wanted;
  for (const StringRef Name :
       {// Written by hand, and they declare other names too.
        "from_blob", "tensor",
        // Its three headers bring in all that any operator's do.
        "add",
        // Named by most files, if only as variables.
        "std", "data", "size", "index", "t", "max", "min", "empty", "zeros",
        "ones", "rand", "randn", "full", "arange", "cat", "stack", "relu",
        "softmax", "exp", "log", "mean", "sum", "copy", "linear", "mse_loss",
        // Named by LibTorch's own templates. One that is missing here only
        // costs a second parse.
        "view", "view_copy", "feature_dropout"})
    Wanted.want(Name);
  return Wanted;
}

void OperatorHeaders::want(StringRef Identifier) {
  // The variants of an operator share its header.
  Identifier.consume_front("__dispatch_");
  Names.insert(Identifier);
  for (const StringRef Variant :
       {"_outf", "_out", "_symint", "_functional", "_"}) {
    Identifier.consume_back(Variant);
    Names.insert(Identifier);
  }
  // `__and__` and `__iand__` are in and.h.
  if (Identifier.starts_with("__")) {
    Names.insert(Identifier.trim('_'));
    Names.insert(Identifier.trim('_').substr(1));
  }
}

void OperatorHeaders::wantNamedBy(const Command &C) {
  StringSet<> Files = IncludeScanner().closure(C).Headers;
  Files.insert(C.File);
  for (const StringRef Path : Files.keys()) {
    bool IsMember = false;
    forEachToken(readFile(Path), [&](const RawToken &T) {
      if (T.IsWord && !IsMember)
        want(T.Text);
      IsMember = T == "." || T == "->";
    });
  }
}

void OperatorHeaders::wantNamedIn(StringRef Message) {
  SmallVector<StringRef> Parts;
  Message.split(Parts, '\'');
  for (size_t Quoted = 1; Quoted < Parts.size(); Quoted += 2)
    want(Parts[Quoted].substr(Parts[Quoted].rfind(':') + 1));
}

StringRef OperatorHeaders::nameOf(StringRef Header) {
  return Header.rsplit('/').second.split('.').first;
}

bool OperatorHeaders::wants(StringRef Header) const {
  StringRef Name = nameOf(Header);
  // The names within these two namespaces follow no rule.
  if (Names.contains("_ops"))
    return true;
  if (Name.consume_back("_native"))
    return Names.contains("native") || (Name == "add" && Names.contains(Name));
  return Names.contains(Name);
}

std::string OperatorHeaders::includes(const HeaderList &Headers) const {
  std::string Lines;
  for (const std::string &Header : Headers)
    if (wants(Header))
      Lines += "#include <" + Header + ">\n";
  return Lines;
}

std::optional<std::string> OperatorHeaders::thin(StringRef Path, StringRef Text,
                                                 HeaderList &Omitted) const {
  if (!Path.ends_with("/ATen/Functions.h") &&
      !Path.ends_with("/ATen/NativeFunctions.h") &&
      !Path.ends_with("/ATen/MethodOperators.h"))
    return std::nullopt;
  std::string Thinned = Text.str();
  for (const StringRef Line : split(Text, '\n')) {
    const StringRef Header = Line.split('<').second.split('>').first;
    if (!Line.starts_with("#include <ATen/ops/") || wants(Header))
      continue;
    Thinned.replace(Line.data() - Text.data(), Line.size(), Line.size(), ' ');
    Omitted.push_back(Header.str());
  }
  return Thinned;
}

} // namespace torchtidy::driver
