// Google Benchmark.
#pragma once
#include <libtorch-tidy/testing.h>
#include <libtorch-tidy/unknown.h>

namespace benchmark {
enum TimeUnit { kNanosecond, kMicrosecond, kMillisecond, kSecond };

struct State {
  struct Iterator {
    int operator*() const;
    Iterator &operator++();
    bool operator!=(const Iterator &) const;
  };
  Iterator begin(), end();
  bool KeepRunning();
  int64_t range(size_t = 0) const, iterations() const;
  int threads() const, thread_index() const;
  void PauseTiming(), ResumeTiming(), SetIterationTime(double),
      SetItemsProcessed(int64_t), SetBytesProcessed(int64_t),
      SetComplexityN(int64_t), SetLabel(const std::string &),
      SkipWithError(const std::string &);
  ::libtorch_tidy::Unknown counters;
};

struct Fixture {
  virtual ~Fixture();
  virtual void SetUp(const State &), SetUp(State &), TearDown(const State &),
      TearDown(State &), BenchmarkCase(State &);
};

namespace internal {
#define LIBTORCH_TIDY_SETS(Name)                                               \
  template <class... A> Benchmark *Name(const A &...);
struct Benchmark : ::libtorch_tidy::Unknown {
  Benchmark *Args(const std::vector<int64_t> &);
  LIBTORCH_TIDY_SETS(Arg)
  LIBTORCH_TIDY_SETS(Range)
  LIBTORCH_TIDY_SETS(RangeMultiplier)
  LIBTORCH_TIDY_SETS(DenseRange)
  LIBTORCH_TIDY_SETS(Unit)
  LIBTORCH_TIDY_SETS(Iterations)
  LIBTORCH_TIDY_SETS(Threads)
  LIBTORCH_TIDY_SETS(UseRealTime)
};
#undef LIBTORCH_TIDY_SETS
} // namespace internal
template <class... A> internal::Benchmark *RegisterBenchmark(A &&...);
template <class T> void DoNotOptimize(T &&);
void ClobberMemory(), Initialize(int *, char **), Shutdown();
size_t RunSpecifiedBenchmarks();
} // namespace benchmark

#define BENCHMARK(...)                                                         \
  static const auto &LIBTORCH_TIDY_TEST_NAME =                                 \
      ::benchmark::RegisterBenchmark(&__VA_ARGS__)
#define BENCHMARK_TEMPLATE(Function, ...) BENCHMARK(Function<__VA_ARGS__>)
#define BENCHMARK_CAPTURE(Function, Name, ...)                                 \
  static const auto &LIBTORCH_TIDY_TEST_NAME = ::benchmark::RegisterBenchmark( \
      [](::benchmark::State &state) { Function(state, __VA_ARGS__); })
#define BENCHMARK_DEFINE_F(Fixture, Name)                                      \
  struct Fixture##_##Name##_Benchmark : Fixture {                              \
    void BenchmarkCase(::benchmark::State &) override;                         \
  };                                                                           \
  void Fixture##_##Name##_Benchmark::BenchmarkCase
#define BENCHMARK_F BENCHMARK_DEFINE_F
#define BENCHMARK_REGISTER_F(Fixture, Name)                                    \
  static const auto &LIBTORCH_TIDY_TEST_NAME = ::benchmark::RegisterBenchmark()
#define BENCHMARK_MAIN() static_assert(true)
