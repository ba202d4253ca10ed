// GoogleTest.
#pragma once
#include <libtorch-tidy/testing.h>

namespace testing {
using Message = ::libtorch_tidy::testing::Message;

class Test {
public:
  virtual ~Test();
  static void SetUpTestSuite(), TearDownTestSuite();
  static bool HasFailure(), HasFatalFailure(), IsSkipped();
  template <class T> static void RecordProperty(const std::string &, const T &);

protected:
  virtual void SetUp(), TearDown();

private:
  virtual void TestBody();
};
template <class T> struct WithParamInterface {
  using ParamType = T;
  static const T &GetParam();
};
template <class T> struct TestWithParam : Test, WithParamInterface<T> {};
template <class T> struct TestParamInfo {
  T param;
  size_t index;
};
template <class... T> struct Types {};
struct Environment {
  virtual ~Environment();
  virtual void SetUp(), TearDown();
};

struct AssertionResult {
  template <class T> explicit AssertionResult(const T &);
  operator bool() const;
  template <class T> AssertionResult &operator<<(const T &);
};
AssertionResult AssertionSuccess(), AssertionFailure();
void InitGoogleTest(int * = nullptr, char ** = nullptr);
std::string TempDir();
template <class T> std::string PrintToString(const T &);

} // namespace testing

int RUN_ALL_TESTS();

#define LIBTORCH_TIDY_GTEST(Class, Base)                                       \
  class Class : public Base {                                                  \
    void TestBody() override;                                                  \
  };                                                                           \
  void Class::TestBody()
