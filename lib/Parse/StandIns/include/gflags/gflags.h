// gflags.
#pragma once
// LibTorch tests for this.
#define GFLAGS_GFLAGS_H_
#include <cstdint>
#include <string>

namespace google {
uint32_t ParseCommandLineFlags(int *, char ***, bool);
void SetUsageMessage(const std::string &),
    SetVersionString(const std::string &), ShutDownCommandLineFlags();
} // namespace google
namespace gflags {
using namespace google;
}

// The default is left out, since the command line may give any value.
#define DECLARE_bool(Name) extern bool FLAGS_##Name
#define DEFINE_bool(Name, ...) extern bool FLAGS_##Name
#define DECLARE_int32(Name) extern int32_t FLAGS_##Name
#define DEFINE_int32(Name, ...) extern int32_t FLAGS_##Name
#define DECLARE_uint32(Name) extern uint32_t FLAGS_##Name
#define DEFINE_uint32(Name, ...) extern uint32_t FLAGS_##Name
#define DECLARE_int64(Name) extern int64_t FLAGS_##Name
#define DEFINE_int64(Name, ...) extern int64_t FLAGS_##Name
#define DECLARE_uint64(Name) extern uint64_t FLAGS_##Name
#define DEFINE_uint64(Name, ...) extern uint64_t FLAGS_##Name
#define DECLARE_double(Name) extern double FLAGS_##Name
#define DEFINE_double(Name, ...) extern double FLAGS_##Name
#define DECLARE_string(Name) extern std::string FLAGS_##Name
#define DEFINE_string(Name, ...) extern std::string FLAGS_##Name
#define DEFINE_validator(Name, Function)                                       \
  static const bool Name##_validator = Function
