// Keeps a target network and a pruned copy in step with the online network.
#include <torch/torch.h>
#include <string>
#include <vector>

void soft_update(torch::nn::Module& target, const torch::nn::Module& online, double tau) {
  torch::NoGradGuard no_grad;
  auto dst = target.parameters();
  auto src = online.parameters();
  for (size_t i = 0; i < dst.size(); ++i) {
    dst[i] = tau * src[i] + (1 - tau) * dst[i]; // BUG: rebind-not-write
  }
}

void soft_update_in_place(torch::nn::Module& target, const torch::nn::Module& online, double tau) {
  torch::NoGradGuard no_grad;
  auto dst = target.parameters();
  auto src = online.parameters();
  for (size_t i = 0; i < dst.size(); ++i) {
    dst[i].data() = tau * src[i] + (1 - tau) * dst[i];
  }
}

void hard_update(torch::nn::Module& target, const torch::nn::Module& online) {
  torch::NoGradGuard no_grad;
  auto source = online.named_parameters();
  for (auto& item : target.named_parameters()) {
    item.value() = source[item.key()].clone(); // BUG: rebind-not-write
  }
}

std::vector<torch::Tensor> snapshot(const torch::nn::Module& online) {
  auto saved = online.parameters();
  for (auto& p : saved) p = p.detach().clone();
  return saved;
}

void prune(torch::nn::Linear& layer, double threshold) {
  torch::NoGradGuard no_grad;
  auto small = layer->weight.abs() < threshold;
  layer->weight.index({small}).zero_(); // BUG: rebind-not-write
}

void prune_first_rows(torch::nn::Linear& layer, int64_t rows) {
  torch::NoGradGuard no_grad;
  layer->weight.index({torch::indexing::Slice(0, rows)}).zero_();
}

void reset_value_bias(torch::nn::Linear& head) {
  torch::NoGradGuard no_grad;
  auto first = head->bias.narrow(0, 0, 1);
  first = torch::zeros({1}); // BUG: rebind-not-write
}

double weight_norm(const torch::nn::Module& net) {
  double total = 0;
  for (auto p : net.parameters()) {
    p = p.detach().square();
    total += p.sum().item<double>();
  }
  return total;
}
