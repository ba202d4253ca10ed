//===- ProcessMemory.h - Reading another process ----------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_CONFIRM_HOLDERS_PROCESSMEMORY_H
#define LIBTORCH_TIDY_LIB_CONFIRM_HOLDERS_PROCESSMEMORY_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace torchtidy::confirm {

constexpr uint64_t WordBytes = 8;

struct Mapping {
  uint64_t Begin = 0;
  uint64_t End = 0;
  uint64_t FileOffset = 0;
  bool Readable = false;
  bool Writable = false;
  bool Executable = false;
  /// A file, a name such as "[heap]", or empty.
  std::string Path;
};

/// Where an executable or a shared library has been loaded.
struct LoadedImage {
  uint64_t Bias = 0;
  /// The address of `.eh_frame_hdr`, or 0.
  uint64_t FrameIndex = 0;
  /// The size of its thread-local variables, with padding.
  uint64_t ThreadLocalBytes = 0;
};

/// The kernel does the reading, so a bad address fails and harms nothing. Each
/// page is read once.
class ProcessMemory {
public:
  static constexpr uint64_t PageBytes = 4096;

  explicit ProcessMemory(int Pid);

  int pid() const { return Pid; }
  llvm::ArrayRef<Mapping> mappings() const { return Mappings; }
  const Mapping *mappingAt(uint64_t Address) const;
  std::optional<LoadedImage> imageOf(const Mapping &Part);

  bool read(uint64_t Address, void *Into, uint64_t Bytes);
  /// Keeps no copy, for what is large and read once.
  bool readOnce(uint64_t Address, void *Into, uint64_t Bytes) const;
  /// Zero if it cannot be read.
  template <typename T> T get(uint64_t Address) {
    T Value{};
    return read(Address, &Value, sizeof Value) ? Value : T{};
  }
  uint64_t word(uint64_t Address) { return get<uint64_t>(Address); }
  /// Up to the first null character. Empty if there is none nearby.
  std::string text(uint64_t Address);

  /// Lets the pages of a range be read again.
  void forget(uint64_t Begin, uint64_t End);
  /// Gives an address to a value that has none, such as one in registers.
  uint64_t invent(llvm::ArrayRef<uint8_t> Value);

private:
  using Page = std::array<uint8_t, PageBytes>;
  const Page *page(uint64_t Number);

  int Pid;
  std::vector<Mapping> Mappings;
  /// Null for a page that cannot be read.
  llvm::DenseMap<uint64_t, std::unique_ptr<Page>> Pages;
  /// In the kernel's half of the address space.
  uint64_t NextInvented = 0xffff'9000'0000'0000;
};

} // namespace torchtidy::confirm

#endif // LIBTORCH_TIDY_LIB_CONFIRM_HOLDERS_PROCESSMEMORY_H
