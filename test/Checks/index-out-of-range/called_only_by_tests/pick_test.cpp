#include "pick.h"
#include <gtest/gtest.h>

TEST(Pick, Last) { EXPECT_EQ(last(torch::ones({4}), false).item<int>(), 1); }
TEST(Pick, Row) { EXPECT_EQ(row(2, 1).numel(), 1024); }
TEST(Pick, Predict) {
  const torch::NoGradGuard guard;
  EXPECT_EQ(predict(torch::nn::Linear(8, 1), torch::ones({8})), 0);
}

struct Layer : testing::Test {
  void SetUp() override { net = torch::nn::Linear(8, 3); }
  torch::nn::Linear net{nullptr};
};

TEST_F(Layer, Shape) { EXPECT_EQ(net(torch::rand({4, 8})).size(1), 3); }
TEST_F(Layer, LastScore) {
  net(torch::rand({8}))[3].backward(); // BUG: index-out-of-range
}
TEST(Layers, KeepTheGraph) {
  torch::nn::Linear first(8, 3), second(3, 8);
  first->eval();
  EXPECT_TRUE(second(first(torch::rand({4, 8}))).requires_grad());
}
TEST(Norm, UpdatesItsStatistics) {
  torch::nn::BatchNorm1d norm(8);
  const torch::NoGradGuard guard;
  norm(torch::rand({16, 8}));
  EXPECT_GT(norm->running_mean.sum().item<float>(), 0);
}
TEST(Agent, ActsInRange) {
  Agent free, guarded;
  for (int i = 0; i < 10; ++i)
    EXPECT_LT(free.act(torch::rand({4})), 2);
  EXPECT_LT(free.peek(torch::rand({4})), 9);
  const torch::NoGradGuard guard;
  EXPECT_LT(guarded.act(torch::rand({4})), 2);
}
TEST(Layers, OfAnyWidth) {
  for (const int width : {8, 16})
    EXPECT_LT(torch::nn::Linear(4, width)(torch::rand({4})).sum().item<float>(), 99);
}
TEST(Layers, RejectOtherSizes) {
  try {
    const auto y = torch::nn::Linear(4, 2)(torch::rand({5}));
    FAIL();
  } catch (const c10::Error &) {
  }
}
TEST(Dropout, KeepsTheDtype) {
  const torch::NoGradGuard guard;
  EXPECT_EQ(torch::nn::Dropout(0.5)(torch::rand({4})).scalar_type(), torch::kFloat);
}
