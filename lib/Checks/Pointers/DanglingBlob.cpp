//===- DanglingBlob.cpp - torch-dangling-blob -----------------------------===//

#include "Checks/Pointers/Uses.h"

using namespace llvm;
using torchtidy::ir::Node;

namespace torchtidy::checks {
namespace {

/// One call of `from_blob`.
struct Loan {
  Address Buffer;
  Site At;
  Id Born = 0;
  /// The buffer went to an owner that is not followed, or is reported already.
  bool Settled = false;
  /// Its last store was followed by a use, so a holder may be only scratch.
  bool Used = false;
};

/// A tensor's hold on a buffer that it does not own.
struct Borrow : Mark {
  Loan *Of = nullptr;
  /// Where the program last stored or returned the tensor.
  Site Kept;
  const Node *Expression = nullptr;
  bool Returned = false;
  bool InVariable = false;
  /// Where the buffer was freed or reallocated, if it was.
  Site Ended;
  bool Freed = false;
};

/// Elements are taken to be the same, since their keys say little.
bool isWithin(const Address &Inner, const Address &Outer) {
  return Inner.Base == Outer.Base && Inner.Path.size() >= Outer.Path.size() &&
         all_of(zip(Inner.Path, Outer.Path), [](const auto &Keys) {
           const auto &[A, B] = Keys;
           return A == B || (A.isElement() && B.isElement());
         });
}

Draft describe(const Borrow &B, const Site &Use) {
  // A buffer that is replaced under a variable goes wrong where that is used.
  const bool AtKeep = B.Kept && !(B.Ended && B.InVariable && Use);
  const Site At = AtKeep ? B.Kept : Use ? Use : B.Of->At;
  const Node *Expression = AtKeep ? B.Expression : nullptr;
  const bool Returned = AtKeep && B.Returned;
  const Node *Decl = B.Of->Buffer.Base->Decl;
  const std::string Buffer =
      quoted(Decl && B.Of->Buffer.Path.empty() ? Decl->Text : "", "its buffer");
  const std::string Fate = !B.Ended  ? "destroyed"
                           : B.Freed ? "freed"
                                     : "reallocated";
  Draft D(At, Expression,
          quoted(nameOf(Expression), "this tensor") + " points into " + Buffer +
              ", which is " + Fate +
              (Returned     ? " on return"
               : Expression ? " while the tensor is kept"
                            : " by now"));
  D.about(nameOf(Expression)).origin(B.Of->At);
  D.note(B.Of->At, "'from_blob' wraps the buffer here, without copying it");
  if (B.Ended)
    D.note(B.Ended, Buffer + " is " + Fate + " here");
  else
    D.note({Decl, Decl, At.In},
           Buffer + " lasts only until the end of this scope");
  D.note(AtKeep ? Use : Site(), "the tensor is used here");
  const bool AtValue =
      Expression && At.Statement->Where.contains(Expression->Where);
  if (AtValue && Returned)
    D.safeIf(ir::Rewrite::Rescue, *Expression, At);
  D.fix(appendCall(AtValue ? Expression : B.Of->At.At, names::CallClone),
        "clone it; later writes to the buffer then no longer show in it");
  return D;
}

class Blobs {
public:
  explicit Blobs(Watch &W) : W(W), X(W.X) {
    W.OnLibrary.Produced +=
        [this](const Product &P, const Tensor &, Marks &Tags) {
          if (wrapsBuffer(P))
            Tags.add(lend(P.By));
          else if (P.Aliases == Tri::Yes)
            Tags.copy<Borrow>(tensorOf(P.Inputs[0]).Tags);
          else if (P.Aliases == Tri::No && P.Inputs.size() == 1 &&
                   X.M.has(P.By.Name, Trait::KeepsValues))
            copied(tensorOf(P.Inputs[0]));
        };
    W.OnLibrary.Rehoused +=
        [](const Tensor &, Marks &Tags) { Tags.clear<Borrow>(); };
    W.On.Stored += [this](const Store &S) {
      if (!Loans.empty() &&
          (S.How == Store::Assigned || S.How == Store::Inserted ||
           S.How == Store::Returned))
        keep(S);
    };
    W.On.BufferChanged +=
        [this](const Value &Place, BufferChange How, const Node &At,
               const Value &Length) { change(Place, How, At, Length); };
    W.On.Used +=
        [this](const Value &V, const Node &At, ArrayRef<Operand> Others) {
          if (!Loans.empty())
            use(V, At, Others);
        };
    W.On.Left += [this](const Value &V, const Value &Result) {
      if (const auto *T = V.as<Tensor>())
        leave(*T, Result);
    };
    W.On.Abandoned += [this](const Value &Self) {
      X.forEachTensor(Self, [&](const Tensor &T) { leave(T, {}); });
    };
  }

private:
  Borrow *lend(const Call &C) {
    const Operand *Deleter = C.operand(parameters::Deleter);
    const Value &Data = C.Args[0].Val;
    if (!onlyTarget(Data) || Data.as<Pointer>()->Unowned ||
        (Deleter && !Deleter->Val.isEmpty()))
      return nullptr;
    Address Buffer = *onlyTarget(Data);
    if (!Buffer.Path.empty() && Buffer.Path.back().isElement())
      Buffer.Path.pop_back();
    auto *New = W.mark<Borrow>();
    New->Of = &Loans.emplace_back(Loan{Buffer, X.site(C.At), X.tick()});
    ByBuffer[Buffer.Base].push_back(New->Of);
    return New;
  }

