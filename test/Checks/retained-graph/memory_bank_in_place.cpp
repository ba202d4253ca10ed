// Contrastive learning writes features into preallocated banks.
#include <torch/torch.h>

class Contrastive {
 public:
  void step(int64_t slot, const torch::Tensor& view_a, const torch::Tensor& view_b) {
    auto a = encoder_(view_a);
    auto b = encoder_(view_b);
    auto loss = -torch::cosine_similarity(a, b).mean();
    optimizer_.zero_grad();
    loss.backward();
    optimizer_.step();

    bank_a_.narrow(0, slot * 32, 32).copy_(a); // BUG: retained-graph
    bank_b_.narrow(0, slot * 32, 32).copy_(b.detach());
    scores_.index_put_({slot}, loss); // BUG: retained-graph
    {
      torch::NoGradGuard guard;
      centre_.mul_(0.9).add_(a.mean(0), 0.1);
      quiet_scores_[slot] = loss;
    }
  }

 private:
  torch::nn::Linear encoder_{512, 128};
  torch::optim::SGD optimizer_{encoder_->parameters(), 0.03};
  torch::Tensor bank_a_ = torch::zeros({4096, 128});
  torch::Tensor bank_b_ = torch::zeros({4096, 128});
  torch::Tensor scores_ = torch::zeros({128});
  torch::Tensor quiet_scores_ = torch::zeros({128});
  torch::Tensor centre_ = torch::zeros({128});
};
