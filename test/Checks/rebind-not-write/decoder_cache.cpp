// Updates of a decoder's key cache, logits and embedding table.
#include <torch/torch.h>
#include <algorithm>
#include <vector>

using torch::indexing::Slice;

class Cache {
 public:
  void store(int64_t step, const torch::Tensor& key) {
    auto entry = slot(step);
    entry = key; // BUG: rebind-not-write
  }

  void store_direct(int64_t step, const torch::Tensor& key) { slot(step) = key; }

  void drop_finished(const std::vector<int64_t>& beams) {
    keys_.index_select(0, torch::tensor(beams)).fill_(0); // BUG: rebind-not-write
  }

  void reorder(const std::vector<int64_t>& beams) { keys_ = keys_.index_select(0, torch::tensor(beams)); }

  void clear_each_beam() {
    for (auto beam : keys_.unbind(0)) {
      beam = torch::zeros_like(beam); // BUG: rebind-not-write
    }
  }

  void trim_states() {
    for (auto& state : states_) state = state.detach();
  }

 private:
  torch::Tensor slot(int64_t step) { return keys_.select(1, step); }
  torch::Tensor keys_ = torch::zeros({4, 128, 64});
  std::vector<torch::Tensor> states_;
};

void penalise_repeats(torch::Tensor& logits, const std::vector<int64_t>& seen) {
  auto ids = torch::tensor(seen);
  logits.index({Slice(), ids}).div_(1.3); // BUG: rebind-not-write
}

void ban_padding(torch::Tensor& logits) {
  logits.index({Slice(), 0}) = -1e9;
  logits = logits.log_softmax(-1);
}

void boost_best(torch::Tensor& scores) {
  auto flat = scores.view({-1});
  flat[flat.argmax()] += 1.0;
}

void load_vectors(torch::nn::Embedding& table, const torch::Tensor& pretrained) {
  torch::NoGradGuard no_grad;
  auto weight = table->weight;
  weight = pretrained.clone(); // BUG: rebind-not-write
}

void load_vectors_by_data(torch::nn::Embedding& table, const torch::Tensor& pretrained) {
  auto weight = table->weight;
  weight.set_data(pretrained.clone());
}
