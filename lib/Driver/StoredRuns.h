//===- StoredRuns.h - The analysis's results, in the cache ------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_DRIVER_STOREDRUNS_H
#define LIBTORCH_TIDY_LIB_DRIVER_STOREDRUNS_H

#include "libtorch-tidy/Analysis/Analysis.h"
#include "libtorch-tidy/Parse/Cache.h"

namespace torchtidy::driver {

class StoredRuns : public analysis::RunStore {
public:
  /// Without a cache, they last as long as this object.
  explicit StoredRuns(Cache *Files) : Files(Files) {}

  std::optional<std::string> load(uint64_t Name) override;
  void save(uint64_t Name, std::string Contents) override;

private:
  Cache *Files;
  std::map<uint64_t, std::string> InMemory;
};

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_LIB_DRIVER_STOREDRUNS_H
