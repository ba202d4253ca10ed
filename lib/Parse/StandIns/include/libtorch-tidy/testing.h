// What the test frameworks have in common.
#pragma once
#include <algorithm>
#include <cmath>
#include <iostream>
#include <limits>
#include <map>
#include <memory>
#include <sstream>
#include <string>
#include <tuple>
#include <vector>

namespace libtorch_tidy::testing {
struct Message {
  template <class T> const Message &operator<<(const T &) const;
  const Message &operator<<(std::ostream &(*)(std::ostream &)) const;
};
struct Failure {
  void operator=(const Message &) const;
};
/// A condition whose outcome the analysis cannot know.
template <class... A> bool holds(const A &...);
[[noreturn]] void stop();

/// A number that compares with a margin.
struct Approx {
  template <class T> explicit Approx(const T &);
  Approx &epsilon(double), &margin(double), &scale(double);
  operator double() const;
};
} // namespace libtorch_tidy::testing

#define LIBTORCH_TIDY_PASTE(A, B) A##B
#define LIBTORCH_TIDY_GLUE(A, B) LIBTORCH_TIDY_PASTE(A, B)
#define LIBTORCH_TIDY_TEST_NAME LIBTORCH_TIDY_GLUE(test_, __COUNTER__)
#define LIBTORCH_TIDY_TEST_IN(Name, Fixture)                                   \
  namespace {                                                                  \
  struct Name : Fixture {                                                      \
    virtual void test();                                                       \
  };                                                                           \
  }                                                                            \
  void Name::test()
#define LIBTORCH_TIDY_TEST_AS(Name)                                            \
  static void Name();                                                          \
  static const bool LIBTORCH_TIDY_GLUE(Name, _runs) =                          \
      ::libtorch_tidy::testing::holds(&Name);                                  \
  static void Name()
#define LIBTORCH_TIDY_TEST(...) LIBTORCH_TIDY_TEST_AS(LIBTORCH_TIDY_TEST_NAME)
#define LIBTORCH_TIDY_SECTION(...) if (::libtorch_tidy::testing::holds())
#define LIBTORCH_TIDY_NOTE(...) (void)::libtorch_tidy::testing::holds()
#define LIBTORCH_TIDY_EXPECT(...)                                              \
  (void)::libtorch_tidy::testing::holds(__VA_ARGS__)
#define LIBTORCH_TIDY_REQUIRE(...)                                             \
  do {                                                                         \
    if (!::libtorch_tidy::testing::holds(__VA_ARGS__))                         \
      ::libtorch_tidy::testing::stop();                                        \
  } while (false)
#define LIBTORCH_TIDY_STOP(...) ::libtorch_tidy::testing::stop()
#define LIBTORCH_TIDY_TRY(...)                                                 \
  do {                                                                         \
    try {                                                                      \
      __VA_ARGS__;                                                             \
    } catch (...) {                                                            \
    }                                                                          \
  } while (false)
#define LIBTORCH_TIDY_TRY_FIRST(Code, ...) LIBTORCH_TIDY_TRY(Code)
