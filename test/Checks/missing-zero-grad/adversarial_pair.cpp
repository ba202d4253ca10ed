// Training loops for a small generator and discriminator.
#include <torch/torch.h>
#include <vector>

using Batches = std::vector<torch::Tensor>;

class Gan {
 public:
  Gan() : g_(8, 32), d_(32, 1), g_opt_(g_->parameters(), 2e-4), d_opt_(d_->parameters(), 2e-4) {}

  void train(const Batches& reals) {
    for (const auto& real : reals) {
      d_opt_.zero_grad();
      auto fake = g_(torch::randn({real.size(0), 8}));
      torch::softplus(-d_(real)).mean().backward();
      torch::softplus(d_(fake.detach())).mean().backward();
      d_opt_.step();
      d_opt_.zero_grad();
      torch::softplus(-d_(fake)).mean().backward(); // BUG: missing-zero-grad
      g_opt_.step();
    }
  }

  void pretrain_generator(const Batches& reals) {
    for (const auto& real : reals) match_moments(real);
  }

  void pretrain_discriminator(const Batches& reals) {
    for (const auto& real : reals) {
      torch::softplus(-d_(real)).mean().backward();
      apply(d_opt_);
    }
  }

  void fine_tune(const Batches& reals) {
    size_t i = 0;
    while (i < reals.size()) {
      auto loss = torch::l1_loss(g_(torch::randn({reals[i].size(0), 8})), reals[i]) / 8;
      loss.backward(); // BUG: missing-zero-grad
      if (++i % 8 == 0) g_opt_.step();
    }
    g_opt_.zero_grad();
  }

  void fine_tune_by_hand(const Batches& reals) {
    for (const auto& real : reals) {
      for (auto& p : g_->parameters()) p.mutable_grad() = torch::Tensor();
      torch::l1_loss(g_(torch::randn({real.size(0), 8})), real).backward();
      g_opt_.step();
    }
  }

 private:
  void match_moments(const torch::Tensor& real) {
    auto gap = g_(torch::randn({64, 8})).mean(0) - real.mean(0);
    gap.square().sum().backward(); // BUG: missing-zero-grad
    g_opt_.step();
  }

  static void apply(torch::optim::Optimizer& opt) {
    opt.step();
    opt.zero_grad();
  }

  torch::nn::Linear g_, d_;
  torch::optim::Adam g_opt_, d_opt_;
};
