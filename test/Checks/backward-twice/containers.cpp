#include <torch/torch.h>
using torch::Tensor;
namespace nn = torch::nn;

void each_its_own(nn::Linear net, Tensor x) {
  std::vector<Tensor> losses;
  for (int i = 0; i < 2; ++i)
    losses.push_back(net(x[i]).sum());
  losses[0].backward();
  losses[1].backward();
}

void adversaries(nn::Sequential generator, nn::Sequential critic, Tensor noise) {
  auto fake = generator->forward(noise); // BUG: backward-twice
  critic->forward(fake).mean().backward();
  (-critic->forward(fake).mean()).backward();
}
