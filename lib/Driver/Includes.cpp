//===- Includes.cpp - Following includes without parsing ------------------===//

#include "Includes.h"
#include "Options.h"
#include "Tree.h"
#include "libtorch-tidy/Support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace torchtidy::driver {

bool isTorchInclude(StringRef Spelling) {
  return is_contained({"torch", "ATen", "c10"}, Spelling.split('/').first) &&
         Spelling.contains('/');
}

const IncludeScanner::File &IncludeScanner::read(StringRef Path) {
  const auto [It, New] = Files.try_emplace(Path);
  File &F = It->second;
  if (!New)
    return F;
  std::string Contents;
  if (Error E = readStart(Path, MaxSourceBytes + 1).moveInto(Contents))
    F.Unreadable = toString(std::move(E));
  F.TooLarge = Contents.size() > MaxSourceBytes;
  F.IsUtf16 = hasUTF16ByteOrderMark({Contents.data(), Contents.size()});
  // Clang rejects UTF-16, which must then be reported rather than passed over.
  erase(Contents, '\0');
  StringRef Text = Contents;
  Text = Text.ltrim("\xEF\xBB\xBF\xFE\xFF");
  F.MentionsTorch = Text.contains("torch::") || Text.contains("at::Tensor");
  while (!Text.empty()) {
    StringRef Line = Text.take_front(Text.find_first_of("\r\n"));
    Text = Text.substr(Line.size() + 1);
    Line = Line.ltrim();
    if (!Line.consume_front("#") ||
        !(Line = Line.ltrim()).consume_front("include"))
      continue;
    Line = Line.ltrim();
    const bool Angled = Line.starts_with("<");
    if (Angled || Line.starts_with("\""))
      F.Directives.push_back(
          {Line.drop_front().split(Angled ? '>' : '"').first.str(), Angled});
  }
  return F;
}

bool IncludeScanner::exists(const Twine &Path) {
  const auto [It, New] = Existing.try_emplace(Path.str());
  if (sys::fs::file_status Status; New)
    It->second =
        !sys::fs::status(It->first(), Status) && !sys::fs::is_directory(Status);
  return It->second;
}

std::optional<std::string> IncludeScanner::locate(const Command &C,
                                                  const Directive &D,
                                                  StringRef Includer) {
  const StringRef Beside = sys::path::parent_path(Includer);
  if (sys::path::is_absolute(D.Spelling))
    return exists(D.Spelling) ? std::optional(D.Spelling) : std::nullopt;
  if (!D.Angled && exists(Beside + "/" + D.Spelling))
    return absolutePath(D.Spelling, Beside);
  for (const IncludeDir &Dir : C.Includes)
    if ((!D.Angled || Dir.Flag != "-iquote") &&
        exists(Dir.Path + "/" + D.Spelling))
      return Dir.Flag == "-I" || Dir.Flag == "-iquote"
                 ? absolutePath(D.Spelling, Dir.Path)
                 : "";
  return std::nullopt;
}

IncludeScanner::Closure IncludeScanner::closure(const Command &C,
                                                Resolver Missing) {
  Closure Found;
  std::vector<std::string> Pending{C.File};
  const auto Follow = [&](const Directive &D, StringRef Includer) {
    const std::optional<std::string> Located = locate(C, D, Includer);
    // A project may keep headers of its own in a folder named torch.
    const bool Own = Located && !Located->empty() &&
                     !exists(StringRef(*Located).drop_back(D.Spelling.size()) +
                             "ATen/ATen.h") &&
                     !StringRef(*Located).contains("/torch/csrc/api/include/");
    if (isTorchInclude(D.Spelling) && !Own) {
      if (!is_contained(Found.TorchHeaders, D.Spelling))
        Found.TorchHeaders.push_back(D.Spelling);
      return;
    }
    const std::string Path = Located   ? *Located
                             : Missing ? Missing(D, Includer)
                                       : "";
    if (!Path.empty() && Found.Headers.insert(Path).second)
      Pending.push_back(Path);
  };
  // Clang reports such a header, but Clang 22 crashes on such a source.
  if (read(C.File).IsUtf16)
    Found.Problem = "it is in UTF-16; save it as UTF-8";
  for (const std::string &Header : C.Forced)
    Follow({Header, false}, C.File);
  for (size_t I = 0; I < Pending.size(); ++I) {
    // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): it grows.
    const std::string Path = Pending[I];
    const File &F = read(Path);
    Found.MentionsTorch |= F.MentionsTorch;
    // Clang would wait on a pipe, and fill the memory from a device.
    const bool MayNotEnd = !F.Unreadable.empty() && exists(Path) &&
                           !sys::fs::is_regular_file(Path);
    if (Found.Problem.empty() && (F.TooLarge || MayNotEnd))
      Found.Problem =
          "cannot read '" + Path + "': " +
          (F.TooLarge ? toString(tooLarge(MaxSourceBytes)) : F.Unreadable);
    for (const Directive &D : F.Directives)
      Follow(D, Path);
  }
  return Found;
}

} // namespace torchtidy::driver