  void copied(const Tensor &T) {
    for (const Borrow *B : T.Tags.all<Borrow>())
      if (X.isConditional(B->Of->Born))
        CopiedUnderTest.insert(B->Of->At.At);
  }

  /// After a call that only sometimes copies, such as `to(device)`, a copy
  /// under a test is taken to be for the other times.
  bool isCopiedEitherWay(const Tensor &T, const Borrow &B) const {
    return CopiedUnderTest.contains(B.Of->At.At) &&
           any_of(T.Memory, std::mem_fn(&Storage::Sometimes));
  }

  ArrayRef<Loan *> loansOf(const Address &Whole) const {
    const auto Found = ByBuffer.find(Whole.Base);
    return Found == ByBuffer.end() ? ArrayRef<Loan *>()
                                   : ArrayRef(Found->second);
  }

  void keep(const Store &S) {
    const bool Returns = S.How == Store::Returned;
    const Address *Target = onlyTarget(S.Place);
    const bool IsVariable =
        Target && Target->Path.empty() && S.How == Store::Assigned;
    S.New = Watch::markIn(S.New, [&](const Tensor &, const Value &Handle,
                                     Marks &Tags) {
      Tags.change<Borrow>([&](Borrow &B) {
        const Object &Buffer = *B.Of->Buffer.Base;
        // A variable that dies first, or with the buffer, is no place to act.
        const bool Outlives =
            Returns ? Buffer.Born > X.frameStart() &&
                          (!B.Kept || B.Returned || B.InVariable)
                    : !IsVariable || Target->Base->Born < Buffer.Born ||
                          !S.New.as<Tensor>();
        if (!Outlives || B.Ended || !X.Now.find(&Buffer) ||
            (B.Returned && !Returns && Buffer.Life == Object::Heap))
          return &B;
        Borrow *New = W.copyOf(B);
        New->Kept = X.site(S.At);
        New->Expression = Handle.From;
        New->Returned = Returns;
        New->InVariable = IsVariable && Target->Base->Born > X.frameStart() &&
                          S.At.is(ir::WholeTensor);
        B.Of->Used = false;
        return New;
      });
    });
  }

  void change(const Value &Place, BufferChange How, const Node &At,
              const Value &Length) {
    if (const auto *P = Place.as<Pointer>(); P && How == BufferChange::Moved)
      for (const Address &A : P->Targets)
        for (Loan *L : loansOf(A))
          L->Settled |= isWithin(L->Buffer, A);
    const Address *A = onlyTarget(Place);
    if (A && How == BufferChange::Reserved)
      Roomy[A->Base].push_back(*A);
    if (!A || Loans.empty())
      return;
    const bool HasRoom = any_of(Roomy.lookup(A->Base), [&](const Address &R) {
      return isWithin(*A, R);
    });
    if (How == BufferChange::Freed || (How == BufferChange::Grown && !HasRoom))
      end(*A, How == BufferChange::Freed, At, 0);
    // A loop may ask for the same size each time.
    if (How == BufferChange::Resized && !HasRoom && isLonger(Length, Place))
      end(*A, /*Freed=*/false, At,
          X.Loops.empty() ? 0 : X.Loops.back().Iteration);
  }

