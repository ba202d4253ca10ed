// A holder is judged by what happens to it, not to others of its class, and a leak is reported at the call that hands
// the tensor over.
#include <torch/torch.h>
#include <vector>

class Memory {
 public:
  void add(const torch::Tensor& t) { kept_.push_back(t); }
  torch::Tensor all() const { return torch::stack(kept_); }
  void reset() { kept_.clear(); }

 private:
  std::vector<torch::Tensor> kept_;
};

static void record(Memory& into, const torch::Tensor& value) { into.add(value.mean()); }

// It needs the graph itself, so its caller cannot detach.
static void learn_and_record(Memory& into, const torch::Tensor& loss) {
  loss.backward();
  into.add(loss); // BUG: retained-graph
}

int main() {
  torch::nn::Linear policy(4, 2);
  Memory episode, actions, losses, errors;
  for (int round = 0; round < 100; ++round) {
    for (int step = 0; step < 10; ++step) episode.add(policy(torch::rand({4})));
    episode.all().sum().backward();
    episode.reset();

    auto loss = policy(torch::rand({4})).sum();
    loss.backward();
    actions.add(loss.detach());
    record(losses, loss); // BUG: retained-graph
    learn_and_record(errors, policy(torch::rand({4})).sum());
  }
}
