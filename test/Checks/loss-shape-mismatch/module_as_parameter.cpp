// With no caller in sight, a module has the layers that its one constructor gives it.
#include <torch/torch.h>

namespace nn = torch::nn;

struct CriticImpl : nn::Module {
  explicit CriticImpl(int64_t width) : head(register_module("head", nn::Linear(width, 1))) {}
  torch::Tensor forward(const torch::Tensor &x) { return head(drop(x)); }
  nn::Linear head;
  nn::Dropout drop = register_module("drop", nn::Dropout(0.1));
};
TORCH_MODULE(Critic);

torch::Tensor by_holder(Critic &critic, const torch::Tensor &x, const torch::Tensor &returns) {
  return torch::mse_loss(critic(x), returns.view({-1})); // BUG: loss-shape-mismatch
}

torch::Tensor by_reference(CriticImpl &critic, const torch::Tensor &x, const torch::Tensor &returns) {
  return torch::mse_loss(critic.forward(x), returns.view({-1})); // BUG: loss-shape-mismatch
}

// Its mode, dtype and device are its owner's choice.
float in_any_state(Critic critic) {
  const torch::NoGradGuard guard;
  return critic(torch::rand({1, 4}, torch::dtype(torch::kDouble).device(torch::kCUDA))).item<float>();
}

struct Head : nn::Module {
  virtual torch::Tensor forward(const torch::Tensor &x) { return out(x); }
  nn::Linear out = register_module("out", nn::Linear(4, 1));
};
struct FlatHead : Head {
  torch::Tensor forward(const torch::Tensor &x) override { return out(x).squeeze(-1); }
};

torch::Tensor of_any_subclass(Head &head, const torch::Tensor &x, const torch::Tensor &returns) {
  return torch::mse_loss(head.forward(x), returns.view({-1}));
}

// It may be frozen.
void soft_update(Critic &target, const Critic &source) { target->head->weight.lerp_(source->head->weight.detach(), 0.01); }

struct TunedImpl : nn::Module {
  torch::Tensor forward(const torch::Tensor &x) { return head(x); }
  nn::Linear head = register_module("head", nn::Linear(4, 1));
};
TORCH_MODULE(Tuned);

void widen(Tuned &net) { net->head = net->replace_module("head", nn::Linear(6, 1)); }
torch::Tensor once_widened(Tuned &net) { return net(torch::ones({1, 6})); }
