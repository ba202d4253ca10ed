// A backward pass frees the tensors that its graph saved, so a second pass through any part of it throws.
#include <torch/torch.h>

void features_before_the_loop(torch::nn::Linear& encoder, torch::nn::Linear& head, const torch::Tensor& x) {
  auto features = encoder(x); // BUG: backward-twice
  for (int step = 0; step < 100; ++step) head(features).square().mean().backward();
}

void frozen_features(torch::nn::Linear& encoder, torch::nn::Linear& head, const torch::Tensor& x) {
  auto features = [&] {
    torch::NoGradGuard guard;
    return encoder(x);
  }();
  for (int step = 0; step < 100; ++step) head(features).square().mean().backward();
}

void two_losses(torch::nn::Linear& trunk, const torch::Tensor& x) {
  auto shared = trunk(x); // BUG: backward-twice
  shared.sum().backward();
  shared.mean().backward();
}

void two_losses_retained(torch::nn::Linear& trunk, const torch::Tensor& x) {
  auto shared = trunk(x);
  shared.sum().backward({}, /*retain_graph=*/true);
  shared.mean().backward();
}

void one_loss_or_the_other(torch::nn::Linear& trunk, const torch::Tensor& x, bool total, bool average) {
  auto shared = trunk(x);
  if (total) shared.sum().backward();
  if (average) shared.mean().backward();
}

// A sum saves nothing, so there is nothing to free.
void nothing_saved() {
  auto shifted = torch::ones({4}, torch::requires_grad()) + 1;
  shifted.sum().backward();
  shifted.mean().backward();
}

static void descend(const torch::Tensor& loss) {
  loss.backward(); // BUG: backward-twice
}

void through_a_helper(torch::nn::Linear& net, const torch::Tensor& x) {
  auto loss = net(x).sum();
  descend(loss);
  descend(loss);
}
