//===- Execution.cpp - Where one run stands -------------------------------===//

#include "Analysis/Engine/Execution.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;
using torchtidy::ir::Node;

namespace torchtidy::analysis {

Execution::Execution()
    : Join([this](GraphNode *A, GraphNode *B) {
        return Histories.either(A, B);
      }) {
  Now.Live = true;
}

const Object *Execution::allocate(Object::Lifetime Life, Value Initial,
                                  const Node *Decl) {
  const Id Born = Life == Object::Outside  ? 0
                  : Life == Object::Global ? 1
                                           : tick();
  const Object *O = &Objects.emplace_back(
      Object{Life <= Object::Temporary ? Scoped++ : Lasting++, Born, Life, Decl,
             Statement});
  Now.set(O, std::move(Initial));
  return O;
}

void Execution::forEachTensor(const Value &V,
                              function_ref<void(const Tensor &)> Visit) const {
  if (V.hasTensors() || V.hasPointers())
    walk(V, [&](const Value &Part) {
      if (const auto *T = Part.as<Tensor>())
        Visit(*T);
    });
}

Value Execution::rewriteOwned(const Value &V, Id Since,
                              TensorRewriter Rewrite) {
  SmallSetVector<const Object *, 8> Owned;
  if (V.hasPointers())
    walk(V, [&](const Value &Part) {
      if (const auto *P = Part.as<Pointer>())
        for (const Address &A : P->Targets)
          if (A.Base->Life == Object::Heap && A.Base->Born > Since)
            Owned.insert(A.Base);
    });
  for (const Object *O : Owned)
    if (const Value *Contents = Now.find(O); Contents && Contents->hasTensors())
      Now.set(O, rewriteTensors(*Contents, Rewrite));
  return rewriteTensors(V, Rewrite);
}

void Execution::rewriteAll(TensorRewriter Rewrite) {
  chargeForState();
  Now.rewrite(Rewrite);
}

bool Execution::isConditional(Id Since) const {
  return (!Path.empty() && Path.back().At > Since) ||
         any_of(Exits, [&](const Exit *E) { return E->LastJump > Since; });
}

} // namespace torchtidy::analysis
