//===- Pages.cpp - The manual's page for each check -----------------------===//

#include "libtorch-tidy/Report/Pages.h"

namespace torchtidy {

static constexpr std::pair<const char *, const char *> Pages[] = {
#include "Pages.inc"
};

llvm::StringRef checkPage(llvm::StringRef Check) {
  for (const auto &[Name, Text] : Pages)
    if (Check == Name)
      return Text;
  return {};
}

} // namespace torchtidy
