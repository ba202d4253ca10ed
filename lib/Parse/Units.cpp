//===- Units.cpp - The parsed files of a run ------------------------------===//

#include "libtorch-tidy/Parse/Units.h"
#include "libtorch-tidy/IR/Text.h"
#include "libtorch-tidy/Parse/Parse.h"
#include "libtorch-tidy/Support/Paths.h"
#include "libtorch-tidy/Support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace torchtidy::driver {

Expected<Input> Input::from(const Entry &Parsed) {
  Expected<std::unique_ptr<ir::Unit>> Unit = ir::parse(Parsed.Payload);
  if (!Unit)
    return Unit.takeError();
  Input In;
  In.Unit = std::move(*Unit);
  In.Hash = hashContents(Parsed.Payload);
  for (const Dependency &D : Parsed.Dependencies)
    if (sys::path::is_absolute(D.Path))
      In.Reads.push_back(D.Path);
  return In;
}

void Input::describe(const Command &C) {
  Supporting = C.Supporting;
  IsContext = C.IsContext;
  AnswersFor = C.AnswersFor;
  Commands.clear();
  Assumptions.clear();
  if (C.Assumed)
    Assumptions.push_back(*C.Assumed);
  else
    Commands.push_back(flagSetOf(C));
  Headers = C.Headers;
  Untried = C.Untried;
  Keys = {keyOf(C)};
  Sources = {C};
}

void addInput(std::vector<Input> &Inputs, Input In) {
  const auto Same =
      find_if(Inputs, [&](const Input &Old) { return Old.Hash == In.Hash; });
  if (Same == Inputs.end())
    return Inputs.push_back(std::move(In));
  append_range(Same->Commands, In.Commands);
  append_range(Same->Assumptions, In.Assumptions);
  append_range(Same->Headers, In.Headers);
  append_range(Same->Untried, In.Untried);
  append_range(Same->Keys, In.Keys);
  append_range(Same->Sources, In.Sources);
  append_range(Same->Reads, In.Reads);
}

std::function<bool(StringRef)> reportedFiles(ArrayRef<Input> Inputs) {
  if (none_of(Inputs, [](const Input &In) { return In.IsContext; }))
    return [](StringRef) { return true; };
  StringSet<> Named;
  for (const Input &In : Inputs) {
    for (const std::string &Header : In.AnswersFor)
      Named.insert(Header);
    if (In.IsContext)
      continue;
    Named.insert(In.file());
    for (const ir::Node *Decl : In.Unit->Root->Children)
      ir::walk(*Decl, [&](const ir::Node &N) { Named.insert(N.Where.File); });
  }
  StringSet<> Real;
  for (const StringRef File : Named.keys())
    Real.insert(realPath(File));
  return [Real, Known = StringMap<bool>()](StringRef File) mutable {
    const auto [Answer, New] = Known.try_emplace(File);
    if (New)
      Answer->second = Real.contains(realPath(File));
    return Answer->second;
  };
}

bool Input::failed() const {
  return !Unit->Root->attribute(FailureLabel).empty();
}

std::vector<const ir::Node *> Input::remarks(StringRef Label) const {
  std::vector<const ir::Node *> Found;
  for (const ir::Node *N : Unit->Root->Children)
    if (N->Code == ir::Op::Attribute && N->Label == Label)
      Found.push_back(N);
  return Found;
}

bool Input::hasAllHeaders() const {
  return remarks(AbsentLabel).empty() && remarks(StandInLabel).empty();
}

std::string keyOf(const Command &C) {
  return utohexstr(hashContents(
      replaceAll(C.File + '\n' + join(C.identity(), "\n"),
                 checkoutRoot(sys::path::parent_path(C.File)), ".")));
}

std::optional<LineRange> linesOf(const ir::Node &Decl) {
  LineRange Whole{Decl.Where.File.str(), Decl.Where.Line};
  if (Decl.attribute("last-line").getAsInteger(10, Whole.Last))
    return std::nullopt;
  return Whole;
}

ir::Program link(ArrayRef<Input> Inputs) {
  std::vector<const Input *> Sorted;
  for (const Input &In : Inputs)
    Sorted.push_back(&In);
  // The order of the command line, or of shards, must not change the findings.
  sort(Sorted, [](const Input *A, const Input *B) {
    return std::pair(A->file(), A->Hash) < std::pair(B->file(), B->Hash);
  });
  return ir::Program(to_vector(
      map_range(Sorted, [](const Input *In) { return In->Unit.get(); })));
}

void moveFolder(Entry &Parsed, StringRef From, StringRef To) {
  // A path opens one of the IR's strings.
  const auto InText = [](StringRef Folder) {
    std::string Text = "\"";
    raw_string_ostream OS(Text);
    printEscapedString((Folder + "/").str(), OS);
    return Text;
  };
  Parsed.Payload = replaceAll(Parsed.Payload, InText(From), InText(To));
  for (Dependency &D : Parsed.Dependencies)
    if (isBelow(D.Path, From))
      D.Path.replace(0, From.size(), To.str());
}

} // namespace torchtidy::driver
