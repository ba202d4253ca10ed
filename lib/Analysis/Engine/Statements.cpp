//===- Statements.cpp - Interpreting statements ---------------------------===//

#include "Analysis/Engine/DeviceFlags.h"
#include "Analysis/Engine/Interpreter.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using torchtidy::ir::Node;
using torchtidy::ir::Op;

namespace torchtidy::analysis {

Value Interpreter::own(Object::Lifetime Life, Value Initial, const Node *Decl,
                       bool InBlock) {
  const Object *O = allocate(Life, std::move(Initial), Decl);
  const auto Found = find_if(
      reverse(Scopes), [&](const Scope &S) { return !InBlock || S.Block; });
  if (Found != Scopes.rend())
    Found->Objects.push_back(O);
  return Value::pointerTo(O);
}

void Interpreter::unwind(size_t Depth, const Value &Leaving) {
  SmallVector<const Object *> Dying, Named;
  for (size_t I = Depth; I < Scopes.size(); ++I) {
    append_range(Dying, Scopes[I].Objects);
    for (const Value &Callback : Scopes[I].Callbacks) {
      escape(Callback);
      if (Now.Live && !Now.Switches.empty())
        mayChangeModules(Callback);
    }
    if (Scopes[I].Block && Scopes[I].Block->Code == Op::Block)
      append_range(Named, Scopes[I].Objects);
  }
  if (!Named.empty())
    On.ScopeEnds(Named, Leaving);
  for (const Object *O : reverse(Dying)) {
    if (!Now.Live || !Now.find(O))
      continue;
    const ir::Symbol *Destructor = O->Decl && O->Decl->Code == Op::Declare
                                       ? resolve(O->Decl->Name)
                                       : nullptr;
    if (Destructor)
      invoke(*Destructor, Value::pointerTo(O), {}, *O->Decl);
    else if (const Value Guard = *Now.find(O);
             O->Decl && Guard.as<Record>() &&
             Guard.as<Record>()->Is == Kind::Scope && !Guard.sameAs(Leaving))
      scoped([&] {
        invoke(Operand{nullptr, Guard.as<Record>()->field(DeferredCall), {}},
               {}, *O->Decl);
      });
    if (const Value *Contents = Now.find(O)) {
      dies(*Contents, Destructor);
      endGuards(*Contents);
    }
    Now.erase(O);
  }
}

void Interpreter::scoped(function_ref<void()> Body) {
  Scopes.emplace_back();
  Body();
  unwind(Scopes.size() - 1);
  Scopes.pop_back();
}

void Interpreter::jump(Exit &To, const Value &Leaving) {
  To.LastJump = tick();
  unwind(To.Scopes, Leaving);
  To.Arrived.absorb(std::exchange(Now, {}), Join);
}

void Interpreter::block(const Node &Block,
                        function_ref<void(const Node &)> OnCase) {
  Scopes.push_back({&Block, {}});
  // The labels that control has not come to.
  SmallVector<const Node *, 0> Missed;
  for (const Node *S : Block.Children)
    if (S->Code == Op::Label)
      Missed.push_back(S);
  StringMap<State> &Labels = Frames.back().Labels;
  State Ended;
  do {
    for (const Node *S : Block.Children) {
      if (S->Code == Op::Case && OnCase) {
        OnCase(*S);
      } else if (S->Code == Op::Label) {
        State Jumped = std::exchange(Labels[S->Name], {});
        if (is_contained(Missed, S) || Now.Live)
          Now.absorb(std::move(Jumped), Join);
        if (Now.Live)
          llvm::erase(Missed, S);
      } else {
        execute(*S);
      }
    }
    OnCase = nullptr;
    Ended.absorb(std::exchange(Now, {}), Join);
  } while (any_of(Missed, [&](const Node *S) { return Labels[S->Name].Live; }));
  Now = std::move(Ended);
  unwind(Scopes.size() - 1);
  Scopes.pop_back();
}

/// A jump back to code that has run once already ends the path.
void Interpreter::goTo(StringRef Label) {
  Frame &F = Frames.back();
  size_t Depth = Scopes.size();
  for (; Depth > F.Return.Scopes; --Depth)
    if (const Node *Block = Scopes[Depth - 1].Block;
        Block && any_of(Block->Children, [&](const Node *S) {
          return S->Code == Op::Label && S->Name == Label;
        }))
      break;
  F.Return.LastJump = tick();
  unwind(Depth);
  F.Labels[Label].absorb(std::exchange(Now, {}), Join);
}

void Interpreter::switchOn(const Node &S) {
  std::optional<int64_t> Selector;
  // The identity of the tensor whose unknown dtype it is.
  Id Typed = 0;
  scoped([&] {
    const Value V = evaluate(S[0]);
    for (const Node *Case : S[1].Children)
      if (V.as<Number>() && Case->Code == Op::Case && Case->size() &&
          (*Case)[0].Code == Op::Int)
        On.Compared(*V.as<Number>(), (*Case)[0].Number);
    const auto *Tag = V.as<TypeTag>();
    Typed = Tag && Tag->Type == DType::Unknown ? Tag->Identity : 0;
    Selector = Tag && Tag->Type != DType::Unknown
                   ? static_cast<int64_t>(Tag->Type)
                   : V.constant();
  });
  const auto Matches = [&](const Node *Case) {
    if (Case->Code != Op::Case || !Case->size())
      return false;
    const Node &Label = (*Case)[0];
    return !Selector ||
           (Label.Code == Op::DType
                ? static_cast<int64_t>(Label.Element) == *Selector
                : Label.Code != Op::Int || Label.Number == *Selector);
  };
  // A switch without a value stands for a macro's `do { } while (0)`.
  const bool Open = !Selector && S[0].Code != Op::Unknown;
  if (Open)
    Path.push_back({tick(), /*OnFlag=*/true, &S, 1});
  const bool Decided = Selector && any_of(S[1].Children, Matches);
  bool HasDefault = false;
  const State Entry = std::exchange(Now, {});
  Exit Break{Scopes.size(), {}};
  const SaveAndRestore Outer(Frames.back().Break, &Break);
  Exits.push_back(&Break);
  block(S[1], [&](const Node &Case) {
    HasDefault |= Case.size() == 0;
    if (Case.size() ? !Matches(&Case) : Decided)
      return;
    State Chosen = Entry;
    if (Typed && Case.size() && Case[0].Element != DType::Unknown &&
        !Chosen.Facts.assume(Bound::within(
            Number(Numbers.property(Quantity::Type, Typed)),
            Interval::point(static_cast<int64_t>(Case[0].Element)), site(S))))
      return;
    Now.absorb(std::move(Chosen), Join);
  });
  Exits.pop_back();
  if (Open)
    Path.pop_back();
  Now.absorb(std::move(Break.Arrived), Join);
  if (!HasDefault && !Decided)
    Now.absorb(Entry, Join);
}

/// A handler starts from before or after its block. Only on unlikely paths does
/// it also see the stores in between.
void Interpreter::tryBlock(const Node &S) {
  State Thrown = Now;
  const SaveAndRestore Expected(
      Reports, S.is(ir::Discarded) ? Reporting::Nothing : Reports);
  // One without handlers is only a statement that drops its result.
  const SaveAndRestore Meant(
      MeantToThrow, MeantToThrow || (S.is(ir::Discarded) && S.size() > 1));
  const SaveAndRestore Tried(Speculative, Speculative || S.Number);
  Handlers.push_back(&Thrown);
  execute(S[0]);
  Handlers.pop_back();
  State After = Now;
  if (Now.Live)
    Now.revise(Thrown, interrupted);
  Thrown.absorb(std::exchange(Now, {}), Join);
  for (const Node *Handler : S.Children.drop_front()) {
    Now = Thrown;
    execute(*Handler);
    After.absorb(std::exchange(Now, {}), Join);
  }
  Now = std::move(After);
}

void Interpreter::returnFrom(const Node &S) {
  Frame &F = Frames.back();
  Value Result = S.size() ? evaluate(S[0]) : Value::empty();
  if (!Now.Live)
    return;
  // A local that is returned is moved, and its buffers with it.
  if (S.size() && S[0].Code == Op::Load && S[0][0].Code == Op::Local &&
      S[0].Type != Kind::Tensor)
    On.BufferChanged(evaluate(S[0][0]), BufferChange::Moved, S, {});
  Result = settle(Result);
  On.Stored({Store::Returned, S, {}, {}, Result});
  F.Result = Join(F.Result, Result);
  jump(F.Return, Result);
}

void Interpreter::execute(const Node &S) {
  if (exhausted())
    Now = {};
  if (!Now.Live)
    return;
  const SaveAndRestore Enclosing(Statement, S.Where.Line ? &S : Statement);
  if (answers())
    Reached.Statements.insert(&S);
  Frame &F = Frames.back();
  switch (S.Code) {
  case Op::Block:
    return block(S);
  case Op::If:
    return scoped([&] { choose(S, [&](const Node &Arm) { execute(Arm); }); });
  case Op::Loop:
    return loop(S);
  case Op::Switch:
    return switchOn(S);
  case Op::Split:
    return split(S);
  case Op::Try:
    return tryBlock(S);
  case Op::Goto:
    return goTo(S.Name);
  case Op::Break:
  case Op::Continue:
    if (Exit *To = S.Code == Op::Break ? F.Break : F.Continue)
      jump(*To);
    return;
  case Op::Return:
    return scoped([&] { returnFrom(S); });
  case Op::Statement:
    return scoped([&] {
      for (const Node *E : S.Children)
        if (const Value Unused = evaluate(*E); Unused.as<Record>())
          dies(Unused);
    });
  case Op::Case:
  case Op::Label:
    return;
  default:
    evaluate(S);
  }
}

} // namespace torchtidy::analysis
