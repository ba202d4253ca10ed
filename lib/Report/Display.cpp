//===- Display.cpp - Text and numbers for people to read ------------------===//

#include "libtorch-tidy/Report/Display.h"
#include "libtorch-tidy/Support/Text.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace torchtidy {

std::string printable(StringRef Text) {
  std::string Shown;
  for (const char C : withoutByteOrderMark(Text))
    if (C == '\t')
      Shown += "    ";
    else
      Shown += static_cast<unsigned char>(C) < ' ' || C == '\x7F' ? '?' : C;
  return validUtf8(Shown);
}

std::string formatBytes(int64_t Bytes) {
  if (Bytes < 1024)
    return std::to_string(Bytes) + " B";
  auto Amount = static_cast<double>(Bytes);
  const char *Unit = "";
  for (const char *Next : {"KiB", "MiB", "GiB", "TiB", "PiB"})
    if (Amount >= 1024) {
      Amount /= 1024;
      Unit = Next;
    }
  return llvm::formatv("{0:F1} {1}", Amount, Unit);
}

std::string countOf(int64_t Count, StringRef Noun) {
  const char *Plural = Noun.ends_with("s") || Noun.ends_with("x") ? "es" : "s";
  return std::to_string(Count) + " " + Noun.str() + (Count == 1 ? "" : Plural);
}

} // namespace torchtidy
