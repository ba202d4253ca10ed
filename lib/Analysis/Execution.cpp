//===- Execution.cpp - Where one run of the interpreter stands ------------===//

#include "Execution.h"

using namespace llvm;

namespace torchtidy::analysis {

const Object *Execution::allocate(Object::Lifetime Life, Value Initial,
                                  const ir::Node *Decl) {
  const Id Serial = tick();
  const Object *O =
      &Objects.emplace_back(Object{Serial,
                                   Life == Object::Outside  ? 0
                                   : Life == Object::Global ? 1
                                                            : Serial,
                                   Life, Decl});
  Now.set(O, std::move(Initial));
  return O;
}

void Execution::forEachTensor(const Value &V,
                              function_ref<void(const Tensor &)> Visit) const {
  Now.walk(V, Join, [&](const Value &Part) {
    if (const auto *T = Part.as<Tensor>())
      Visit(*T);
  });
}

Value Execution::rewriteOwned(const Value &V, Id Since,
                              TensorRewriter Rewrite) {
  SmallVector<const Object *> Owned;
  if (!V.as<Tensor>())
    Now.walk(V, Join, [&](const Value &Part) {
      if (const auto *P = Part.as<Pointer>())
        for (const Address &A : P->Targets)
          if (A.Base->Life == Object::Heap && A.Base->Born > Since &&
              !is_contained(Owned, A.Base))
            Owned.push_back(A.Base);
    });
  for (const Object *O : Owned)
    if (const Value *Contents = Now.find(O))
      Now.set(O, rewriteTensors(*Contents, Rewrite));
  return rewriteTensors(V, Rewrite);
}

void Execution::rewriteAll(TensorRewriter Rewrite) {
  Steps += Now.size() / 16;
  Now.rewrite(Rewrite);
}

Id Execution::bornOf(const Value &Place) {
  Id Oldest = ~Id();
  if (const auto *P = Place.as<Pointer>())
    for (const Address &A : P->Targets)
      Oldest = std::min(Oldest, A.Base->Born);
  return Oldest;
}

bool Execution::outlivesLoop(const Value &Place) const {
  return !Loops.empty() && bornOf(Place) < Loops.back().Start;
}

void Observations::merge(Observations &&Other) {
  for (auto &[Where, Store] : Other.GraphStores) {
    GraphStore &Mine = GraphStores[Where];
    Mine.Differentiated.merge(Store.Differentiated);
    Mine.Escapes |= Store.Escapes;
    append_range(Mine.Growths, Store.Growths);
  }
  for (auto &[Where, Kept] : Other.ViewKeeps) {
    ViewKeep &Mine = ViewKeeps[Where];
    Mine.ReturnsAttached |= Kept.ReturnsAttached;
    append_range(Mine.Views, Kept.Views);
  }
  for (auto &[Where, Calls] : Other.LossCalls)
    append_range(LossCalls[Where], Calls);
#define LOG(Kind, Name) Name.merge(Other.Name);
#include "libtorch-tidy/Analysis/Logs.def"
  Claims.merge(Other.Claims);
  append_range(SkippedFunctions, Other.SkippedFunctions);
}

} // namespace torchtidy::analysis
