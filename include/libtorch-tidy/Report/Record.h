//===- Record.h - Reading a report's JSON -----------------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_REPORT_RECORD_H
#define LIBTORCH_TIDY_REPORT_RECORD_H

#include "llvm/Support/JSON.h"

namespace torchtidy {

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

/// For a row of a run's memory: its variable, and the container that holds it.
std::string describeHolder(const Record &Row);
/// For a row that has no source line.
std::string describeUnknownPlace(const Record &Row);
/// For one of a run's processes. Empty if its trace does not say.
std::string describeResident(const Record &Process);

} // namespace torchtidy

#endif // LIBTORCH_TIDY_REPORT_RECORD_H
