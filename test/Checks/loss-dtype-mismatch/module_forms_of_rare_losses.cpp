// Module forms of the rarer losses, held as members.
#include <torch/torch.h>

namespace nn = torch::nn;

struct Criteria {
  nn::TripletMarginWithDistanceLoss triplet;
  nn::CosineEmbeddingLoss cosine;
  nn::PoissonNLLLoss poisson;
  nn::MultiLabelSoftMarginLoss tags;
  nn::MultiLabelMarginLoss ranked;
  nn::CTCLoss ctc;
};

torch::Tensor all_terms(Criteria& c, int64_t n) {
  auto out = torch::randn({n, 8}, torch::requires_grad());
  auto f32 = torch::rand({n, 8});
  auto f64 = f32.to(c10::ScalarType::Double);

  auto sum = c.triplet(out, f64, f32); // BUG: loss-dtype-mismatch
  sum = sum + c.triplet(out, f32, f32.flip(0));
  sum = sum + c.cosine(out, f32, torch::ones({n}, torch::kDouble)); // BUG: loss-dtype-mismatch
  sum = sum + c.cosine(out, f32, torch::ones({n}));
  sum = sum + c.poisson(out.to(torch::kDouble), f32); // BUG: loss-dtype-mismatch
  sum = sum + c.poisson(out.to(torch::kDouble), f64);
  sum = sum + c.tags(out, f64.round()); // BUG: loss-dtype-mismatch
  sum = sum + c.ranked(out, f64.argsort(int64_t{1}));

  auto log_probs = torch::randn({50, n, 20}, torch::kDouble).log_softmax(2);
  auto text = torch::randint(1, 20, {n, 10}, torch::kLong);
  return sum + c.ctc(log_probs, text, torch::full({n}, 50), torch::full({n}, 10));
}
