// Pieces of a recurrent tagger's training loop.
#include <torch/torch.h>
#include <algorithm>
#include <vector>

namespace F = torch::nn::functional;

struct TaggerImpl : torch::nn::Module {
  TaggerImpl() {
    cell = register_module("cell", torch::nn::GRUCell(32, 64));
    norm = register_module("norm", torch::nn::BatchNorm1d(64));
    out = register_module("out", torch::nn::Linear(64, 9));
    torch::nn::init::xavier_uniform_(out->weight);
    state = torch::zeros({8, 64});
  }

  torch::Tensor forward(const torch::Tensor& x) {
    state = cell(x, state);
    auto h = norm(state);
    torch::relu(h); // BUG: discarded-result
    F::dropout(h, F::DropoutFuncOptions().p(0.1).training(is_training()).inplace(true));
    return out(h);
  }

  void truncate() {
    state.detach(); // BUG: discarded-result
  }

  void recalibrate(const std::vector<torch::Tensor>& hidden) {
    torch::NoGradGuard no_grad;
    for (const auto& h : hidden) norm->forward(h);
  }

  torch::nn::GRUCell cell{nullptr};
  torch::nn::BatchNorm1d norm{nullptr};
  torch::nn::Linear out{nullptr};
  torch::Tensor state;
};
TORCH_MODULE(Tagger);

template <typename Model>
void limit_gradients(Model& model, double bound) {
  auto params = model->parameters();
  std::for_each(params.begin(), params.end(), [bound](torch::Tensor& p) {
    p.grad().clamp_max(bound); // BUG: discarded-result
    p.mutable_grad().clamp_min_(-bound);
  });
}

torch::Tensor tag_counts(const torch::Tensor& tags) {
  auto counts = torch::zeros({9});
  counts.index_add(0, tags, torch::ones({tags.size(0)})); // BUG: discarded-result
  counts.index_put_({0}, 0);
  return counts;
}

void train_step(Tagger& model, torch::optim::Adam& opt, torch::Tensor x, const torch::Tensor& tags) {
  model->to(x.device());
  x.requires_grad_(true);
  opt.zero_grad();
  auto logits = model(x);
  logits.retain_grad();
  F::cross_entropy(logits, tags).backward();
  limit_gradients(model, 5.0);
  opt.step();
  model->truncate();
}
