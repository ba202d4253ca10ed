// A traffic simulator that reports its lanes and signals as tensors.
#include <torch/torch.h>
#include <functional>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

struct Observation {
  torch::Tensor queues, phase;
};

template <typename Container>
torch::Tensor view_of(Container& c) {
  return torch::from_blob(c.data(), {static_cast<int64_t>(c.size())}, torch::kFloat);
}

class Junction {
 public:
  std::vector<float> queue_lengths() const { return queues_; }

  Observation observe() {
    float phase[4] = {};
    phase[phase_] = 1.f;
    Observation o;
    o.queues = view_of(queues_);
    o.phase = torch::from_blob(phase, {4}).clone();
    return o;
  }

  void remember() {
    auto lengths = queue_lengths();
    previous_ = view_of(lengths).reshape({2, 4}); // BUG: dangling-blob
  }

  void publish(std::unordered_map<std::string, torch::Tensor>& board) const {
    auto lengths = queue_lengths();
    auto t = view_of(lengths);
    board.emplace("longest", t.max());
    board.emplace("north", t.narrow(0, 0, 2)); // BUG: dangling-blob
    board.emplace("ends", t.index_select(0, torch::tensor({0, 7})));
  }

  float pressure() const {
    auto t = torch::from_blob(queue_lengths().data(), {8});
    return t.sum().item<float>(); // BUG: dangling-blob
  }

  float pressure_at_once() const {
    auto t = torch::from_blob(queue_lengths().data(), {8}).clone();
    return t.sum().item<float>();
  }

  std::pair<torch::Tensor, int> padded(std::vector<float> extra) const {
    extra.resize(8);
    return std::make_pair(view_of(extra).cpu(), phase_); // BUG: dangling-blob
  }

  void adopt(std::vector<float> limits) {
    limits_ = std::move(limits);
    limit_view_ = view_of(limits_);
  }

  torch::Tensor shared_copy() const {
    auto held = std::make_shared<std::vector<float>>(queues_);
    return torch::from_blob(held->data(), {8}, [held](void*) {});
  }

 private:
  std::vector<float> queues_ = std::vector<float>(8), limits_;
  std::optional<torch::Tensor> previous_;
  torch::Tensor limit_view_;
  int phase_ = 0;
};
