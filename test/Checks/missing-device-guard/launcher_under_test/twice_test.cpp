#include <gtest/gtest.h>
#include <torch/torch.h>

void launchTwice(at::Tensor x);
void onlyTested(at::Tensor x);

TEST(Twice, Doubles) {
  const auto x = torch::ones({8}, torch::kCUDA);
  launchTwice(x);
  onlyTested(x);
  EXPECT_EQ(x.sum().item<float>(), 32);
}
