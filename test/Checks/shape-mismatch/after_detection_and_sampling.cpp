#include <torch/torch.h>

torch::Tensor boxes_and_scores(int64_t count) {
  const auto predictions = torch::rand({count, 85});
  const auto [score, label] = predictions.slice(1, 5).max(1);
  return torch::cat({predictions.slice(1, 0, 4), score}, 1); // BUG: shape-mismatch
}

torch::Tensor after_a_placeholder(int64_t count, int64_t none) {
  return torch::cat({torch::empty({none}), torch::rand({count, 4})});
}

torch::Tensor with_the_next_token() {
  const auto context = torch::zeros({1, 8}, torch::kLong);
  return torch::cat({context, torch::rand({1, 100}).multinomial(1).squeeze(1)}, 1); // BUG: shape-mismatch
}

void resumed_or_not(bool resume) {
  torch::nn::Sequential net(torch::nn::Linear(8, 32), torch::nn::Linear(16, 10));
  if (resume)
    torch::load(net, "net.pt");
  net->forward(torch::rand({4, 8})).sum().backward(); // BUG: shape-mismatch
}

void always_loaded() {
  torch::nn::Sequential net(torch::nn::Linear(8, 32), torch::nn::Linear(16, 10));
  torch::load(net, "net.pt");
  net->forward(torch::rand({4, 8})).sum().backward();
}
