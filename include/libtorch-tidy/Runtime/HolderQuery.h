//===- HolderQuery.h - Asking the driver who holds tensors ------*- C++ -*-===//
//
// The shim knows the live tensors and the driver knows the program's types. So
// the shim lays these structures out in its own memory, sends their address,
// and waits while the driver reads the process.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_RUNTIME_HOLDERQUERY_H
#define LIBTORCH_TIDY_RUNTIME_HOLDERQUERY_H

#include <cstdint>

namespace torchtidy::protocol {

/// An address that a scan of memory does not take for a pointer.
class HiddenAddress {
public:
  HiddenAddress(const void *Pointer = nullptr)
      : Complement(~reinterpret_cast<uintptr_t>(Pointer)) {}
  uint64_t get() const { return ~Complement; }

private:
  uint64_t Complement;
};

struct LiveTensor {
  HiddenAddress Impl;
  /// Its hooks, a `std::vector` of `std::function`s, if it has any.
  HiddenAddress Hooks;
  /// Its storage's bytes, if they are in the host's memory.
  HiddenAddress Data;
  int64_t StorageBytes = 0;
  /// Where it was made and where its storage was, or 0.
  uint32_t Site = 0;
  uint32_t StorageSite = 0;
  /// A number that the tensors of one storage share, or -1.
  int32_t Storage = -1;
  /// References to it other than those of views, graphs and `grad`.
  int32_t References = 0;
  /// Positions in the query, or -1: the tensor whose gradient this is, and the
  /// oldest held tensor whose graph keeps this one.
  int32_t GradientOf = -1;
  int32_t InGraphOf = -1;
  /// A position in the record's `devices`.
  uint16_t Device = 0;
  /// Not zero if something other than the query's tensors shares its storage.
  uint16_t HasUnseenAliases = 0;
};

/// x86-64's registers in DWARF's order. The last is the instruction pointer.
constexpr int RegisterCount = 17;

struct HolderQuery {
  /// Tells a query from whatever took its place after the shim stopped waiting.
  static constexpr uint64_t Mark = 0x31737265646c6f68;
  uint64_t Marked = Mark;
  /// An array of `LiveTensor`, oldest first.
  uint64_t Tensors = 0;
  uint64_t Count = 0;
  /// Of the thread that asks. Only the registers that a call preserves are set.
  uint64_t Registers[RegisterCount] = {};
  uint64_t ThreadPointer = 0;
  int64_t ThreadId = 0;
  /// The sizes of `c10::intrusive_ptr_target` and `c10::ivalue::Object`.
  uint64_t CountedBytes = 0;
  uint64_t ScriptObjectBytes = 0;
};

/// The shim waits this long. It is less than other threads stay paused for.
constexpr int HolderQueryMilliseconds = 4000;

} // namespace torchtidy::protocol

#endif // LIBTORCH_TIDY_RUNTIME_HOLDERQUERY_H
