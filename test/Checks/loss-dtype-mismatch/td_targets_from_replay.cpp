// Rewards are stored as double tensors and widen the TD target.
#include <torch/torch.h>
#include <deque>

struct Experience {
  torch::Tensor state, reward, reward32;
};

class Learner {
 public:
  void remember(double reward) {
    replay_.push_back({torch::randn({4}), torch::tensor({reward}, torch::kDouble), torch::tensor({reward})});
  }

  void learn() {
    if (replay_.empty()) remember(0.0);
    const Experience& e = replay_.front();
    auto q = q_(torch::randn({4}));
    auto next = q_(e.state).detach(); // BUG: missing-no-grad
    auto wide = torch::smooth_l1_loss(q, e.reward + gamma_ * next); // BUG: loss-dtype-mismatch
    auto narrow = torch::smooth_l1_loss(q, e.reward32 + gamma_ * next);
    opt_.zero_grad();
    (wide + narrow).backward();
    opt_.step();
  }

 private:
  double gamma_ = 0.99;
  std::deque<Experience> replay_;
  torch::nn::Linear q_{4, 1};
  torch::optim::Adam opt_{q_->parameters()};
};
