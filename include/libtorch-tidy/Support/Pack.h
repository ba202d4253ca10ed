//===- Pack.h - Plain values as bytes ---------------------------*- C++ -*-===//
//
// For what one build of the program writes and reads back, such as a cached
// result. A struct takes part through a `fields` function that ties its
// members.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_SUPPORT_PACK_H
#define LIBTORCH_TIDY_SUPPORT_PACK_H

#include "llvm/Support/DataExtractor.h"
#include "llvm/Support/LEB128.h"
#include "llvm/Support/raw_ostream.h"
#include <optional>
#include <string>
#include <tuple>
#include <vector>

namespace torchtidy {
namespace packing {

struct Writer {
  template <class T> void operator()(const T &V) {
    if constexpr (std::is_integral_v<T> || std::is_enum_v<T>)
      llvm::encodeULEB128(static_cast<uint64_t>(V), OS);
    else
      std::apply([this](const auto &...Each) { ((*this)(Each), ...); },
                 fields(const_cast<T &>(V)));
  }
  void operator()(const std::string &Text) {
    (*this)(Text.size());
    OS << Text;
  }
  template <class T> void operator()(const std::vector<T> &List) {
    (*this)(List.size());
    for (const T &One : List)
      (*this)(One);
  }

  llvm::raw_ostream &OS;
};

struct Reader {
  template <class T> void operator()(T &V) {
    if constexpr (std::is_integral_v<T> || std::is_enum_v<T>)
      V = static_cast<T>(Data.getULEB128(At));
    else
      std::apply([this](auto &...Each) { ((*this)(Each), ...); }, fields(V));
  }
  void operator()(std::string &Text) {
    Text = Data.getBytes(At, Data.getULEB128(At)).str();
  }
  template <class T> void operator()(std::vector<T> &List) {
    for (uint64_t Left = Data.getULEB128(At); Left && At; --Left)
      (*this)(List.emplace_back());
  }

  llvm::DataExtractor Data;
  llvm::DataExtractor::Cursor At{0};
};

} // namespace packing

template <class T> std::string pack(const T &V) {
  std::string Bytes;
  llvm::raw_string_ostream OS(Bytes);
  packing::Writer{OS}(V);
  return Bytes;
}

/// Nothing if the bytes end too soon.
template <class T> std::optional<T> unpack(llvm::StringRef Bytes) {
  packing::Reader Read{{Bytes, /*IsLittleEndian=*/true, /*AddressSize=*/8}};
  T V;
  Read(V);
  if (llvm::errorToBool(Read.At.takeError()))
    return std::nullopt;
  return V;
}

} // namespace torchtidy

#endif // LIBTORCH_TIDY_SUPPORT_PACK_H
