// Fixes parenthesise, drop a move, reach into aggregates and captures, and stay out of macros and of templates whose
// instantiations disagree.
#include <torch/torch.h>
#include <functional>
#include <vector>

#define LOG(where, what) where.push_back(what)

struct Entry {
  int step;
  torch::Tensor value;
};

template <class T> void remember(std::vector<T>& all, const T& value) {
  all.push_back(value);
  // FIXED: all.push_back(value);
}

void train(torch::nn::Linear& net, int steps, bool halve) {
  std::vector<torch::Tensor> sums, moved, chosen, buffers, logged, remembered;
  std::vector<int> counts;
  std::vector<Entry> entries;
  std::vector<std::function<float()>> readers;
  auto total = torch::zeros({});
  for (int i = 0; i < steps; ++i) {
    auto out = net(torch::randn({4, 4}));
    auto loss = out.square().mean();
    auto error = torch::mse_loss(out, torch::zeros_like(out));
    (loss + error).backward();
    sums.push_back(loss + 1); // BUG: retained-graph
    // FIXED: sums.push_back((loss + 1).detach());
    chosen.push_back(halve ? loss / 2 : loss); // BUG: retained-graph
    // FIXED: chosen.push_back((halve ? loss / 2 : loss).detach());
    buffers.push_back(error); // BUG: retained-graph
    // FIXED: buffers.push_back(error.detach().clone());
    total = total + error; // BUG: retained-graph
    // FIXED: total = total + error.detach();
    entries.push_back({i, -loss}); // BUG: retained-graph
    // FIXED: entries.push_back({i, (-loss).detach()});
    readers.push_back([loss] { return loss.item<float>(); }); // BUG: retained-graph
    // FIXED: readers.push_back([loss = loss.detach()] { return loss.item<float>(); });
    readers.push_back([=] { return loss.item<float>(); }); // BUG: retained-graph
    // FIXED: readers.push_back([=, loss = loss.detach()] { return loss.item<float>(); });
    LOG(logged, loss); // BUG: retained-graph
    // FIXED: LOG(logged, loss);
    remember(remembered, loss); // BUG: retained-graph
    // FIXED: remember(remembered, loss.detach());
    remember(counts, i);
    moved.push_back(std::move(loss)); // BUG: retained-graph
    // FIXED: moved.push_back(loss.detach());
  }
}

// Detaching where the state is stored would stop training, so the cut goes after the pass.
void stream(torch::nn::GRUCell& cell, int steps) {
  auto h = torch::zeros({1, 4});
  for (int i = 0; i < steps; ++i) {
    h = cell(torch::randn({1, 4}), h); // BUG: retained-graph
    // FIXED: h = cell(torch::randn({1, 4}), h);
    h.sum().backward();
    // FIXED: h.sum().backward();
    // FIXED: h = h.detach();
  }
}
