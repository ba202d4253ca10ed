//===- NodeContents.cpp - What a graph node keeps alive -------------------===//
//
// LibTorch has no way to list a node's saved tensors, and saved-tensor hooks
// would switch off its check for in-place modification. So this reads the
// members directly, at offsets taken from the installed headers. It is the one
// file that is compiled with -fno-access-control.
//
//===----------------------------------------------------------------------===//

#include "NodeContents.h"

#include <string_view>
#include <torch/csrc/autograd/custom_function.h>
#include <torch/csrc/autograd/functions/accumulate_grad.h>
#include <torch/csrc/autograd/functions/tensor.h>
#include <torch/csrc/autograd/generated/Functions.h>
#include <typeindex>
#include <unordered_map>

namespace torchtidy::shim {
namespace {

namespace autograd = torch::autograd;

enum class Member : uint8_t { None, Tensor, TensorList };

struct TableRow {
  const char *Node;
  size_t Size;
  Member Kind;
  size_t Offset;
};

#pragma GCC diagnostic ignored "-Winvalid-offsetof"
const TableRow Table[] = {
#define NODE(Name) {#Name, sizeof(autograd::generated::Name), Member::None, 0},
#define SAVED(Name, Kind, Field)                                               \
  {#Name, sizeof(autograd::generated::Name), Member::Kind,                     \
   offsetof(autograd::generated::Name, Field)},
#ifdef TORCHTIDY_LINTING
    // The table is generated when the shim is built, so a linter gets one row.
    SAVED(MulBackward0, Tensor, self_)
#else
#include "NodeTable.inc"
#endif
};

/// Every `CppNode<T>` has the same layout.
struct AnyFunction;
using CustomNode = autograd::CppNode<AnyFunction>;

/// How the node of a script's optimised graph begins. No header declares it.
struct ScriptNode : autograd::Node {
  std::shared_ptr<void> Executor;
  std::vector<uint8_t> CaptureKinds;
  std::vector<autograd::SavedVariable> Captures;

  /// A later release may have moved the members.
  bool isAsDeclared() const {
    constexpr size_t MaxCaptures = 1 << 16;
    auto Bytes = reinterpret_cast<uintptr_t>(Captures.end().operator->()) -
                 reinterpret_cast<uintptr_t>(Captures.data());
    return CaptureKinds.size() <= CaptureKinds.capacity() &&
           CaptureKinds.capacity() < MaxCaptures &&
           Bytes % sizeof(autograd::SavedVariable) == 0 &&
           Captures.size() <= Captures.capacity() &&
           Captures.capacity() < MaxCaptures;
  }
};

enum class Family : uint8_t { Other, Accumulator, CopySlices, Custom, Script };

struct Layout {
  Family Kind = Family::Other;
  size_t Size = sizeof(autograd::Node);
  std::vector<const TableRow *> Members;
};

const Layout &layoutOf(const autograd::Node &Node) {
  static auto &Known = *new std::unordered_map<const std::type_info *, Layout>;
  auto [It, IsNew] = Known.try_emplace(&typeid(Node));
  Layout &Result = It->second;
  if (!IsNew)
    return Result;

  std::string_view Type = typeid(Node).name();
  if (Type == "N5torch8autograd14AccumulateGradE") {
    Result = {Family::Accumulator, sizeof(autograd::AccumulateGrad), {}};
  } else if (Type == "N5torch8autograd10CopySlicesE") {
    Result = {Family::CopySlices, sizeof(autograd::CopySlices), {}};
  } else if (Type.find("N5torch8autograd7CppNodeI") == 0) {
    Result = {Family::Custom, sizeof(CustomNode), {}};
  } else if (Type.find("27DifferentiableGraphBackwardE") != Type.npos) {
    Result = {Family::Script, sizeof(ScriptNode), {}};
  } else if (Type.find("N5torch8autograd9generated") == 0) {
    std::string Name = Node.name();
    for (const TableRow &Row : Table)
      if (Name == Row.Node) {
        Result.Size = Row.Size;
        Result.Members.push_back(&Row);
      }
  }
  return Result;
}

void addSaved(const autograd::SavedVariable &Saved, NodeContents &Into) {
  if (Saved.data_.defined())
    Into.Saved.push_back(Saved.data_.unsafeGetTensorImpl());
}

void addSaved(const std::vector<autograd::SavedVariable> &List,
              NodeContents &Into) {
  for (const autograd::SavedVariable &Saved : List)
    addSaved(Saved, Into);
}

template <typename T> const T &memberAt(autograd::Node &Node, size_t Offset) {
  return *reinterpret_cast<const T *>(reinterpret_cast<char *>(&Node) + Offset);
}

/// A custom function and a script fill their node outside any operation, so
/// another thread's newest one may be changing.
bool isSettled(const autograd::Node &Node) {
  return Node.has_parent_ ||
         Node.thread_id() == at::RecordFunction::currentThreadId();
}

} // namespace

void readNode(autograd::Node &Node, NodeContents &Into) {
  const Layout &L = layoutOf(Node);
  Into.Bytes += L.Size + Node.next_edges().capacity() * sizeof(autograd::Edge);
  for (const TableRow *Row : L.Members) {
    if (Row->Kind == Member::Tensor)
      addSaved(memberAt<autograd::SavedVariable>(Node, Row->Offset), Into);
    else if (Row->Kind == Member::TensorList)
      addSaved(memberAt<autograd::saved_variable_list>(Node, Row->Offset),
               Into);
  }
  switch (L.Kind) {
  case Family::Accumulator:
    Into.Leaf = static_cast<autograd::AccumulateGrad &>(Node)
                    .variable.unsafeGetTensorImpl();
    break;
  case Family::CopySlices:
    if (auto *Inner = static_cast<autograd::CopySlices &>(Node).fn.get())
      readNode(*Inner, Into);
    break;
  case Family::Custom:
    // What is in `saved_data` is left to count as held by the program, which
    // is how its cycles are found.
    if (isSettled(Node))
      addSaved(
          memberAt<autograd::AutogradContext>(Node, offsetof(CustomNode, ctx_))
              .saved_variables_,
          Into);
    break;
  case Family::Script:
    if (const auto &Script = memberAt<ScriptNode>(Node, 0);
        isSettled(Node) && Script.isAsDeclared())
      addSaved(Script.Captures, Into);
    break;
  case Family::Other:
    break;
  }
}

} // namespace torchtidy::shim
