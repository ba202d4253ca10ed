//===- Text.cpp - Encodings, and work on whole texts ----------------------===//

#include "libtorch-tidy/Support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace torchtidy {

StringRef withoutByteOrderMark(StringRef Bytes) {
  Bytes.consume_front("\xEF\xBB\xBF");
  return Bytes;
}

Expected<std::string> decodeText(std::string Bytes) {
  if (const ArrayRef Wide(Bytes.data(), Bytes.size());
      hasUTF16ByteOrderMark(Wide)) {
    std::string Narrow;
    if (!convertUTF16ToUTF8String(Wide, Narrow))
      return createStringError("it is not valid UTF-16; save it as UTF-8");
    return Narrow;
  }
  Bytes.erase(0, Bytes.size() - withoutByteOrderMark(Bytes).size());
  return Bytes;
}

std::string validUtf8(StringRef Text) {
  return json::isUTF8(Text) ? Text.str() : json::fixUTF8(Text);
}

std::string replaceAll(StringRef Text, StringRef From, StringRef To) {
  if (From.empty())
    return Text.str();
  SmallVector<StringRef> Parts;
  Text.split(Parts, From);
  return join(Parts, To);
}

uint64_t hashContents(StringRef Bytes) { return xxh3_64bits(Bytes) | 1; }

} // namespace torchtidy
