//===- Program.cpp - Units linked into a program --------------------------===//

#include "libtorch-tidy/IR/Program.h"
#include "libtorch-tidy/Support/Paths.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace torchtidy::ir {

const Node *Symbol::body() const {
  if (Decl->Children.empty())
    return nullptr;
  const Node *Last = Decl->Children.back();
  return Last->Code == Op::Attribute || Last->Code == Op::Param ? nullptr
                                                                : Last;
}

static void addOnce(std::vector<StringRef> &Keys, StringRef Key) {
  if (!is_contained(Keys, Key))
    Keys.push_back(Key);
}

Program::Program(ArrayRef<const Unit *> Inputs) {
  for (const Unit *U : Inputs)
    for (const Node *Decl : U->Root->Children)
      if (const StringRef Pattern = Decl->attribute("pattern");
          !Pattern.empty())
        addOnce(Instances[Pattern], Decl->Name);
  for (const Unit *U : Inputs) {
    UnitInfo &Info = Units.emplace_back();
    Info.Root = U->Root;
    ByFile[U->Root->Name] = &Info;
    (void)Info.TorchVersion.tryParse(U->Root->Text);
    for (const Node *Decl : U->Root->Children) {
      if (Decl->Code == Op::Permit)
        Info.Permits.push_back(Decl);
      if (is_contained({Op::Skipped, Op::Attribute, Op::Permit}, Decl->Code))
        continue;
      // An instance in another unit says more than the template itself.
      if (Instances.contains(Decl->attribute("template")))
        continue;
      const Symbol *S = &Symbols.emplace_back(Symbol{Decl, &Info});
      Info.Symbols.push_back(S);
      Info.ByKey[Decl->Name] = S;
      if (Decl->Code == Op::Function && Decl->Text == "main")
        Info.Main = S;
      // A unit has the definition of each class that it uses.
      else if (!Decl->is(Internal) && Decl->Code != Op::Class)
        Exported[Decl->Name].push_back(S);
      for (const Node *A : Decl->Children)
        if (A->Label == "overrides")
          addOnce(Overriders[A->Name], Decl->Name);
    }
  }
}

const Symbol *Program::resolve(StringRef Key, const UnitInfo &From) const {
  if (const Symbol *Own = From.ByKey.lookup(Key))
    return Own;
  const auto It = Exported.find(Key);
  if (It == Exported.end())
    return nullptr;
  const Symbol *Best = nullptr;
  size_t BestScore = 0;
  bool Tied = false;
  for (const Symbol *S : It->second) {
    // Two units with `main` never link together.
    if ((From.Main && S->Home->Main) || From.Apart.contains(S->Home))
      continue;
    const size_t Score = closeness(From.Root->Name, S->Home->Root->Name);
    if (!Best || Score > BestScore) {
      Best = S;
      BestScore = Score;
      Tied = false;
    } else if (Score == BestScore) {
      Tied |= S->Decl->Where.File != Best->Decl->Where.File;
    }
  }
  return Tied ? nullptr : Best;
}

SmallVector<const Symbol *> Program::overriders(StringRef Key,
                                                const UnitInfo &From) const {
  SmallVector<const Symbol *> Found;
  const auto It = Overriders.find(Key);
  if (It != Overriders.end())
    for (const StringRef Overrider : It->second)
      if (const Symbol *S = resolve(Overrider, From))
        Found.push_back(S);
  return Found;
}

SmallVector<const Symbol *> Program::lineage(StringRef Class,
                                             const UnitInfo &From) const {
  SmallVector<const Symbol *> Found;
  const auto Add = [&](StringRef Key) {
    if (const Symbol *S = resolve(Key, From); S && !is_contained(Found, S))
      Found.push_back(S);
  };
  Add(Class);
  for (size_t I = 0; I < Found.size(); ++I)
    for (const Node *A : Found[I]->Decl->Children)
      if (A->Label == "base")
        Add(A->Name);
  return Found;
}

SmallVector<const Symbol *> Program::methods(StringRef Class,
                                             const UnitInfo &From) const {
  SmallVector<const Symbol *> Found;
  for (const Symbol *S : lineage(Class, From))
    for (const Node *A : S->Decl->Children)
      if (A->Label == "method")
        Found.push_back(resolve(A->Name, From));
  return Found;
}

unsigned Program::instantiations(StringRef Pattern) const {
  const auto It = Instances.find(Pattern);
  return It == Instances.end() ? 1 : It->second.size();
}

} // namespace torchtidy::ir
