// A replay memory stored column by column, and its conversion to a training batch.
#include <torch/torch.h>
#include <complex>
#include <memory>
#include <string>
#include <vector>

using Reward = double;
using Action = int;

struct Batch {
  torch::Tensor frames, actions, rewards, done, priority;
};

class Replay {
 public:
  explicit Replay(int64_t n)
      : n_(n), frames_(n * 84 * 84), actions_(n), rewards_(n), done_(new bool[n]()), priority_(new float[n]()) {}

  Batch everything() {
    Batch b;
    b.frames = torch::from_blob(frames_.data(), {n_, 84, 84}, torch::kByte).to(torch::kFloat);
    b.actions = torch::from_blob(actions_.data(), {n_}, torch::kLong).clone(); // BUG: blob-type-mismatch
    b.rewards = torch::from_blob(rewards_.data(), {n_}, torch::kFloat64).to(torch::kFloat);
    b.done = torch::from_blob(done_.get(), {n_}, torch::kBool).clone();
    b.priority = torch::from_blob(priority_.get(), {n_}).clone();
    return b;
  }

  Batch window(int64_t start, int64_t length) {
    const auto on_host = torch::TensorOptions().requires_grad(false);
    auto slice_rewards = [&] {
      return torch::from_blob(rewards_.data() + start, {length}, on_host).clone(); // BUG: blob-type-mismatch
    };
    Batch b;
    b.rewards = slice_rewards();
    b.actions = torch::from_blob(&actions_[start], {length}, torch::dtype<Action>()).to(torch::kLong);
    b.done = torch::from_blob(done_.get() + start, {length}, torch::kFloat).clone(); // BUG: blob-type-mismatch
    return b;
  }

  torch::Tensor priorities_precise() {
    auto kind = torch::kFloat;
    kind = torch::kDouble;
    return torch::from_blob(priority_.get(), {n_}, kind).clone(); // BUG: blob-type-mismatch
  }

 private:
  int64_t n_;
  std::vector<uint8_t> frames_;
  std::vector<Action> actions_;
  std::vector<Reward> rewards_;
  std::unique_ptr<bool[]> done_;
  std::unique_ptr<float[]> priority_;
};

torch::Tensor weights_from_message(std::string& wire) {
  return torch::from_blob(wire.data(), {static_cast<int64_t>(wire.size() / 4)}, torch::kFloat).clone();
}

torch::Tensor reward_spectrum(std::vector<std::complex<float>>& bins) {
  return torch::from_blob(bins.data(), {static_cast<int64_t>(bins.size()), 2}, torch::kFloat).clone();
}

torch::Tensor episode_lengths(std::vector<long long>& lengths) {
  return torch::from_blob(lengths.data(), {static_cast<int64_t>(lengths.size())}, torch::kInt64).clone();
}

torch::Tensor addresses(int **rows, int count) {
  return torch::from_blob(static_cast<void *>(rows), {count}, torch::kInt64).clone();
}
