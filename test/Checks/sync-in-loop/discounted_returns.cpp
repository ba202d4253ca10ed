// Returns, confusion counts and a training loop over tensors that live on the GPU.
#include <torch/torch.h>
#include <algorithm>
#include <iostream>
#include <vector>

static torch::Device best_device() { return torch::cuda::is_available() ? torch::kCUDA : torch::kCPU; }

std::vector<float> returns(const torch::Tensor& raw_rewards) {
  auto rewards = raw_rewards.to(best_device()).clamp(-1, 1);
  std::vector<float> out(rewards.size(0));
  float running = 0;
  int64_t t = rewards.size(0);
  while (t-- > 0) {
    running = rewards[t].item().toFloat() + 0.99f * running; // BUG: sync-in-loop
    out[t] = running;
  }
  return out;
}

std::vector<float> returns_on_host(const torch::Tensor& raw_rewards) {
  auto rewards = raw_rewards.to(best_device()).clamp(-1, 1);
  rewards = rewards.cpu();
  std::vector<float> out(rewards.size(0) + 1);
  for (int64_t t = rewards.size(0) - 1; t >= 0; --t) out[t] = rewards[t].item<float>() + 0.99f * out[t + 1];
  return out;
}

void print_value_map() {
  auto values = torch::rand({64, 64}, torch::kCUDA);
  for (int64_t y = 0; y < 64; ++y) {
    for (int64_t x = 0; x < 64; ++x) {
      auto cell = values.select(0, y).select(0, x);
      std::cout << cell.item<float>() << ' '; // BUG: sync-in-loop
    }
  }
}

std::vector<int64_t> actions_of(const torch::Tensor& logits, const std::vector<int64_t>& agents) {
  auto greedy = logits.cuda().argmax(1);
  std::vector<int64_t> out(agents.size());
  std::transform(agents.begin(), agents.end(), out.begin(), [&](int64_t a) {
    return greedy[a].item<int64_t>(); // BUG: sync-in-loop
  });
  return out;
}

void fit(torch::nn::Linear& net, const torch::Tensor& states, const torch::Tensor& targets) {
  net->to(torch::kCUDA);
  auto x = states.cuda(), y = targets.cuda();
  torch::optim::Adam opt(net->parameters());
  for (int64_t b = 0; b < x.size(0); ++b) {
    opt.zero_grad();
    auto loss = torch::mse_loss(net(x[b]), y[b]);
    loss.backward();
    opt.step();
    std::cout << loss.item<float>() << '\n';
    if (b % 500 == 0) std::cout << net->bias[0].item<float>() << '\n';
  }
}

torch::Tensor leading_direction(const torch::Tensor& matrix) {
  auto a = matrix.cuda();
  auto v = torch::ones({a.size(0)}, a.options());
  for (int i = 0; i < 1000; ++i) {
    auto next = a.mv(v);
    next = next / next.norm();
    if ((next - v).norm().item<double>() < 1e-6) break;
    v = next;
  }
  return v;
}
