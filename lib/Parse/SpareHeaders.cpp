//===- SpareHeaders.cpp - Our stand-ins for absent headers ----------------===//

#include "SpareHeaders.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include <optional>

using namespace llvm;

namespace torchtidy::driver {
namespace {

struct Embedded {
  StringLiteral Spelling, Text;
};

constexpr Embedded Headers[] = {
#include "stand-ins.inc"
};

constexpr StringLiteral Aliases =
#include "aliases.inc"
    ;

/// Each pattern with its target.
ArrayRef<std::pair<StringRef, StringRef>> aliases() {
  static const auto All = [] {
    std::vector<std::pair<StringRef, StringRef>> Rows;
    for (const StringRef Line : split(Aliases, '\n'))
      if (!Line.empty() && !Line.starts_with("#")) {
        const auto [Target, Patterns] = Line.split(": ");
        for (const StringRef Pattern : split(Patterns, ' '))
          Rows.emplace_back(Pattern, Target);
      }
    return Rows;
  }();
  return All;
}

/// A `*` in `Pattern` stands for any text. It has at most one.
bool matches(StringRef Pattern, StringRef Spelling) {
  const auto [Head, Tail] = Pattern.split('*');
  return Head == Pattern
             ? Pattern == Spelling
             : Spelling.consume_front(Head) && Spelling.ends_with(Tail);
}

bool isOfToolkit(StringRef Spelling) {
  return !Spelling.starts_with("cudnn") &&
         any_of(std::initializer_list<StringRef>{"cu*", "thrust/*", "device_*",
                                                 "vector_*", "*_types.h",
                                                 "host_defines.h", "mma.h",
                                                 "cooperative_groups*"},
                [&](StringRef Pattern) { return matches(Pattern, Spelling); });
}

std::optional<std::string> textOf(StringRef Spelling) {
  if (Spelling.consume_front(WithoutToolkit.substr(SpareHeaders.size() + 1))) {
    if (!Spelling.consume_front("/") || !isOfToolkit(Spelling) ||
        !textOf(Spelling))
      return std::nullopt;
    return ("#include <" + SpareHeaders + "/" + Spelling + ">\n").str();
  }
  for (const Embedded &Header : Headers)
    if (Header.Spelling == Spelling)
      return Header.Text.str();
  for (const auto &[Pattern, Target] : aliases())
    if (matches(Pattern, Spelling))
      return ("#include <" + Target + ">\n").str();
  return std::nullopt;
}

/// Makes each file when Clang first asks for it, since a pattern stands for
/// any number of them.
class StandInFileSystem : public vfs::InMemoryFileSystem {
public:
  ErrorOr<vfs::Status> status(const Twine &Path) override {
    provide(Path);
    return InMemoryFileSystem::status(Path);
  }

  ErrorOr<std::unique_ptr<vfs::File>>
  openFileForRead(const Twine &Path) override {
    provide(Path);
    return InMemoryFileSystem::openFileForRead(Path);
  }

private:
  void provide(const Twine &Path) {
    SmallString<256> Buffer;
    StringRef Spelling = Path.toStringRef(Buffer);
    if (!Spelling.consume_front(SpareHeaders) || Spelling.contains(".."))
      return;
    if (const std::optional<std::string> Text = textOf(Spelling.ltrim('/')))
      addFile(Path, 0, MemoryBuffer::getMemBufferCopy(*Text));
    // Clang looks for a header's folder before the header.
    else if (!sys::path::has_extension(Spelling))
      addFile(Path + "/.folder", 0, MemoryBuffer::getMemBuffer(""));
  }
};

} // namespace

bool isWholeStandIn(StringRef Path) {
  const StringRef Spelling = Path.substr(SpareHeaders.size() + 1);
  return Path == NvccOverloads ||
         is_contained({"omp.h", "ATen/cuda/CUDAConfig.h", "THC/THCAtomics.cuh"},
                      Spelling) ||
         is_contained(aliases(), std::pair<StringRef, StringRef>(
                                     Spelling, "libtorch-tidy/empty.h"));
}

IntrusiveRefCntPtr<vfs::FileSystem> spareHeaders() {
  return makeIntrusiveRefCnt<StandInFileSystem>();
}

} // namespace torchtidy::driver