#define TEST(Suite, Name)                                                      \
  LIBTORCH_TIDY_GTEST(Suite##_##Name##_Test, ::testing::Test)
#define TEST_F(Suite, Name) LIBTORCH_TIDY_GTEST(Suite##_##Name##_Test, Suite)
#define TEST_P TEST_F
#define GTEST_TEST TEST
#define FRIEND_TEST(Suite, Name) friend class Suite##_##Name##_Test
#define INSTANTIATE_TEST_SUITE_P(...) static_assert(true)
#define INSTANTIATE_TEST_CASE_P INSTANTIATE_TEST_SUITE_P

// A typed test is instantiated for each of its types.
namespace libtorch_tidy::testing {
template <template <class> class Test, class T> bool runs(T *) {
  return holds(Test<T>());
}
template <template <class> class Test, class... T>
bool runs(::testing::Types<T...> *) {
  return holds(Test<T>()...);
}
} // namespace libtorch_tidy::testing
#define TYPED_TEST_SUITE(Suite, Types, ...) using Suite##_Types = Types
#define TYPED_TEST_CASE TYPED_TEST_SUITE
#define TYPED_TEST(Suite, Name)                                                \
  template <class TypeParam>                                                   \
  class Suite##_##Name##_Test : public Suite<TypeParam> {                      \
    using TestFixture = Suite<TypeParam>;                                      \
    void TestBody() override;                                                  \
  };                                                                           \
  static const bool Suite##_##Name##_runs =                                    \
      ::libtorch_tidy::testing::runs<Suite##_##Name##_Test>(                   \
          (Suite##_Types *)nullptr);                                           \
  template <class TypeParam> void Suite##_##Name##_Test<TypeParam>::TestBody()

#define ADD_FAILURE() ::libtorch_tidy::testing::Failure() = ::testing::Message()
#define SUCCEED ADD_FAILURE
#define FAIL() return ADD_FAILURE()
#define GTEST_FAIL FAIL
#define GTEST_SKIP FAIL
#define SCOPED_TRACE LIBTORCH_TIDY_EXPECT

#define LIBTORCH_TIDY_UNLESS(...)                                              \
  switch (0)                                                                   \
  default:                                                                     \
    if (::libtorch_tidy::testing::holds(__VA_ARGS__))                          \
      ;                                                                        \
    else
#define LIBTORCH_TIDY_GEXPECT(...)                                             \
  LIBTORCH_TIDY_UNLESS(__VA_ARGS__) ADD_FAILURE()
#define LIBTORCH_TIDY_GASSERT(...) LIBTORCH_TIDY_UNLESS(__VA_ARGS__) FAIL()
#define LIBTORCH_TIDY_GRUN(Code, ...)                                          \
  switch (0)                                                                   \
  default:                                                                     \
    if (::libtorch_tidy::testing::holds()) {                                   \
      try {                                                                    \
        Code;                                                                  \
      } catch (...) {                                                          \
      }                                                                        \
    } else                                                                     \
      ADD_FAILURE()

#define EXPECT_TRUE LIBTORCH_TIDY_GEXPECT
#define ASSERT_TRUE LIBTORCH_TIDY_GASSERT
#define EXPECT_FALSE LIBTORCH_TIDY_GEXPECT
#define ASSERT_FALSE LIBTORCH_TIDY_GASSERT
#define EXPECT_EQ LIBTORCH_TIDY_GEXPECT
#define ASSERT_EQ LIBTORCH_TIDY_GASSERT
#define EXPECT_NE LIBTORCH_TIDY_GEXPECT
#define ASSERT_NE LIBTORCH_TIDY_GASSERT
#define EXPECT_LT LIBTORCH_TIDY_GEXPECT
#define ASSERT_LT LIBTORCH_TIDY_GASSERT
#define EXPECT_LE LIBTORCH_TIDY_GEXPECT
#define ASSERT_LE LIBTORCH_TIDY_GASSERT
#define EXPECT_GT LIBTORCH_TIDY_GEXPECT
#define ASSERT_GT LIBTORCH_TIDY_GASSERT
#define EXPECT_GE LIBTORCH_TIDY_GEXPECT
#define ASSERT_GE LIBTORCH_TIDY_GASSERT
#define EXPECT_NEAR LIBTORCH_TIDY_GEXPECT
#define ASSERT_NEAR LIBTORCH_TIDY_GASSERT
#define EXPECT_FLOAT_EQ LIBTORCH_TIDY_GEXPECT
#define ASSERT_FLOAT_EQ LIBTORCH_TIDY_GASSERT
#define EXPECT_DOUBLE_EQ LIBTORCH_TIDY_GEXPECT
#define ASSERT_DOUBLE_EQ LIBTORCH_TIDY_GASSERT
#define EXPECT_STREQ LIBTORCH_TIDY_GEXPECT
#define ASSERT_STREQ LIBTORCH_TIDY_GASSERT
#define EXPECT_STRNE LIBTORCH_TIDY_GEXPECT
#define ASSERT_STRNE LIBTORCH_TIDY_GASSERT
#define EXPECT_STRCASEEQ LIBTORCH_TIDY_GEXPECT
#define ASSERT_STRCASEEQ LIBTORCH_TIDY_GASSERT
#define EXPECT_PRED1 LIBTORCH_TIDY_GEXPECT
#define ASSERT_PRED1 LIBTORCH_TIDY_GASSERT
#define EXPECT_PRED2 LIBTORCH_TIDY_GEXPECT
#define ASSERT_PRED2 LIBTORCH_TIDY_GASSERT
#define EXPECT_PRED3 LIBTORCH_TIDY_GEXPECT
#define ASSERT_PRED3 LIBTORCH_TIDY_GASSERT
#define EXPECT_THROW LIBTORCH_TIDY_GRUN
#define ASSERT_THROW LIBTORCH_TIDY_GRUN
#define EXPECT_ANY_THROW LIBTORCH_TIDY_GRUN
#define ASSERT_ANY_THROW LIBTORCH_TIDY_GRUN
#define EXPECT_NO_THROW LIBTORCH_TIDY_GRUN
#define ASSERT_NO_THROW LIBTORCH_TIDY_GRUN
#define EXPECT_DEATH LIBTORCH_TIDY_GRUN
#define ASSERT_DEATH LIBTORCH_TIDY_GRUN
#define EXPECT_EXIT LIBTORCH_TIDY_GRUN
#define ASSERT_EXIT LIBTORCH_TIDY_GRUN
#define EXPECT_NO_FATAL_FAILURE(Code)                                          \
  switch (0)                                                                   \
  default:                                                                     \
    if (true) {                                                                \
      Code;                                                                    \
    } else                                                                     \
      ADD_FAILURE()
#define ASSERT_NO_FATAL_FAILURE EXPECT_NO_FATAL_FAILURE
