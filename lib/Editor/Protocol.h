//===- Protocol.h - Places in files, as editors name them -------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_EDITOR_PROTOCOL_H
#define LIBTORCH_TIDY_LIB_EDITOR_PROTOCOL_H

#include "llvm/Support/JSON.h"

namespace torchtidy::editor {

/// The member at the end of a chain of keys; null if there is none.
const llvm::json::Value &at(const llvm::json::Value &Root,
                            std::initializer_list<llvm::StringRef> Keys);
/// Empty unless it is a string, or an array.
llvm::StringRef stringOf(const llvm::json::Value &V);
const llvm::json::Array &arrayOf(const llvm::json::Value &V);

/// Empty unless it is a `file:` URI.
std::string pathOf(llvm::StringRef Uri);
std::string uriOf(llvm::StringRef Path);

/// What a column counts.
enum class Encoding : uint8_t { Utf8, Utf16, Utf32 };

/// Both count from zero.
struct Point {
  static Point from(const llvm::json::Value &Position);
  bool operator<=(Point O) const {
    return std::pair(Line, Column) <= std::pair(O.Line, O.Column);
  }

  int64_t Line = 0, Column = 0;
};

struct Range {
  static Range from(const llvm::json::Value &V);
  bool touches(Range O) const { return Start <= O.End && O.Start <= End; }

  Point Start, End;
};

llvm::json::Value toJSON(Point P);
llvm::json::Value toJSON(Range R);

/// Converts between points and byte offsets. The text must outlive it.
class Lines {
public:
  Lines(llvm::StringRef Text, Encoding Counts);

  size_t offset(Point P) const;
  Point point(size_t Offset) const;
  Range range(size_t Begin, size_t End) const {
    return {point(Begin), point(End)};
  }

private:
  int64_t width(unsigned char Byte) const;

  llvm::StringRef Text;
  Encoding Counts;
  std::vector<size_t> Starts;
};

} // namespace torchtidy::editor

#endif // LIBTORCH_TIDY_LIB_EDITOR_PROTOCOL_H
