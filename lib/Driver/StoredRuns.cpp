//===- StoredRuns.cpp - The analysis's results, in the cache --------------===//

#include "StoredRuns.h"

namespace torchtidy::driver {

static std::string fileFor(uint64_t Name) {
  return Cache::nameFor(
      {TORCHTIDY_ANALYSIS_HASH, Cache::loweringHash(), std::to_string(Name)},
      ".run");
}

std::optional<std::string> StoredRuns::load(uint64_t Name) {
  if (const auto Known = InMemory.find(Name); Known != InMemory.end())
    return Known->second;
  std::optional<Entry> Found =
      Files ? Files->load(fileFor(Name)) : std::nullopt;
  return Found ? std::optional(std::move(Found->Payload)) : std::nullopt;
}

void StoredRuns::save(uint64_t Name, std::string Contents) {
  if (Files)
    Files->store(fileFor(Name), {{}, std::move(Contents)});
  else
    InMemory[Name] = std::move(Contents);
}

} // namespace torchtidy::driver
