//===- Markup.h - What the parts of the page share --------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_REPORT_MARKUP_H
#define LIBTORCH_TIDY_LIB_REPORT_MARKUP_H

#include "libtorch-tidy/Report/Display.h"
#include "libtorch-tidy/Report/SourceFiles.h"
#include "libtorch-tidy/Support/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

namespace torchtidy::html {

/// Whatever is not our own markup reaches the page through this.
inline std::string escaped(llvm::StringRef Text) {
  std::string Safe;
  llvm::raw_string_ostream OS(Safe);
  llvm::printHTMLEscaped(printable(Text), OS);
  return Safe;
}

/// A JSON object whose missing members read as empty.
class Record {
public:
  explicit Record(const llvm::json::Object *Fields) : Fields(Fields) {}

  llvm::StringRef text(llvm::StringRef Key) const {
    return Fields ? Fields->getString(Key).value_or("") : "";
  }
  int64_t number(llvm::StringRef Key) const {
    return Fields ? Fields->getInteger(Key).value_or(0) : 0;
  }
  bool flag(llvm::StringRef Key) const {
    return Fields && Fields->getBoolean(Key).value_or(false);
  }
  Record record(llvm::StringRef Key) const {
    return Record(Fields ? Fields->getObject(Key) : nullptr);
  }
  llvm::ArrayRef<llvm::json::Value> values(llvm::StringRef Key) const {
    const llvm::json::Array *List = Fields ? Fields->getArray(Key) : nullptr;
    if (!List)
      return {};
    return {List->data(), List->size()};
  }
  std::vector<Record> records(llvm::StringRef Key) const {
    std::vector<Record> List;
    for (const llvm::json::Value &V : values(Key))
      List.emplace_back(V.getAsObject());
    return List;
  }

private:
  const llvm::json::Object *Fields;
};

/// `file:line`, escaped. Without debug information there is only a function.
inline std::string place(llvm::StringRef File, int64_t Line,
                         llvm::StringRef Function = {}) {
  if (Line)
    return escaped(checkoutPath(File)) + ":" + llvm::itostr(Line);
  return escaped(!Function.empty() ? Function.str()
                 : !File.empty()   ? checkoutPath(File)
                                   : "an unknown place");
}

/// The chart and the tables of a run's memory.
void writeMemory(const Record &Report, llvm::raw_ostream &OS);

} // namespace torchtidy::html

#endif // LIBTORCH_TIDY_LIB_REPORT_MARKUP_H
