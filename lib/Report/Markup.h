//===- Markup.h - What the parts of the page share --------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_REPORT_MARKUP_H
#define LIBTORCH_TIDY_LIB_REPORT_MARKUP_H

#include "libtorch-tidy/Report/Display.h"
#include "libtorch-tidy/Report/Record.h"
#include "libtorch-tidy/Report/SourceFiles.h"
#include "libtorch-tidy/Support/Paths.h"
#include "llvm/ADT/StringExtras.h"

namespace torchtidy::html {

/// Whatever is not our own markup reaches the page through this.
inline std::string escaped(llvm::StringRef Text) {
  std::string Safe;
  llvm::raw_string_ostream OS(Safe);
  llvm::printHTMLEscaped(printable(Text), OS);
  return Safe;
}

/// `file:line`, escaped. Without debug information there is only a function.
inline std::string place(llvm::StringRef File, int64_t Line,
                         llvm::StringRef Function = {}) {
  if (Line)
    return escaped(checkoutPath(File)) + ":" + llvm::itostr(Line);
  return escaped(!Function.empty() ? Function.str()
                 : !File.empty()   ? checkoutPath(File)
                                   : "an unknown place");
}

inline std::string placeOfRow(const Record &Row) {
  return place(Row.text("file"), Row.number("line"), describeUnknownPlace(Row));
}

/// The chart and the tables of a run's memory.
void writeMemory(const Record &Report, SourceFiles &Sources,
                 llvm::raw_ostream &OS);
/// A band for each of `Rows`, which must not be empty, and one for the rest of
/// the device's total.
void writeChart(const Record &Device, llvm::ArrayRef<Record> Rows, bool BySteps,
                llvm::raw_ostream &OS);

} // namespace torchtidy::html

#endif // LIBTORCH_TIDY_LIB_REPORT_MARKUP_H
