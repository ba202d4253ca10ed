//===- Kind.cpp - The roles that C++ types play ---------------------------===//

#include "libtorch-tidy/Model/Kind.h"

using namespace llvm;

namespace torchtidy {

static constexpr StringLiteral Names[] = {
    "other",    "void",     "bool",   "int",          "real",    "string",
    "stream",   "tensor",   "dtype",  "device",       "options", "settings",
    "guard",    "list",     "map",    "tuple",        "wrapper", "function",
    "pointer",  "owner",    "record", "module",       "script",  "optimizer",
    "data",     "context",  "thread", "device-guard", "scope",   "queue",
    "accessor", "compiled", "extent", "buffer",       "image"};
static_assert(std::size(Names) == KindCount);

StringRef kindName(Kind K) { return Names[static_cast<size_t>(K)]; }

std::optional<Kind> kindFromName(StringRef Name) {
  for (unsigned I = 0; I < KindCount; ++I)
    if (Names[I] == Name)
      return static_cast<Kind>(I);
  return std::nullopt;
}

} // namespace torchtidy
