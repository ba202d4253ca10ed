// Weights reach module losses through their options objects.
#include <torch/torch.h>

namespace nn = torch::nn;

class Heads {
 public:
  Heads()
      : topic_loss_(nn::CrossEntropyLossOptions().weight(torch::ones({6}, torch::kDouble))),
        mood_loss_(nn::CrossEntropyLossOptions().weight(torch::tensor({0.5, 1.0, 2.0}))),
        tag_loss_(nn::BCEWithLogitsLossOptions().pos_weight(torch::full({9}, 4.0, torch::kF64))) {}

  torch::Tensor loss(int64_t n);

 private:
  nn::Linear topic_{40, 6}, mood_{40, 3}, tags_{40, 9};
  nn::CrossEntropyLoss topic_loss_, mood_loss_;
  nn::BCEWithLogitsLoss tag_loss_;
};

torch::Tensor Heads::loss(int64_t n) {
  auto text = torch::randn({n, 40});
  auto a = topic_loss_(topic_(text), torch::randint(6, {n}, torch::kLong)); // BUG: loss-dtype-mismatch
  auto b = mood_loss_(mood_(text), torch::randint(3, {n}, torch::kLong));
  auto c = tag_loss_->forward(tags_(text), torch::rand({n, 9}).round()); // BUG: loss-dtype-mismatch
  return a + b + c;
}
