// The less common losses, with targets from two lambdas.
#include <torch/torch.h>

namespace F = torch::nn::functional;

void sweep_objectives(int64_t batch, int64_t classes) {
  torch::nn::Linear net(20, classes);
  const auto f64 = torch::TensorOptions(torch::kFloat64);
  auto signs = [&] { return torch::randn({batch, classes}, f64).sign(); };
  auto signs32 = [&] { return signs().to(torch::kFloat32); };
  auto labels = torch::randint(classes, {batch}, torch::kInt64);
  auto scores = net(torch::randn({batch, 20}));

  auto total = F::soft_margin_loss(scores, signs()); // BUG: loss-dtype-mismatch
  total = total + F::soft_margin_loss(scores, signs32());
  total = total + F::hinge_embedding_loss(scores, signs()); // BUG: loss-dtype-mismatch
  total = total + F::hinge_embedding_loss(scores, signs32());
  total = total + F::multilabel_soft_margin_loss(scores, signs().relu()); // BUG: loss-dtype-mismatch
  total = total + F::multi_margin_loss(scores, labels);

  auto weighted = F::MultiMarginLossFuncOptions().weight(torch::ones({classes}, f64));
  total = total + F::multi_margin_loss(scores, labels, weighted); // BUG: loss-dtype-mismatch
  total = total + F::nll_loss(scores.to(torch::kDouble).log_softmax(1), labels);

  net->zero_grad();
  total.backward();
}
