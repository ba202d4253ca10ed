// Only code that is there to throw is let off.
#include <gtest/gtest.h>
#include <torch/torch.h>

void note(const char *);

TEST(Product, IsRefused) {
  const auto a = torch::ones({2, 3});
  EXPECT_THROW(a.mm(a).print(), c10::Error);
  try {
    const auto b = a.mm(a);
    FAIL() << b;
  } catch (const c10::Error &error) {
    note(error.what());
  }
}

TEST(Product, FailsIfItThrows) {
  const auto a = torch::ones({2, 3});
  try {
    a.mm(a).print(); // BUG: shape-mismatch
  } catch (const c10::Error &error) {
    FAIL() << error.what();
  }
}

TEST(Product, MustNotThrow) {
  const auto a = torch::ones({2, 3});
  EXPECT_NO_THROW(a.mm(a).print()); // BUG: shape-mismatch
}

TEST(Product, IsRefusedInALambda) {
  const auto call = [] { return torch::ones({2, 3}).view({7}); };
  EXPECT_THROW(call(), c10::Error);
}
