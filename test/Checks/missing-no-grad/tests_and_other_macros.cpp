#include <gtest/gtest.h>
#include <torch/torch.h>

torch::nn::Linear &shared_net();
void reply(float);

#define HANDLER(name) void handle_##name()
#define LAYER_TEST(name) TEST(Layers, name)

HANDLER(score) {
  reply(shared_net()(torch::rand({1, 4})).item<float>()); // BUG: missing-no-grad
}

LAYER_TEST(Scores) { reply(shared_net()(torch::rand({1, 4})).item<float>()); }

struct Fixture : testing::Test {
  float score() { return shared_net()(torch::rand({1, 4})).item<float>(); }
};

TEST_F(Fixture, Scores) { reply(score()); }

TEST(Dropout, IsRandomInTraining) {
  torch::nn::Dropout drop(0.5);
  const torch::NoGradGuard guard;
  reply(drop(torch::ones({8})).sum().item<float>());
}

TEST(Optimizer, Steps) {
  torch::optim::SGD optimizer({torch::ones({2})}, 0.1);
  optimizer.step();
}

TEST(Cache, Grows) {
  auto keys = torch::zeros({0, 1});
  for (int step = 0; step < 8; ++step)
    keys = torch::cat({keys, shared_net()(torch::rand({1, 4}))});
  EXPECT_EQ(keys.size(0), 8);
}
