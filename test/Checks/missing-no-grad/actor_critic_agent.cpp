// An agent that acts, bootstraps targets and learns with the same pair of networks.
#include <torch/torch.h>
#include <vector>

struct QNetImpl : torch::nn::Module {
  QNetImpl() {
    hidden = register_module("hidden", torch::nn::Linear(8, 128));
    out = register_module("out", torch::nn::Linear(128, 4));
  }
  torch::Tensor forward(const torch::Tensor& s) { return out(torch::relu(hidden(s))); }
  torch::nn::Linear hidden{nullptr}, out{nullptr};
};
TORCH_MODULE(QNet);

static int64_t best_action(const torch::Tensor& q) { return q.argmax(-1).item<int64_t>(); }

class Agent {
 public:
  Agent() : opt_(online_->parameters(), 1e-3) {}

  int64_t act(const torch::Tensor& state) {
    auto q = online_(state); // BUG: missing-no-grad
    return best_action(q);
  }

  int64_t explore(const torch::Tensor& state) {
    torch::AutoGradMode off(false);
    return online_(state).softmax(-1).multinomial(1).item<int64_t>();
  }

  float learn(const torch::Tensor& s, const torch::Tensor& a, const torch::Tensor& r, const torch::Tensor& s2) {
    auto next = target_->forward(s2); // BUG: missing-no-grad
    auto y = r + 0.99 * next.amax(1).detach();
    auto q = online_->forward(s).gather(1, a).squeeze(1);
    auto loss = torch::smooth_l1_loss(q, y);
    opt_.zero_grad();
    loss.backward();
    opt_.step();
    return loss.item<float>();
  }

  int64_t sample(const torch::Tensor& state) {
    auto logp = online_(state).log_softmax(-1);
    const int64_t action = logp.exp().multinomial(1).item<int64_t>();
    log_probs_.push_back(logp[action]);
    return action;
  }

  void finish_episode(double reward) {
    opt_.zero_grad();
    (-reward * torch::stack(log_probs_).sum()).backward();
    opt_.step();
    log_probs_.clear();
  }

  std::vector<float> values(const std::vector<torch::Tensor>& states) {
    std::vector<float> out;
    {
      torch::NoGradGuard no_grad;
      online_->eval();
    }
    for (const auto& s : states) out.push_back(online_(s).max().item<float>()); // BUG: missing-no-grad
    online_->train();
    return out;
  }

  torch::Tensor q_values(const torch::Tensor& state) { return online_(state); }

 private:
  QNet online_, target_;
  torch::optim::Adam opt_;
  std::vector<torch::Tensor> log_probs_;
};
