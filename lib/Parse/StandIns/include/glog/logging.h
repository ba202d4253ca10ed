// glog. LibTorch defines some of these macros too, and the later one wins, as
// it does with the real header.
#pragma once
#include <cstring>
#include <gflags/gflags.h>
#include <ostream>
#include <sstream>
#include <string>
#include <vector>

namespace google {
using LogSeverity = int;
constexpr int GLOG_INFO = 0, GLOG_WARNING = 1, GLOG_ERROR = 2, GLOG_FATAL = 3,
              INFO = 0, WARNING = 1, ERROR = 2, FATAL = 3;
constexpr int COUNTER = 0;
void InitGoogleLogging(const char *), ShutdownGoogleLogging(),
    InstallFailureSignalHandler(), SetStderrLogging(int),
    SetLogDestination(int, const char *), FlushLogFiles(int);

struct LogMessage {
  LogMessage(const char *file, int line, int severity = INFO);
  std::ostream &stream();
};

std::ostream &LogStream();
bool LogIsOn();
// `&` binds more loosely than `<<`, so it takes the whole message.
struct LogContinues {
  void operator&(const std::ostream &);
};
struct LogAborts {
  [[noreturn]] void operator&(const std::ostream &);
};
using LogAtINFO = LogContinues;
using LogAtWARNING = LogContinues;
using LogAtERROR = LogContinues;
using LogAtDFATAL = LogContinues;
using LogAtFATAL = LogAborts;
template <class T> T CheckNotNull(T &&);
} // namespace google

extern bool FLAGS_logtostderr, FLAGS_alsologtostderr, FLAGS_colorlogtostderr;
extern int FLAGS_minloglevel, FLAGS_stderrthreshold, FLAGS_v, FLAGS_logbufsecs;
extern std::string FLAGS_log_dir;

#define LIBTORCH_TIDY_LOG(End, Condition)                                      \
  !(Condition) ? (void)0 : ::google::End() & ::google::LogStream()
#undef LOG
#undef VLOG
#undef LOG_IF
#undef VLOG_IF
#undef VLOG_IS_ON
#undef CHECK
#undef DCHECK
#undef DLOG

#define LOG(Level) ::google::LogAt##Level() & ::google::LogStream()
#define LOG_IF(Level, Condition) LIBTORCH_TIDY_LOG(LogAt##Level, Condition)
#define LOG_EVERY_N(Level, N)                                                  \
  LIBTORCH_TIDY_LOG(LogAt##Level, ::google::LogIsOn())
#define LOG_IF_EVERY_N(Level, Condition, N)                                    \
  LIBTORCH_TIDY_LOG(LogAt##Level, (Condition) && ::google::LogIsOn())
#define LOG_FIRST_N LOG_EVERY_N
#define LOG_EVERY_T LOG_EVERY_N
#define PLOG LOG
#define DLOG LOG
#define DLOG_IF LOG_IF
#define DLOG_EVERY_N LOG_EVERY_N
#define VLOG_IS_ON(Level) ::google::LogIsOn()
#define VLOG(Level) LOG_IF(INFO, VLOG_IS_ON(Level))
#define VLOG_IF(Level, Condition) LOG_IF(INFO, (Condition) && VLOG_IS_ON(Level))
#define VLOG_EVERY_N(Level, N) VLOG(Level)
#define DVLOG VLOG

#define LIBTORCH_TIDY_CHECK(Condition)                                         \
  (Condition) ? (void)0 : ::google::LogAborts() & ::google::LogStream()
#define CHECK(Condition) LIBTORCH_TIDY_CHECK(Condition)
#define PCHECK LIBTORCH_TIDY_CHECK
#define LOG_ASSERT LIBTORCH_TIDY_CHECK
#define CHECK_EQ(A, B) LIBTORCH_TIDY_CHECK((A) == (B))
#define CHECK_NE(A, B) LIBTORCH_TIDY_CHECK((A) != (B))
#define CHECK_LT(A, B) LIBTORCH_TIDY_CHECK((A) < (B))
#define CHECK_LE(A, B) LIBTORCH_TIDY_CHECK((A) <= (B))
#define CHECK_GT(A, B) LIBTORCH_TIDY_CHECK((A) > (B))
#define CHECK_GE(A, B) LIBTORCH_TIDY_CHECK((A) >= (B))
#define CHECK_NEAR(A, B, Margin)                                               \
  LIBTORCH_TIDY_CHECK((A) <= (B) + (Margin) && (A) >= (B) - (Margin))
#define CHECK_DOUBLE_EQ CHECK_EQ
#define CHECK_STREQ(A, B) LIBTORCH_TIDY_CHECK(!std::strcmp(A, B))
#define CHECK_STRNE(A, B) LIBTORCH_TIDY_CHECK(std::strcmp(A, B))
#define CHECK_NOTNULL(Pointer) ::google::CheckNotNull(Pointer)

#ifdef NDEBUG
#define DCHECK(Condition)                                                      \
  while (false)                                                                \
  LIBTORCH_TIDY_CHECK(Condition)
#else
#define DCHECK(Condition) LIBTORCH_TIDY_CHECK(Condition)
#endif
#define DCHECK_EQ(A, B) DCHECK((A) == (B))
#define DCHECK_NE(A, B) DCHECK((A) != (B))
#define DCHECK_LT(A, B) DCHECK((A) < (B))
#define DCHECK_LE(A, B) DCHECK((A) <= (B))
#define DCHECK_GT(A, B) DCHECK((A) > (B))
#define DCHECK_GE(A, B) DCHECK((A) >= (B))
#define DCHECK_NOTNULL CHECK_NOTNULL
