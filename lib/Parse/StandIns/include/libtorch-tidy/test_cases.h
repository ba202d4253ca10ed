// The macros that Catch2 and doctest share.
#pragma once
#include <libtorch-tidy/testing.h>

// LibTorch has one too.
#undef CHECK
#define TEST_CASE LIBTORCH_TIDY_TEST
#define SCENARIO LIBTORCH_TIDY_TEST
#define GIVEN LIBTORCH_TIDY_SECTION
#define AND_GIVEN LIBTORCH_TIDY_SECTION
#define WHEN LIBTORCH_TIDY_SECTION
#define AND_WHEN LIBTORCH_TIDY_SECTION
#define THEN LIBTORCH_TIDY_SECTION
#define AND_THEN LIBTORCH_TIDY_SECTION
#define CHECK LIBTORCH_TIDY_EXPECT
#define CHECK_FALSE LIBTORCH_TIDY_EXPECT
#define REQUIRE LIBTORCH_TIDY_REQUIRE
#define REQUIRE_FALSE LIBTORCH_TIDY_REQUIRE
#define INFO LIBTORCH_TIDY_NOTE
#define CAPTURE LIBTORCH_TIDY_NOTE
#define FAIL_CHECK LIBTORCH_TIDY_NOTE
#define FAIL LIBTORCH_TIDY_STOP
#define CHECK_THROWS LIBTORCH_TIDY_TRY
#define REQUIRE_THROWS LIBTORCH_TIDY_TRY
#define CHECK_NOTHROW LIBTORCH_TIDY_TRY
#define REQUIRE_NOTHROW LIBTORCH_TIDY_TRY
#define CHECK_THROWS_AS LIBTORCH_TIDY_TRY_FIRST
#define REQUIRE_THROWS_AS LIBTORCH_TIDY_TRY_FIRST
#define CHECK_THROWS_WITH LIBTORCH_TIDY_TRY_FIRST
#define REQUIRE_THROWS_WITH LIBTORCH_TIDY_TRY_FIRST

#define LIBTORCH_TIDY_TYPED_TEST(Name, Parameter, ...)                         \
  template <class Parameter> static void Name();                               \
  template <class... T> static bool LIBTORCH_TIDY_GLUE(Name, _for)() {         \
    return ::libtorch_tidy::testing::holds(&Name<T>...);                       \
  }                                                                            \
  static const bool LIBTORCH_TIDY_GLUE(Name, _runs) =                          \
      LIBTORCH_TIDY_GLUE(Name, _for)<__VA_ARGS__>();                           \
  template <class Parameter> static void Name()
