// A step helper reports through out-parameters and bails out on a bad batch.
#include <torch/torch.h>
#include <cmath>
#include <vector>

static torch::Tensor for_logging(const torch::Tensor& t) { return t.detach().clone().cpu(); }
static torch::Tensor to_host(const torch::Tensor& t) { return t.to(torch::kCPU).clone(); }

static bool try_step(torch::nn::Linear& net, torch::optim::SGD& opt, torch::Tensor& sum,
                     std::vector<torch::Tensor>& kept, std::vector<torch::Tensor>& logged) {
  auto x = torch::randn({40, 9});
  auto loss = torch::mse_loss(net(x), x);
  if (!std::isfinite(loss.item<float>())) return false;
  opt.zero_grad();
  loss.backward();
  opt.step();
  sum += for_logging(loss);
  kept.push_back(to_host(loss)); // BUG: retained-graph
  logged.push_back(for_logging(loss));
  return true;
}

int main() {
  torch::nn::Linear net(9, 9);
  torch::optim::SGD opt(net->parameters(), 0.1);
  auto sum = torch::zeros({});
  std::vector<torch::Tensor> kept, logged;
  for (int i = 0; i < 10000; ++i) {
    if (!try_step(net, opt, sum, kept, logged)) break;
  }
  return kept.size() == logged.size() ? 0 : 1;
}
