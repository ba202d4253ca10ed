//===- IR.cpp - A small structured tensor IR ------------------------------===//

#include "libtorch-tidy/IR/IR.h"

using namespace llvm;

namespace torchtidy::ir {

StringRef Node::attribute(StringRef Key) const {
  for (const Node *Child : Children)
    if (Child->Code == Op::Attribute && Child->Label == Key)
      return Child->Name;
  return {};
}

void walk(const Node &Root, function_ref<void(const Node &)> Visit) {
  Visit(Root);
  for (const Node *Child : Root.Children)
    walk(*Child, Visit);
}

Node *Unit::make(Op Code, ArrayRef<Node *> Children) {
  Node *N = new (Memory.Allocate<Node>()) Node;
  N->Code = Code;
  setChildren(*N, Children);
  return N;
}

void Unit::setChildren(Node &Parent, ArrayRef<Node *> Children) {
  Parent.Children = Children.empty() ? Children.take_front(0)
                                     : ArrayRef<Node *>(Children.copy(Memory));
}

} // namespace torchtidy::ir
