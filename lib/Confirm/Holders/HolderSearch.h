//===- HolderSearch.h - Who holds a process's tensors -----------*- C++ -*-===//
//
// docs/memory-holders.md describes the search.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_LIB_CONFIRM_HOLDERS_HOLDERSEARCH_H
#define LIBTORCH_TIDY_LIB_CONFIRM_HOLDERS_HOLDERSEARCH_H

#include <cstdint>
#include <memory>
#include <string>

namespace torchtidy::confirm {

/// Keeps what it learns of binaries from one search to the next.
class HolderSearch {
public:
  HolderSearch();
  ~HolderSearch();
  HolderSearch(const HolderSearch &) = delete;
  HolderSearch &operator=(const HolderSearch &) = delete;

  /// The answer to `protocol::HoldersRequest`. Empty if the process cannot be
  /// read, or its debug information has not been read to the end.
  std::string answer(int Pid, uint64_t QueryAddress);

  /// Reads a little more debug information, and returns whether there was any.
  bool prepare();

private:
  class State;
  std::unique_ptr<State> Kept;
};

} // namespace torchtidy::confirm

#endif // LIBTORCH_TIDY_LIB_CONFIRM_HOLDERS_HOLDERSEARCH_H
