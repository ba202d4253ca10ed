//===- Roots.cpp - The variables that a walk starts from ------------------===//

#include "Roots.h"
#include "Trace/Dies.h"
#include "libtorch-tidy/Runtime/UserCode.h"

using namespace llvm;
using namespace llvm::dwarf;

namespace torchtidy::confirm {
namespace {

constexpr auto FullPath =
    DILineInfoSpecifier::FileLineInfoKind::AbsoluteFilePath;

bool isSelf(DWARFDie Variable) {
  return nameOf(Variable) == "this" || nameOf(Variable) == "__closure";
}

bool isDestructor(DWARFDie Function) {
  return nameOf(Function).starts_with("~");
}

bool isConstructor(DWARFDie Function) {
  return nameOf(declarationOf(Function).getParent()).split('<').first ==
         nameOf(Function).split('<').first;
}

/// Visits what `Scope` and its blocks around `Address` declare.
void forEachInScope(DWARFDie Scope, uint64_t Address,
                    function_ref<void(DWARFDie)> Visit) {
  for (const DWARFDie Child : Scope.children())
    if (Child.getTag() != DW_TAG_lexical_block)
      Visit(Child);
    else if (Child.addressRangeContainsAddress(Address))
      forEachInScope(Child, Address, Visit);
}

DWARFDie inlinedAt(DWARFDie Function, uint64_t Address) {
  DWARFDie Found;
  forEachInScope(Function, Address, [&](DWARFDie Child) {
    if (Child.getTag() == DW_TAG_inlined_subroutine &&
        Child.addressRangeContainsAddress(Address))
      Found = Child;
  });
  return Found;
}

SmallVector<uint8_t, 4> locationAt(DWARFDie Variable, uint64_t Address) {
  if (Variable.find(DW_AT_location))
    for (const DWARFLocationExpression &L :
         expectedToOptional(Variable.getLocations(DW_AT_location))
             .value_or(DWARFLocationExpressionsVector()))
      if (!L.Range || (L.Range->LowPC <= Address && Address < L.Range->HighPC))
        return L.Expr;
  return {};
}

/// A static member is named with its class.
std::string globalName(DWARFDie Variable) {
  const DWARFDie Scope = declarationOf(Variable).getParent();
  return Scope && isClass(Scope)
             ? (nameOf(Scope).split('<').first + "::" + nameOf(Variable)).str()
             : nameOf(Variable).str();
}

/// The loader moves a library's variable into a program that refers to it.
uint64_t addressOf(const GlobalVariable &G, const LoadedBinary &In,
                   ArrayRef<LoadedBinary> Binaries) {
  const char *Mangled = G.Die.getLinkageName();
  const StringRef Symbol = Mangled ? Mangled : nameOf(G.Die);
  for (const LoadedBinary &B : Binaries)
    if (const uint64_t Copy =
            B.IsProgram ? B.File->exportedVariable(Symbol) : 0;
        Copy && In.File->exportedVariable(Symbol) == G.Address)
      return B.Image.Bias + Copy;
  return In.Image.Bias + G.Address;
}

} // namespace

bool RootFinder::isConstructed(DWARFDie Local, const DILineInfo &Where) {
  const unsigned Line = Local.getDeclLine();
  // Destructors run at a closing brace, and GCC puts some calls there that
  // belong further up.
  return Line && fileOf(Local) == Where.FileName &&
         Sources.endOfDeclaration(Where.FileName, Line, nameOf(Local)) <
             Where.Line &&
         !Sources.isBareBrace(Where.FileName, Where.Line);
}

void RootFinder::addFunction(DWARFDie Function, DWARFDie Inlined,
                             const DILineInfo &Where, uint64_t Address,
                             CallSite &Into) {
  if (isLibrarySource(Where.FileName))
    return;
  forEachInScope(Function, Address, [&](DWARFDie Child) {
    const bool IsParameter = Child.getTag() == DW_TAG_formal_parameter;
    if (!IsParameter && Child.getTag() != DW_TAG_variable)
      return;
    if (isSelf(Child) && IsParameter
            ? isConstructor(Function) || isDestructor(Function)
            : nameOf(Child).empty() ||
                  Child.findRecursively(DW_AT_artificial).has_value())
      return;
    if (IsParameter || (!isDestructor(Inlined) && isConstructed(Child, Where)))
      Into.Variables.push_back(
          {Child, locationAt(Child, Address), IsParameter});
  });
}

const RootFinder::CallSite &RootFinder::callSite(Binary &In, uint64_t Address) {
  const auto [It, IsNew] = CallSites.try_emplace({&In, Address});
  CallSite &Site = It->second;
  DWARFDie Function = IsNew ? In.functionAt(Address) : DWARFDie();
  if (!Function)
    return Site;
  Site.FrameBase =
      toBlock(Function.find(DW_AT_frame_base)).value_or(ArrayRef<uint8_t>());
  Site.IsInDestructor = isDestructor(Function);
  const DIInliningInfo Lines = In.dwarf().getInliningInfoForAddress(
      {Address, object::SectionedAddress::UndefSection},
      {FullPath, DINameKind::None});
  for (uint32_t Left = Lines.getNumberOfFrames(); Left && Function;) {
    const DWARFDie Inlined = inlinedAt(Function, Address);
    addFunction(Function, Inlined, Lines.getFrame(--Left), Address, Site);
    Function = Inlined;
  }
  return Site;
}

std::vector<Root> RootFinder::find(ArrayRef<LoadedBinary> Binaries,
                                   const Stacks &Threads, TypeTable &Types,
                                   ProcessMemory &Memory) {
  std::vector<Root> Roots;
  for (const LoadedBinary &B : Binaries)
    for (const GlobalVariable &G : B.File->globals()) {
      const Type &Of = Types.get(typeOf(G.Die));
      if (!Of.MayHold || nameOf(G.Die).empty())
        continue;
      if (!G.IsThreadLocal)
        Roots.push_back({globalName(G.Die), addressOf(G, B, Binaries), &Of});
      // The program's own block lies just below the thread pointer.
      for (const ThreadStack &Thread : Threads.Threads)
        if (G.IsThreadLocal && B.IsProgram && Thread.ThreadPointer)
          Roots.push_back(
              {globalName(G.Die),
               Thread.ThreadPointer - B.Image.ThreadLocalBytes + G.Address,
               &Of});
    }

  for (const ThreadStack &Thread : Threads.Threads) {
    auto SiteOf = [&](size_t Index) -> const CallSite * {
      const uint64_t Call = *Thread.Frames[Index].Values[Rip] - 1;
      const LoadedBinary *B = binaryAt(Call, Binaries, Memory);
      return B ? &callSite(*B->File, Call - B->Image.Bias) : nullptr;
    };
    // The innermost frame is in a system call, or is the shim's.
    for (size_t I = Thread.Frames.size(); I-- > 1;) {
      const CallSite *Site = SiteOf(I);
      if (!Site)
        continue;
      const CallSite *Callee = SiteOf(I - 1);
      StackFrame Frame = Thread.Frames[I];
      Frame.Base = evaluate(Site->FrameBase, Frame, Memory);
      for (const Variable &V : Site->Variables) {
        const Type &Of = Types.get(typeOf(V.Die));
        if (!Of.MayHold || (!V.IsParameter && Callee && Callee->IsInDestructor))
          continue;
        if (const auto Address = locate(V.Location, Frame, Memory))
          Roots.push_back({isSelf(V.Die) ? "" : nameOf(V.Die).str(), *Address,
                           &Of,
                           /*IsLocal=*/true});
      }
    }
  }
  return Roots;
}

} // namespace torchtidy::confirm
