//===- Facts.h - The kinds of fact in Logs.def ------------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_ANALYSIS_FACTS_H
#define LIBTORCH_TIDY_ANALYSIS_FACTS_H

#include "libtorch-tidy/Analysis/Log.h"
#include "libtorch-tidy/Model/Model.h"

namespace torchtidy::analysis {

/// A fact with at most two other places to show.
struct Chain : Fact {
  Site Cause;
  Site Effect;
  llvm::StringRef Name;
};

struct TypeClash : Fact {
  llvm::StringRef Operation;
  DType Given = DType::Unknown;
  DType Wanted = DType::Unknown;
  Site GivenFrom;
  Site WantedFrom;
};

struct ElementClash : TypeClash {
  /// If the ranks differ, the accessor's and the tensor's.
  std::optional<std::pair<int64_t, int64_t>> Ranks;
};

struct BlobClash : TypeClash {
  /// The buffer holds vectors, not numbers.
  bool Nested = false;
};

struct DanglingBlob : Fact {
  enum Fate : uint8_t { Destroyed, Reallocated, Freed };
  Fate How = Destroyed;
  bool Returned = false;
  llvm::StringRef Buffer;
  Site Wrapped;
  Site Ended;
  Site Used;
};

struct OutOfRange : Fact {
  enum Subject : uint8_t { Index, Dimension, Label, Count };
  Subject What = Index;
  llvm::StringRef Operation;
  /// Nothing when it is the size itself, whatever that is.
  std::optional<int64_t> Given;
  int64_t Low = 0;
  int64_t High = 0;
  Site GivenFrom;
  Site SizeFrom;
};

struct ShapeClash : Fact {
  llvm::StringRef Loss;
  bool TargetIsColumn = false;
  bool Throws = false;
  Site InputFrom;
  Site TargetFrom;
};

struct DeviceClash : Chain {
  /// The program chooses the device as it runs, and may choose the CPU.
  bool AtRunTime = false;
};

struct IdleForward : Fact {
  /// For a call that only passes the result on, the call inside it.
  Site Inner;
  /// A guard here would also cover code that trains.
  bool TrainsLater = false;
  /// Only its file knows whether its parameters are frozen.
  bool IsScript = false;
};

struct StaleGradients : Fact {
  Site Step;
};

struct Unregistered : Fact {
  /// The store, which has the member's name.
  const ir::Node *Store = nullptr;
  bool IsTensor = false;
  bool Replaces = false;
  bool HasParameters = true;
};

struct LostWrite : Fact {
  enum Target : uint8_t { Handle, View, Parameter, Copy };
  Target To = Handle;
  Site Taken;
};

struct LaunchFault : Chain {
  const ir::Node *Launch = nullptr;
  /// The innermost caller that takes tensors.
  const ir::Symbol *Entry = nullptr;
};

} // namespace torchtidy::analysis

#endif // LIBTORCH_TIDY_ANALYSIS_FACTS_H
