//===- Version.cpp - Which release of LibTorch some headers are -----------===//

#include "libtorch-tidy/Model/Version.h"

using namespace llvm;

namespace torchtidy {

VersionTuple readTorchVersion(const Twine &Include,
                              function_ref<std::string(const Twine &)> Read) {
  const std::string Text =
      Read(Include + "/torch/headeronly/version.h") +
      Read(Include + "/torch/csrc/api/include/torch/version.h");
  const auto Part = [&](StringRef Name) -> std::optional<unsigned> {
    const std::string Definition = "#define TORCH_VERSION_" + Name.str();
    StringRef Rest = StringRef(Text).split(Definition).second.ltrim();
    unsigned Number = 0;
    return Rest.consumeInteger(10, Number) ? std::nullopt
                                           : std::optional(Number);
  };
  const std::optional<unsigned> Major = Part("MAJOR"), Minor = Part("MINOR");
  if (!Major || !Minor)
    return {};
  return VersionTuple(*Major, *Minor, Part("PATCH").value_or(0));
}

VersionTuple withoutPatch(VersionTuple Version) {
  const std::optional<unsigned> Minor = Version.getMinor();
  return Minor ? VersionTuple(Version.getMajor(), *Minor) : Version;
}

} // namespace torchtidy
