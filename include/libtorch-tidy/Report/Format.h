//===- Format.h - What `--format` chooses -----------------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_REPORT_FORMAT_H
#define LIBTORCH_TIDY_REPORT_FORMAT_H

#include <cstdint>

namespace torchtidy {

enum class Format : uint8_t { Text, Json, Sarif, GitHub, GitLab, Html };

} // namespace torchtidy

#endif // LIBTORCH_TIDY_REPORT_FORMAT_H
