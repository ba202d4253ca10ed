//===- NanSearch.h - Where a NaN or an infinity began -----------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_RUNTIME_SHIM_NANSEARCH_H
#define LIBTORCH_TIDY_RUNTIME_SHIM_NANSEARCH_H

#include "Threads.h"

namespace torchtidy::shim {

/// The operation that made a value that is not finite.
struct NanOrigin;
using SharedOrigin = std::shared_ptr<const NanOrigin>;

/// What became of such a value.
enum class NanFate : uint8_t {
  Made,
  /// An operation turned it into finite values, as a softmax does a mask.
  Absorbed,
  /// The program read it as a number.
  Number,
  Gradient,
  Loss
};

/// Whether `--find-nan` was given, and has not yet found what it looks for.
bool isSearchingForNan();

/// Call these as each outermost operation starts and ends.
[[gnu::cold, gnu::noinline]] void
searchArguments(const at::RecordFunction &Call, ThreadState &Thread);
[[gnu::cold, gnu::noinline]] void searchResults(const at::RecordFunction &Call,
                                                ThreadState &Thread);

/// Whether it is a dense floating tensor whose values may be read now.
bool hasReadableValues(const at::Tensor &Tensor);

// These need stateMutex().
/// Null if there is none, or no search.
SharedOrigin nanOriginOf(const at::Tensor &Tensor);
/// `At` is the operation that made the loss, or met the value.
void writeNanOrigin(const NanOrigin &Origin, NanFate Fate, uint64_t Steps,
                    const Site *At);

} // namespace torchtidy::shim

#endif // LIBTORCH_TIDY_RUNTIME_SHIM_NANSEARCH_H
