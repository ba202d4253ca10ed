// Exponential averaging and re-initialisation of a diffusion model's weights.
#include <torch/torch.h>
#include <vector>

#define WITHOUT_GRAD torch::NoGradGuard without_grad_scope

struct Averager {
  explicit Averager(const torch::nn::Module& model) {
    at::NoGradGuard(); // BUG: unnamed-guard
    for (const auto& p : model.parameters()) shadow.push_back(p.clone());
  }

  void update(const torch::nn::Module& model, double decay) {
    WITHOUT_GRAD;
    auto live = model.parameters();
    for (size_t i = 0; i < live.size(); ++i) shadow[i].lerp_(live[i], 1 - decay);
  }

  void apply(torch::nn::Module& model) const {
    torch::autograd::AutoGradMode{false}; // BUG: unnamed-guard
    auto live = model.parameters();
    for (size_t i = 0; i < live.size(); ++i) live[i].copy_(shadow[i]);
  }

  std::vector<torch::Tensor> shadow;
};

template <typename Layer>
void zero_init(Layer& layer) {
  torch::NoGradGuard guard(); // BUG: unnamed-guard
  layer->weight.zero_();
}

template <typename Layer>
void small_init(Layer& layer) {
  torch::NoGradGuard _{};
  layer->weight.normal_(0, 0.02);
}

class FrozenScope {
 public:
  FrozenScope() : mode_(false) {}

 private:
  torch::AutoGradMode mode_;
};

void initialise(torch::nn::Conv2d& in, torch::nn::Conv2d& out, bool with_bias) {
  small_init(in);
  zero_init(out);
  if (torch::NoGradGuard scope; with_bias) in->bias.fill_(0.01);
  FrozenScope frozen;
  out->bias.zero_();
}

torch::Tensor guidance(torch::nn::Sequential& classifier, const torch::Tensor& x) {
  torch::NoGradGuard sampling;
  torch::AutoGradMode(true); // BUG: unnamed-guard
  auto input = x.detach().requires_grad_();
  return torch::autograd::grad({classifier->forward(input).sum()}, {input})[0];
}
