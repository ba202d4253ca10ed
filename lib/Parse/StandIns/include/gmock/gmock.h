// GoogleMock. Its matchers and actions are left to be declared from their use.
#pragma once
#include <gtest/gtest.h>
#include <libtorch-tidy/unknown.h>

namespace testing {
void InitGoogleMock(int * = nullptr, char ** = nullptr);
::libtorch_tidy::Unknown &Expectation();
template <class T> struct NiceMock : T {
  using T::T;
};
template <class T> struct StrictMock : T {
  using T::T;
};
} // namespace testing

#define EXPECT_THAT(Value, ...) EXPECT_TRUE(((void)(Value), true))
#define ASSERT_THAT(Value, ...) ASSERT_TRUE(((void)(Value), true))
#define EXPECT_CALL(Mock, Call) ::testing::Expectation()(Mock)
#define ON_CALL EXPECT_CALL

// A type may be in parentheses, and the qualifiers have commas between them.
#define LIBTORCH_TIDY_BARE(...) LIBTORCH_TIDY_BARE __VA_ARGS__
#define LIBTORCH_TIDY_DROP(...) LIBTORCH_TIDY_DROP_(__VA_ARGS__)
#define LIBTORCH_TIDY_DROP_(...) NO_##__VA_ARGS__
#define NO_LIBTORCH_TIDY_BARE
#define LIBTORCH_TIDY_QUALIFIERS(A, B, C, ...) A B C
#define LIBTORCH_TIDY_SPACED(...) LIBTORCH_TIDY_QUALIFIERS(__VA_ARGS__, , , )
#define LIBTORCH_TIDY_MOCK(Result, Name, Parameters, Qualifiers, ...)          \
  LIBTORCH_TIDY_DROP(LIBTORCH_TIDY_BARE Result)                                \
  Name Parameters LIBTORCH_TIDY_SPACED Qualifiers
#define MOCK_METHOD(...) LIBTORCH_TIDY_MOCK(__VA_ARGS__, (), )
