//===- Blobs.cpp - Tensors that borrow a buffer ---------------------------===//

#include "Library.h"
#include "libtorch-tidy/Model/Names.h"

using namespace llvm;
using torchtidy::ir::Node;
using torchtidy::ir::Op;

namespace torchtidy::analysis {

static const Address *onlyTarget(const Value &Place) {
  const auto *P = Place.as<Pointer>();
  return P && P->Targets.size() == 1 ? &P->Targets[0] : nullptr;
}

/// Elements are taken to be the same, since their keys say little.
static bool isWithin(const Address &Inner, const Address &Outer) {
  return Inner.Base == Outer.Base && Inner.Path.size() >= Outer.Path.size() &&
         all_of(zip(Inner.Path, Outer.Path), [](const auto &Keys) {
           const auto &[A, B] = Keys;
           return A == B || (A.isElement() && B.isElement());
         });
}

/// Bytes may be any type's, unless they are counted or shaped like pixels.
static bool holdsPixels(const Call &C, const Tensor &T) {
  const bool Shaped = T.Sizes && T.Sizes->size() >= 3 &&
                      (T.Sizes->back() == 3 || T.Sizes->back() == 4);
  bool Counted = false, Divided = false;
  ir::walk(*C.Args[1].At, [&](const Node &N) {
    Counted |=
        N.Code == Op::Library && N.On == Kind::List && N.Name == names::Size;
    Divided |= N.Code == Op::Binary;
  });
  return C.Args[0].At->On == Kind::List && (Shaped || (Counted && !Divided));
}

static void compareTypes(Interpreter &I, const Call &C, const Tensor &T) {
  const Node &Source = *C.Args[0].At;
  BlobClash Clash{{{I.site(C.At), &Source}, C.Name, Source.Element, T.Type}};
  Clash.Nested = Source.is(ir::Reallocates);
  const auto *Pixels = C[0].as<Pointer>();
  if (Pixels && Clash.Given == DType::Unknown)
    Clash.Given = Pixels->Element;
  const bool IsImage = Pixels && Pixels->Depth;
  if (IsImage && Source.Element <= DType::Int8) {
    Clash.Given = Pixels->Depth->Type;
    Clash.GivenFrom = Pixels->Depth->From;
  } else if (elementBytes(Clash.Given) == 1 && Clash.Given != DType::Bool &&
             (Clash.Given == DType::Int8 || requestOf(C.Args).Type ||
              !holdsPixels(C, T))) {
    Clash.Given = DType::Unknown;
  }
  // Any buffer can be viewed as bytes, and C++ has no half-precision type.
  const bool Known = Clash.Given != DType::Unknown && T.Type != DType::Unknown;
  const bool Fits =
      Clash.Given == T.Type ||
      (T.Type >= DType::UInt8 && T.Type <= DType::Int8 && !IsImage) ||
      (elementBytes(T.Type) == elementBytes(Clash.Given) &&
       elementBytes(T.Type) <= 2);
  if (Clash.Nested || (Known && !Fits))
    I.Seen.BlobTypes.add(Clash);
}

void Blobs::lend(Tensor &T, const Call &C) {
  if (C.Args.size() < 2)
    return;
  const auto *P = C[0].as<Pointer>();
  const Node &Source = *C.Args[0].At;
  if (!C.operand("strides"))
    T.Contiguous = Tri::Yes;
  if (I.examinesValues()) {
    compareTypes(I, C, T);
    const bool OnHost = P && !P->Unowned &&
                        (Source.On == Kind::List || P->Depth ||
                         all_of(P->Targets, [](const Address &A) {
                           return A.Base->Life != Object::Outside;
                         }));
    if (OnHost && I.mayBeAccelerator(T.Place))
      I.Seen.HostBlobs.add(
          {{{I.site(C.At), &Source}}, T.Place == Device::Either});
  }
  const Operand *Deleter = C.operand("deleter");
  if (!onlyTarget(C[0]) || P->Unowned || (Deleter && !Deleter->Val.isEmpty()))
    return;
  Address Buffer = P->Targets[0];
  if (!Buffer.Path.empty() && Buffer.Path.back().isElement())
    Buffer.Path.pop_back();
  T.Borrows.push_back(
      {&Loans.emplace_back(Loan{Buffer, I.site(C.At), I.tick()})});
}

Value Blobs::keep(const Value &V, const Value *Holder, const Node &At) {
  if (Loans.empty())
    return V;
  const Address *Target = Holder ? onlyTarget(*Holder) : nullptr;
  return rewriteTensors(
      V, [&](const Tensor &T, const Value &Handle) -> std::optional<Tensor> {
        if (T.Borrows.empty())
          return std::nullopt;
        Tensor Kept = T;
        for (Borrow &B : Kept.Borrows) {
          const Object &Buffer = *B.Of->Buffer.Base;
          // A variable that dies first, or with the buffer, is no place to act.
          const bool Outlives =
              Holder ? !Target || !Target->Path.empty() ||
                           Target->Base->Born < Buffer.Born || !V.as<Tensor>()
                     : Buffer.Born > I.frameStart() &&
                           (!B.Kept || B.Returned || B.InVariable);
          if (!Outlives || B.Ended || !I.Now.find(&Buffer) ||
              (B.Returned && Holder && Buffer.Life == Object::Heap))
            continue;
          B = {B.Of, I.site(At), Handle.From, !Holder,
               Target && Target->Path.empty() &&
                   Target->Base->Born > I.frameStart() &&
                   At.is(ir::WholeTensor)};
          B.Of->Used = false;
        }
        return Kept;
      });
}

void Blobs::moved(const Value &Place) {
  if (const auto *P = Place.as<Pointer>())
    for (Loan &L : Loans)
      L.Moved |= any_of(
          P->Targets, [&](const Address &A) { return isWithin(L.Buffer, A); });
}

void Blobs::reserved(const Value &Place) {
  if (const Address *A = onlyTarget(Place); A && !is_contained(Roomy, *A))
    Roomy.push_back(*A);
}

void Blobs::end(const Value &Place, DanglingBlob::Fate How, const Node &At,
                Id Since) {
  const Address *Gone = onlyTarget(Place);
  const auto Ends = [&](const Loan &L) {
    return L.Born > Since &&
           (L.Buffer == *Gone ||
            (Gone->Path.empty() && Gone->Base->Life == Object::Heap &&
             L.Buffer.Base == Gone->Base && How == DanglingBlob::Freed));
  };
  if (!Gone || none_of(Loans, Ends))
    return;
  const LoanEnd *End = &Endings.emplace_back(LoanEnd{How, I.site(At)});
  I.rewriteAll([&](const Tensor &T, const Value &) -> std::optional<Tensor> {
    if (T.Borrows.empty())
      return std::nullopt;
    Tensor Dangling = T;
    // An object is not used after its `close`, whatever order the made-up
    // caller tries.
    if (How == DanglingBlob::Freed)
      erase_if(Dangling.Borrows, [&](const Borrow &B) {
        return Ends(*B.Of) && B.Of->Born < I.CallStart;
      });
    for (Borrow &B : Dangling.Borrows)
      if (!B.Ended && Ends(*B.Of))
        B.Ended = End;
    return Dangling;
  });
}

void Blobs::grown(const Value &Place, const Node &At) {
  const Address *A = onlyTarget(Place);
  if (A && !Loans.empty() &&
      none_of(Roomy, [&](const Address &R) { return isWithin(*A, R); }))
    end(Place, DanglingBlob::Reallocated, At);
}

void Blobs::resized(const Value &Place, const Value &Length, const Node &At) {
  const Value Old = I.read(Place);
  const std::optional<int64_t> Was =
      Old.as<Record>() ? Old.as<Record>()->Length : std::nullopt;
  const auto *New = Length.as<Number>();
  const bool Longer = New && (New->Symbol ? New->Offset > 0 || New->Scale > 1
                                          : Was && New->Offset > *Was);
  // A loop may ask for the same size each time.
  const Address *A = onlyTarget(Place);
  if (Longer && A && !is_contained(Roomy, *A))
    end(Place, DanglingBlob::Reallocated, At,
        I.Loops.empty() ? 0 : I.Loops.back().Iteration);
}

void Blobs::freed(const Value &Place, const Node &At) {
  end(Place, DanglingBlob::Freed, At);
}

bool Blobs::isOwned(const Object &Buffer, ArrayRef<Operand> Others) const {
  if (Buffer.Life != Object::Heap)
    return Buffer.Life >= Object::Global || I.Now.find(&Buffer);
  bool Reached = !Buffer.Counted || Buffer.Shared;
  const auto Seek = [&](const Value &V) {
    if (const auto *P = V.as<Pointer>())
      Reached |= any_of(P->Targets,
                        [&](const Address &A) { return A.Base == &Buffer; });
  };
  I.Steps += I.Now.size() / 16;
  if (!Reached)
    I.Now.walkEverything(Seek);
  for (const Operand &Other : Others)
    I.Now.walk(Other.Val, I.Join, Seek);
  return Reached;
}

bool Blobs::report(const Borrow &B, const Site &Use, ArrayRef<Operand> Others) {
  const Object &Buffer = *B.Of->Buffer.Base;
  if (B.Of->Moved || (!B.Ended && isOwned(Buffer, Others)))
    return false;
  DanglingBlob Fault;
  // A buffer that is replaced under a variable goes wrong where that is used.
  const bool AtKeep = B.Kept && !(B.Ended && B.InVariable && Use);
  Fault.At = AtKeep ? B.Kept : Use ? Use : B.Of->At;
  Fault.Value = AtKeep ? B.Value : nullptr;
  Fault.Returned = AtKeep && B.Returned;
  Fault.Wrapped = B.Of->At;
  Fault.Used = AtKeep ? Use : Site();
  if (B.Ended) {
    Fault.How = B.Ended->How;
    Fault.Ended = B.Ended->At;
  } else if (Buffer.Decl) {
    Fault.Ended = {Buffer.Decl, Buffer.Decl, Fault.At.In};
  }
  Fault.Buffer =
      Buffer.Decl && B.Of->Buffer.Path.empty() ? Buffer.Decl->Text : "";
  if (I.Reports == Reporting::Everything)
    I.Seen.DanglingBlobs.add(Fault);
  // Only the first use is a finding.
  B.Of->Moved = I.Reports == Reporting::Everything;
  return true;
}

void Blobs::use(const Value &V, const Node &At, ArrayRef<Operand> Others) {
  if (Loans.empty())
    return;
  SmallPtrSet<const Tensor *, 4> Direct;
  rewriteTensors(V, [&](const Tensor &T, const Value &) {
    Direct.insert(&T);
    return std::nullopt;
  });
  const bool IsClosure = V.as<Record>() && V.as<Record>()->Is == Kind::Function;
  I.forEachTensor(V, [&](const Tensor &T) {
    for (const Borrow &B : T.Borrows)
      // Code that can reach an object need not touch a member it has done with.
      if (B.Ended && !Direct.contains(&T) && (IsClosure || B.Of->Used))
        B.Of->Used = true;
      else
        B.Of->Used |= !report(B, I.site(At), Others) && B.Kept;
  });
}

void Blobs::leave(const Tensor &T, const Value &Result) {
  for (const Borrow &B : T.Borrows)
    if (!B.Of->Used || !Result.isUnknown())
      report(B, {}, Operand{nullptr, Result, {}});
}

} // namespace torchtidy::analysis
