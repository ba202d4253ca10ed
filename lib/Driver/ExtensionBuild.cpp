//===- ExtensionBuild.cpp - The build.ninja of an extension ---------------===//

#include "ExtensionBuild.h"
#include "ResponseFiles.h"
#include "Tree.h"
#include "libtorch-tidy/Report/Json.h"
#include "libtorch-tidy/Support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace torchtidy::driver {

/// Ninja writes `$` before a space, a colon or itself.
static std::string unescape(StringRef Text) {
  std::string Plain;
  for (size_t I = 0; I < Text.size(); ++I)
    Plain += Text[I += Text[I] == '$' && I + 1 < Text.size()];
  return Plain;
}

std::optional<std::string> extensionCommands(StringRef Dir) {
  const std::string Text = readFile(Dir + "/build.ninja");
  if (!StringRef(Text).contains("\npost_cflags ="))
    return std::nullopt;
  StringMap<std::string> Variables;
  json::Array Commands;
  for (const StringRef Line : split(Text, '\n')) {
    if (!Line.starts_with("build ")) {
      Variables[Line.split('=').first.rtrim()] =
          unescape(Line.split('=').second);
      continue;
    }
    const auto [Rule, Source] = Line.rsplit(": ").second.split(' ');
    if (Rule != "compile" && Rule != "cuda_compile")
      continue;
    const std::string Prefix = Rule == "compile" ? "" : "cuda_";
    std::vector<std::string> Words = splitWords(
        (Rule == "compile" ? "c++ " : "nvcc ") + Variables[Prefix + "cflags"] +
            " " + Variables[Prefix + "post_cflags"],
        /*AsWindows=*/false);
    Words.push_back(unescape(Source.trim()));
    Commands.push_back(
        json::Object{{"directory", jsonText(Dir)},
                     {"file", jsonText(Words.back())},
                     {"arguments", json::Array(map_range(Words, jsonText))}});
  }
  return formatv("{0}", json::Value(std::move(Commands)));
}

} // namespace torchtidy::driver
