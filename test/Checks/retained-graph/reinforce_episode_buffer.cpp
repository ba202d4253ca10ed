// REINFORCE keeps log-probabilities in order to differentiate them, and entropies only to print them.
#include <torch/torch.h>
#include <vector>

class Agent {
 public:
  Agent();
  int64_t act(const torch::Tensor& observation);
  void reward(float r) { rewards_.push_back(r); }
  void finish_episode();
  double lifetime_entropy() const;

 private:
  torch::nn::Sequential policy_;
  torch::optim::Adam optimizer_;
  std::vector<torch::Tensor> log_probs_, entropies_, actions_;
  std::vector<float> rewards_;
};

Agent::Agent()
    : policy_(torch::nn::Linear(4, 128), torch::nn::ReLU(), torch::nn::Linear(128, 2)),
      optimizer_(policy_->parameters(), 1e-2) {}

int64_t Agent::act(const torch::Tensor& observation) {
  auto probs = policy_->forward(observation).softmax(-1);
  auto action = probs.multinomial(1);
  log_probs_.push_back(probs.gather(-1, action).log());
  entropies_.push_back(-(probs * probs.log()).sum()); // BUG: retained-graph
  actions_.push_back(action);
  return action.item<int64_t>();
}

void Agent::finish_episode() {
  auto returns = torch::tensor(rewards_).flip(0).cumsum(0).flip(0);
  auto objective = -(torch::cat(log_probs_) * returns).sum();
  optimizer_.zero_grad();
  objective.backward();
  optimizer_.step();
  log_probs_.clear();
  rewards_.clear();
}

double Agent::lifetime_entropy() const { return torch::stack(entropies_).mean().item<double>(); }
