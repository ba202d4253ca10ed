// An actor-critic rollout is differentiated as a whole; the statistics beside it are not.
#include <torch/torch.h>
#include <memory>
#include <vector>

struct Rollout {
  struct Step {
    torch::Tensor log_prob, value;
    float reward;
  };
  std::vector<Step> steps;
};

struct Statistics {
  std::vector<torch::Tensor> mean_values;
  std::vector<torch::Tensor> chosen;
};

void learn(torch::nn::Linear& actor, torch::nn::Linear& critic, torch::optim::Adam& opt,
           const std::shared_ptr<Statistics>& stats) {
  Rollout rollout;
  for (int update = 0; update < 1000; ++update) {
    rollout.steps.clear();
    for (int t = 0; t < 20; ++t) {
      auto observation = torch::randn({6});
      auto log_probs = actor(observation).log_softmax(0);
      auto action = log_probs.exp().multinomial(1);
      rollout.steps.push_back({log_probs.gather(0, action), critic(observation), 1.0f});
      stats->chosen.push_back(action);
    }
    torch::Tensor loss = torch::zeros({1});
    for (const auto& s : rollout.steps) {
      auto advantage = s.reward - s.value;
      loss = loss - s.log_prob * advantage.detach() + advantage.square();
    }
    opt.zero_grad();
    loss.backward();
    opt.step();
    stats->mean_values.push_back(rollout.steps.back().value.mean()); // BUG: retained-graph
  }
}
