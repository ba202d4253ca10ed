// A language model carries its LSTM state from one chunk to the next.
#include <torch/torch.h>
#include <tuple>
#include <vector>

using State = std::tuple<torch::Tensor, torch::Tensor>;

static State repackage(const State& s) { return {std::get<0>(s).detach(), std::get<1>(s).detach()}; }

struct Lm {
  torch::nn::LSTM rnn{torch::nn::LSTMOptions(32, 32)};
  torch::optim::SGD opt{rnn->parameters(), 0.5};

  void epoch_carrying(const std::vector<torch::Tensor>& chunks) {
    State state{torch::zeros({1, 8, 32}), torch::zeros({1, 8, 32})};
    for (const auto& chunk : chunks) {
      torch::Tensor out;
      std::tie(out, state) = rnn->forward(chunk, state); // BUG: retained-graph
      opt.zero_grad();
      torch::l1_loss(out, chunk).backward();
      opt.step();
    }
  }

  void epoch_truncating(const std::vector<torch::Tensor>& chunks) {
    State state{torch::zeros({1, 8, 32}), torch::zeros({1, 8, 32})};
    for (const auto& chunk : chunks) {
      torch::Tensor out;
      std::tie(out, state) = rnn->forward(chunk, repackage(state));
      opt.zero_grad();
      torch::l1_loss(out, chunk).backward();
      opt.step();
    }
  }

  void epoch_stateless(const std::vector<torch::Tensor>& chunks) {
    for (const auto& chunk : chunks) {
      auto [out, last] = rnn->forward(chunk);
      opt.zero_grad();
      torch::l1_loss(out, chunk).backward();
      opt.step();
    }
  }
};
