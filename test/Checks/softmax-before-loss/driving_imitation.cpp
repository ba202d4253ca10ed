// Imitation losses for a driving policy's manoeuvre, brake and lane outputs.
#include <torch/torch.h>
#include <map>
#include <string>

namespace nn = torch::nn;
namespace F = torch::nn::functional;

struct PolicyImpl : nn::Module {
  PolicyImpl() {
    register_module("manoeuvre", manoeuvre);
    register_module("brake", brake);
    register_module("gate", gate);
    register_module("normalise", normalise);
  }

  void observe(const torch::Tensor& x) {
    scores = manoeuvre(x * gate(x).sigmoid());
    choice = normalise(scores);
  }

  nn::Linear manoeuvre{64, 5}, gate{64, 64};
  nn::Sequential brake{nn::Linear(64, 16), nn::ReLU(), nn::Linear(16, 1), nn::Sigmoid()};
  nn::Softmax normalise{1};
  torch::Tensor scores, choice;
};
TORCH_MODULE(Policy);

torch::Tensor manoeuvre_loss(Policy& p, const torch::Tensor& x, const torch::Tensor& expert) {
  p->observe(x);
  return nn::CrossEntropyLoss()(p->choice, expert); // BUG: softmax-before-loss
}

torch::Tensor manoeuvre_loss_with_entropy(Policy& p, const torch::Tensor& x, const torch::Tensor& expert) {
  p->observe(x);
  return F::cross_entropy(p->scores, expert) + 0.01 * (p->choice * p->choice.log()).sum(1).mean();
}

torch::Tensor brake_loss(Policy& p, const torch::Tensor& x, const torch::Tensor& pressed) {
  auto chance = p->brake->forward(x).view({-1});
  return torch::binary_cross_entropy_with_logits(chance, pressed); // BUG: softmax-before-loss
}

torch::Tensor brake_loss_on_logit(Policy& p, const torch::Tensor& x, const torch::Tensor& pressed) {
  auto chance = p->brake->forward(x).view({-1});
  return torch::binary_cross_entropy_with_logits(chance.logit(1e-6), pressed);
}

static torch::Tensor per_pixel(const torch::Tensor& maps) { return maps.permute({0, 2, 3, 1}).reshape({-1, 3}); }

torch::Tensor lane_loss(nn::Conv2d& head, const torch::Tensor& image, const torch::Tensor& lanes) {
  auto maps = head(image);
  maps = F::softmax(maps, 1);
  return F::cross_entropy(per_pixel(maps).to(torch::kFloat), lanes.flatten()); // BUG: softmax-before-loss
}

torch::Tensor lane_consistency(nn::Conv2d& head, const torch::Tensor& image, const torch::Tensor& noisy) {
  auto reference = head(image).softmax(1).detach(); // BUG: missing-no-grad
  return F::kl_div(head(noisy).log_softmax(1), reference) + F::cross_entropy(head(noisy), reference);
}

torch::Tensor two_view_loss(Policy& p, const torch::Tensor& left, const torch::Tensor& right, const torch::Tensor& expert) {
  auto mixed = (p->manoeuvre(left).softmax(1) + p->manoeuvre(right).softmax(1)) / 2;
  return F::cross_entropy(mixed.log(), expert);
}