  bool isLonger(const Value &Length, const Value &Place) const {
    const auto *New = Length.as<Number>();
    if (New && !New->constant())
      return New->offset() > 0 || New->terms()[0].Scale > 1;
    const Value Old = X.read(Place);
    return New && Old.as<Record>() && Old.as<Record>()->Length &&
           New->offset() > *Old.as<Record>()->Length;
  }

  void end(const Address &Gone, bool Freed, const Node &At, Id Since) {
    const auto Ends = [&](const Loan &L) {
      // Unknown code may keep a callback until the tensor is gone.
      return L.Born > std::max(Since, X.CallbackStart) &&
             (L.Buffer == Gone ||
              (Gone.Path.empty() && Gone.Base->Life == Object::Heap &&
               L.Buffer.Base == Gone.Base && Freed));
    };
    if (none_of(make_pointee_range(loansOf(Gone)), Ends))
      return;
    W.markAll([&](const Tensor &, const Value &, Marks &Tags) {
      Tags.change<Borrow>([&](Borrow &B) -> Borrow * {
        // An object is not used after its `close`, whatever order the made-up
        // caller tries.
        if (Freed && Ends(*B.Of) && B.Of->Born < X.CallStart)
          return nullptr;
        if (B.Ended || !Ends(*B.Of))
          return &B;
        Borrow *New = W.copyOf(B);
        New->Ended = X.site(At);
        New->Freed = Freed;
        return New;
      });
    });
  }

  bool isOwned(const Object &Buffer, ArrayRef<Operand> Others) const {
    if (Buffer.Life != Object::Heap)
      return Buffer.Life >= Object::Global || X.Now.find(&Buffer);
    bool Reached = !Buffer.Counted || Buffer.Shared;
    const auto Seek = [&](const Value &V) {
      if (const auto *P = V.as<Pointer>())
        Reached |= any_of(P->Targets,
                          [&](const Address &A) { return A.Base == &Buffer; });
    };
    X.chargeForState();
    if (!Reached)
      X.Now.walkEverything(Seek);
    for (const Operand &Other : Others)
      X.walk(Other.Val, Seek);
    return Reached;
  }

  /// Whether the buffer is gone. Only the first use is a finding.
  bool report(const Borrow &B, const Site &Use, ArrayRef<Operand> Others) {
    if (B.Of->Settled || (!B.Ended && isOwned(*B.Of->Buffer.Base, Others)))
      return false;
    // No caller can make the function's own buffer last.
    B.Of->Settled = X.answers() || (X.answersForValues() &&
                                    B.Of->Buffer.Base->Life == Object::Local &&
                                    B.Of->Buffer.Base->Born > X.CallStart);
    if (B.Of->Settled)
      W.report(describe(B, Use));
    return true;
  }

  void use(const Value &V, const Node &At, ArrayRef<Operand> Others) {
    SmallPtrSet<const Tensor *, 4> Direct;
    visitTensors(V, [&](const Tensor &T, const Value &) { Direct.insert(&T); });
    const bool IsClosure =
        V.as<Record>() && V.as<Record>()->Is == Kind::Function;
    X.forEachTensor(V, [&](const Tensor &T) {
      for (const Borrow *B : T.Tags.all<Borrow>())
        // Code that can reach an object need not touch a member it has done
        // with.
        if (B->Ended && !Direct.contains(&T) && (IsClosure || B->Of->Used))
          B->Of->Used = true;
        else if (!isCopiedEitherWay(T, *B))
          B->Of->Used |= !report(*B, X.site(At), Others) && B->Kept;
    });
  }

  /// Code that is not visible can reach `T`.
  void leave(const Tensor &T, const Value &Result) {
    for (const Borrow *B : T.Tags.all<Borrow>())
      if ((!B->Of->Used || !Result.isUnknown()) && !isCopiedEitherWay(T, *B))
        report(*B, {}, Operand{nullptr, Result, {}});
  }

  Watch &W;
  const Machine &X;
  std::deque<Loan> Loans;
  DenseMap<const Object *, std::vector<Loan *>> ByBuffer;
  /// Calls of `from_blob`, since one may be run for each outcome of a test.
  DenseSet<const Node *> CopiedUnderTest;
  /// The containers that may have room to grow without moving.
  DenseMap<const Object *, SmallVector<Address, 0>> Roomy;
};

} // namespace

void danglingBlob(Watch &W) { W.keep<Blobs>(W); }

} // namespace torchtidy::checks
