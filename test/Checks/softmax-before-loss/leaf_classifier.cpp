// Classifiers of plant leaves and the losses they are trained with.
#include <torch/torch.h>

namespace nn = torch::nn;
namespace F = torch::nn::functional;

struct LeafNetImpl : nn::Module {
  LeafNetImpl() { fc = register_module("fc", nn::Linear(512, 38)); }
  torch::Tensor logits(const torch::Tensor& x) { return fc(x.flatten(1)); }
  torch::Tensor forward(const torch::Tensor& x) { return torch::softmax(logits(x), 1); }
  nn::Linear fc{nullptr};
};
TORCH_MODULE(LeafNet);

class Trainer {
 public:
  torch::Tensor supervised(const torch::data::Example<>& batch) {
    auto output = net_(batch.data);
    return criterion_(output, batch.target); // BUG: softmax-before-loss
  }

  torch::Tensor supervised_by_log(const torch::data::Example<>& batch) {
    auto output = net_(batch.data);
    return F::nll_loss(output.clamp_min(1e-8).log(), batch.target);
  }

  torch::Tensor distilled(const torch::Tensor& x) {
    auto soft_targets = teacher_(x).detach(); // BUG: missing-no-grad
    return criterion_(net_->logits(x), soft_targets);
  }

 private:
  LeafNet net_, teacher_;
  nn::CrossEntropyLoss criterion_;
};

torch::Tensor linear_probe(const torch::Tensor& features, const torch::Tensor& labels) {
  nn::Sequential probe(nn::Linear(512, 38), nn::Softmax(1));
  return F::cross_entropy(probe->forward(features), labels); // BUG: softmax-before-loss
}

torch::Tensor linear_probe_log(const torch::Tensor& features, const torch::Tensor& labels) {
  nn::Sequential probe(nn::Linear(512, 38), nn::LogSoftmax(1));
  return F::cross_entropy(probe->forward(features), labels);
}

torch::Tensor lesion_loss(nn::Conv2d& head, const torch::Tensor& maps, const torch::Tensor& mask) {
  auto lesion = head(maps).sigmoid().squeeze(1);
  return F::binary_cross_entropy_with_logits(lesion, mask); // BUG: softmax-before-loss
}

torch::Tensor lesion_loss_with_dice(nn::Conv2d& head, const torch::Tensor& maps, const torch::Tensor& mask) {
  auto raw = head(maps).squeeze(1);
  auto lesion = raw.sigmoid();
  auto dice = 1 - 2 * (lesion * mask).sum() / (lesion.sum() + mask.sum());
  return F::binary_cross_entropy_with_logits(raw, mask) + F::binary_cross_entropy(lesion, mask) + dice;
}
