// A double-precision teacher gives soft labels to a float student.
#include <torch/torch.h>

namespace F = torch::nn::functional;

class Distiller {
 public:
  Distiller() { teacher_->to(torch::kFloat64); }

  torch::Tensor objective() {
    auto x = torch::randn({32, 16});
    auto logits = student_(x);
    auto soft = soft_labels(x);
    auto hard = soft.argmax(1);

    torch::nn::KLDivLoss kl(torch::nn::KLDivLossOptions().reduction(torch::kBatchMean));
    auto loss = kl(logits.log_softmax(1), soft); // BUG: loss-dtype-mismatch
    loss = loss + F::cross_entropy(logits, hard);
    loss = loss + F::cross_entropy(logits, soft.to(logits.scalar_type()));
    loss = loss + torch::cross_entropy_loss(logits, soft); // BUG: loss-dtype-mismatch
    loss = loss + torch::kl_div(logits.log_softmax(1, torch::kDouble), soft);
    return loss - (soft * logits).mean();
  }

 private:
  torch::Tensor soft_labels(const torch::Tensor& x) {
    torch::NoGradGuard guard;
    return teacher_(x.to(torch::kFloat64)).softmax(1);
  }
  torch::nn::Linear teacher_{16, 7}, student_{16, 7};
};
