// Guards and cuts are followed through jumps, destructors and repeated conditions.
#include <torch/torch.h>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <vector>

struct Evaluating {
  Evaluating() { torch::GradMode::set_enabled(false); }
  ~Evaluating() { torch::GradMode::set_enabled(true); }
};

float own_guard(torch::nn::Linear& net, int n) {
  std::vector<torch::Tensor> inside, after;
  for (int i = 0; i < n; ++i) {
    {
      Evaluating scope;
      inside.push_back(net(torch::randn({4})));
    }
    after.push_back(net(torch::randn({4}))); // BUG: retained-graph missing-no-grad
  }
  return torch::stack(inside).sum().item<float>() + torch::stack(after).sum().item<float>();
}

void guard_on_the_heap(torch::nn::Linear& net, int n, bool training) {
  std::unique_ptr<torch::NoGradGuard> guard;
  if (!training) guard = std::make_unique<torch::NoGradGuard>();
  std::vector<torch::Tensor> outputs;
  for (int i = 0; i < n; ++i) {
    auto out = net(torch::randn({4}));
    if (training)
      out.sum().backward();
    else
      outputs.push_back(out);
  }
}

void jumps(torch::nn::Linear& net, int n) {
  std::vector<torch::Tensor> kept, skipped;
  for (int i = 0; i < n; ++i) {
    auto loss = net(torch::randn({4})).sum();
    loss.backward();
    if (i % 2) goto odd;
    loss = loss.detach();
    skipped.push_back(loss);
    continue;
  odd:
    kept.push_back(loss); // BUG: retained-graph
  }
}

void overwritten(torch::nn::Linear& net, int n, int slot) {
  std::map<std::string, torch::Tensor> latest;
  std::vector<torch::Tensor> slots(4), best;
  std::deque<torch::Tensor> handoff;
  for (int i = 0; i < n; ++i) {
    auto loss = net(torch::randn({4})).sum();
    loss.backward();
    latest["loss"] = loss;
    if (i % 3 == 0) slots[slot] = loss;
    if (loss.item<float>() < 0) {
      best.clear();
      best.push_back(loss);
    }
    handoff.push_back(loss);
    handoff.pop_front();
  }
}

void layered_state(std::vector<torch::nn::GRUCell>& cells, int n) {
  std::vector<torch::Tensor> h(cells.size(), torch::zeros({1, 4}));
  for (int t = 0; t < n; ++t) {
    auto x = torch::randn({1, 4});
    for (size_t l = 0; l < cells.size(); ++l) x = h[l] = cells[l](x, h[l]);
    x.sum().backward();
    for (auto& state : h) state = state.detach();
  }
}

void cut_after_the_first_step(torch::nn::GRUCell& cell, int n) {
  auto h = torch::zeros({1, 4});
  for (int t = 0; t < n; ++t) {
    if (t > 0) h = h.detach();
    h = cell(torch::randn({1, 4}), h);
    h.sum().backward();
  }
}

float one_pass_over_layers(std::vector<torch::nn::Linear>& layers, torch::Tensor x) {
  for (auto& layer : layers) x = layer(x).relu(); // BUG: missing-no-grad
  return x.sum().item<float>();
}

void consume(std::vector<torch::Tensor>& losses);

void handed_to_unknown_code(torch::nn::Linear& net, int n) {
  std::vector<torch::Tensor> losses;
  for (int i = 0; i < n; ++i) losses.push_back(net(torch::randn({4})).sum());
  consume(losses);
}

torch::Tensor descend(torch::nn::Linear& net, torch::Tensor x, int depth);
torch::Tensor ascend(torch::nn::Linear& net, torch::Tensor x, int depth) {
  return depth ? descend(net, net(x), depth - 1) : x;
}
torch::Tensor descend(torch::nn::Linear& net, torch::Tensor x, int depth) { return ascend(net, net(x), depth); }

void recursive_model(torch::nn::Linear& net, int n) {
  std::vector<torch::Tensor> curve;
  for (int i = 0; i < n; ++i) {
    auto loss = descend(net, torch::randn({4}), n).sum();
    loss.backward();
    curve.push_back(loss); // BUG: retained-graph
  }
}

double trains_a_weight_that_it_is_given(const torch::Tensor& weight, int steps) {
  std::vector<torch::Tensor> history;
  for (int step = 0; step < steps; ++step) {
    auto loss = torch::randn({32, 8}).matmul(weight).square().mean();
    loss.backward();
    history.push_back(loss); // BUG: retained-graph
  }
  return history.back().item<double>();
}

static void act(torch::nn::Linear& actor, std::vector<torch::Tensor>& scores) {
  auto both = torch::broadcast_tensors({torch::zeros({1}, torch::kLong), actor(torch::rand({4}))}); // BUG: missing-no-grad
  scores.push_back(both[1]); // BUG: retained-graph
}

float three_calls_without_a_loop(torch::nn::Linear& actor) {
  std::vector<torch::Tensor> scores;
  act(actor, scores);
  act(actor, scores);
  act(actor, scores);
  return torch::stack(scores).detach().mean().item<float>();
}
