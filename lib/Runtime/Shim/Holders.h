//===- Holders.h - Find the variable that a tensor is kept in ---*- C++ -*-===//

#ifndef LIBTORCH_TIDY_RUNTIME_SHIM_HOLDERS_H
#define LIBTORCH_TIDY_RUNTIME_SHIM_HOLDERS_H

#include <vector>

namespace torchtidy::shim {

struct Site;

/// The oldest of several held tensors from one site.
struct KeptTensor {
  const void *Tensor = nullptr;
  const Site *Creator = nullptr;
  const Site *StorageCreator = nullptr; ///< May be null.
};

/// Writes to the trace the chains of pointers that lead to each of `Wanted`
/// from the calling thread's frames and from globals. Most are coincidences;
/// the report keeps one that agrees with the program's types.
void recordHolders(const std::vector<KeptTensor> &Wanted);

} // namespace torchtidy::shim

#endif // LIBTORCH_TIDY_RUNTIME_SHIM_HOLDERS_H
