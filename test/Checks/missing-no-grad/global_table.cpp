// The functions in a table have the guard of the code that calls them through it.
#include <torch/torch.h>
using torch::Tensor;
namespace nn = torch::nn;

static float squared(nn::Linear& net, Tensor x) { return net(x).square().mean().item<float>(); }
static float absolute(nn::Linear& net, Tensor x) { return net(x).abs().mean().item<float>(); }
static const std::map<std::string, float (*)(nn::Linear&, Tensor)> metrics = {{"mse", squared}, {"mae", absolute}};

void report(nn::Linear net, Tensor x) {
  torch::NoGradGuard guard;
  for (const auto& [name, metric] : metrics)
    std::cout << name << metric(net, x);
}
