//===- Record.cpp - Words that a run's text and its page share ------------===//

#include "libtorch-tidy/Report/Record.h"
#include "libtorch-tidy/Report/Display.h"

using namespace llvm;

namespace torchtidy {

std::string describeHolder(const Record &Row) {
  const StringRef Variable = Row.text("variable"), In = Row.text("holder");
  if (In.empty() || In == Variable)
    return Variable.str();
  return (Variable + (In.starts_with("(") ? " " : " in ") + In).str();
}

std::string describeUnknownPlace(const Record &Row) {
  for (const StringRef Key : {"place", "function"})
    if (!Row.text(Key).empty())
      return Row.text(Key).str();
  return "library code";
}

std::string describeResident(const Record &Process) {
  const int64_t Most = Process.number("resident_bytes");
  const int64_t Settled = Process.number("resident_bytes_after_first_step");
  if (!Most)
    return "";
  return "resident memory reached " + formatBytes(Most) +
         (Settled ? ", " + formatBytes(Most - Settled) +
                        " more than after the first step"
                  : "");
}

} // namespace torchtidy
