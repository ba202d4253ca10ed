// Copies attention tensors into the flat buffers of a key-value cache and a viewer.
#include <torch/torch.h>
#include <cstdio>
#include <cstring>
#include <span>
#include <vector>

constexpr int64_t kTokens = 32, kHeads = 4, kWidth = 16;

static torch::Tensor split_heads(const torch::Tensor& x) { return x.view({kTokens, kHeads, kWidth}).transpose(0, 1); }

void cache_keys(float* cache) {
  auto keys = split_heads(torch::randn({kTokens, kHeads * kWidth})).detach().to(torch::kFloat);
  std::memcpy(cache, keys.data_ptr<float>(), sizeof(float) * keys.numel()); // BUG: noncontiguous-data-ptr
}

void cache_keys_token_major(float* cache) {
  auto keys = split_heads(torch::randn({kTokens, kHeads * kWidth})).transpose(0, 1);
  std::memcpy(cache, keys.data_ptr<float>(), sizeof(float) * keys.numel());
}

void cache_keys_cloned(float* cache) {
  auto keys = split_heads(torch::randn({kTokens, kHeads * kWidth})).clone(torch::MemoryFormat::Contiguous);
  std::memcpy(cache, keys.data_ptr<float>(), sizeof(float) * keys.numel());
}

void save_values(std::FILE* file) {
  auto fused = torch::randn({kTokens, 3 * kWidth});
  auto qkv = fused.split(kWidth, 1);
  const torch::Tensor& values = qkv[2];
  std::fwrite(values.data_ptr(), sizeof(float), kTokens * kWidth, file); // BUG: noncontiguous-data-ptr
}

void save_newest_values(std::FILE* file) {
  auto fused = torch::randn({1, 3 * kWidth});
  auto values = fused.slice(1, 2 * kWidth);
  std::fwrite(values.data_ptr(), sizeof(float), kWidth, file);
}

struct Viewer {
  void capture() {
    auto weights = torch::rand({kTokens, kTokens}).softmax(1);
    to_first_ = weights.index({"...", 0});
    from_first_ = weights.index({0, "..."});
  }

  float received_by_first() {
    capture();
    float total = 0;
    for (float w : std::span(to_first_.data_ptr<float>(), kTokens)) total += w; // BUG: noncontiguous-data-ptr
    return total;
  }

  float given_by_first() {
    capture();
    float total = 0;
    for (float w : std::span(from_first_.data_ptr<float>(), kTokens)) total += w;
    return total;
  }

  torch::Tensor to_first_, from_first_;
};

std::vector<int64_t> even_positions() {
  auto even = torch::arange(kTokens).slice(0, 0, kTokens, 2);
  std::vector<int64_t> out;
  const int64_t* p = even.data_ptr<int64_t>(); // BUG: noncontiguous-data-ptr
  for (int64_t i = 0; i < even.numel(); ++i) out.push_back(*p++);
  return out;
}

// REQUIRES: c++20
