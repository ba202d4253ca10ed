// Training steps of a Wasserstein critic that switch grad mode by hand.
#include <torch/torch.h>
#include <vector>

class CriticTrainer {
 public:
  CriticTrainer() : critic_(16, 1), opt_(critic_->parameters(), 5e-5) {}

  void train_clipped(const std::vector<torch::Tensor>& batches) {
    for (const auto& x : batches) {
      update(x);
      clip();
    }
  }

  void train_decayed(const std::vector<torch::Tensor>& batches) {
    for (const auto& x : batches) {
      update(x);
      decay();
    }
  }

  void train_skipping(const std::vector<torch::Tensor>& batches) {
    for (const auto& x : batches) {
      update(x);
      torch::GradMode::set_enabled(false); // BUG: grad-mode-not-restored
      const float score = critic_(x).mean().item<float>();
      if (score < 0) continue;
      best_ = std::max(best_, score);
      torch::GradMode::set_enabled(true);
    }
  }

  void restart(const torch::Tensor& x) {
    auto reinitialise = [this] {
      at::GradMode::set_enabled(false); // BUG: grad-mode-not-restored
      critic_->weight.normal_(0, 0.02);
    };
    reinitialise();
    update(x);
  }

  void restart_scoped(const torch::Tensor& x) {
    {
      torch::AutoGradMode restore_on_exit(true);
      torch::GradMode::set_enabled(false);
      critic_->weight.normal_(0, 0.02);
    }
    update(x);
  }

 private:
  void update(const torch::Tensor& x) {
    opt_.zero_grad();
    critic_(x).mean().backward();
    opt_.step();
  }

  void clip() {
    torch::autograd::GradMode::set_enabled(false); // BUG: grad-mode-not-restored
    for (auto& p : critic_->parameters()) p.clamp_(-0.01, 0.01);
  }

  void decay() {
    const bool before = torch::GradMode::is_enabled();
    torch::GradMode::set_enabled(false);
    for (auto& p : critic_->parameters()) p.mul_(0.999);
    torch::GradMode::set_enabled(before);
  }

  torch::nn::Linear critic_;
  torch::optim::RMSprop opt_;
  float best_ = 0;
};

float score_for_export(const torch::Tensor& x) {
  torch::GradMode::set_enabled(false);
  torch::nn::Linear critic(16, 1);
  torch::load(critic, "critic.pt");
  return critic(x).mean().item<float>();
}
