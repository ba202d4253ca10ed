// Sampling helpers that read a language model's output through raw pointers.
#include <torch/torch.h>
#include <algorithm>
#include <functional>
#include <span>
#include <vector>

int64_t nucleus_size(const torch::Tensor& sorted_probs, float mass) {
  auto work = sorted_probs.cumsum(0);
  const float* running = work.data_ptr<float>(); // BUG: dangling-data-ptr
  work = work / work[-1];
  int64_t k = 0;
  while (k < work.numel() && running[k] < mass) ++k;
  return k;
}

int64_t nucleus_size_in_place(const torch::Tensor& sorted_probs, float mass) {
  auto work = sorted_probs.cumsum(0);
  const float* running = work.data_ptr<float>();
  work = work.div_(sorted_probs.sum());
  int64_t k = 0;
  while (k < work.numel() && running[k] < mass) ++k;
  return k;
}

std::vector<int64_t> candidates(const torch::Tensor& logits, int64_t k) {
  const int64_t* ids = std::get<1>(logits.topk(k)).data_ptr<int64_t>(); // BUG: dangling-data-ptr
  return std::vector<int64_t>(ids, ids + k);
}

std::vector<int64_t> candidates_bound(const torch::Tensor& logits, int64_t k) {
  const auto [values, indices] = logits.topk(k);
  const int64_t* ids = indices.data_ptr<int64_t>();
  return std::vector<int64_t>(ids, ids + k);
}

std::function<float(int64_t)> scorer(const torch::Tensor& logits) {
  auto logp = logits.log_softmax(0);
  auto table = logp.accessor<float, 1>(); // BUG: dangling-data-ptr
  return [table](int64_t token) { return table[token]; };
}

std::function<float(int64_t)> owning_scorer(const torch::Tensor& logits) {
  auto logp = logits.log_softmax(0);
  const float* table = logp.data_ptr<float>();
  return [logp, table](int64_t token) { return table[token]; };
}

float strongest(const torch::Tensor& logits, float temperature) {
  const float* scores = nullptr;
  if (temperature != 1.f) {
    auto tempered = logits / temperature;
    scores = tempered.data_ptr<float>(); // BUG: dangling-data-ptr
  } else {
    scores = logits.data_ptr<float>();
  }
  return *std::max_element(scores, scores + logits.numel());
}

float first_probability(const torch::Tensor& logits) {
  const float value = *logits.softmax(0).data_ptr<float>();
  return value;
}

std::span<const float> last_step(const torch::Tensor& logits) {
  auto row = logits.select(0, -1);
  return {row.data_ptr<float>(), static_cast<size_t>(row.numel())};
}

// REQUIRES: c++20
