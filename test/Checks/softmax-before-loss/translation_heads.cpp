// Output heads and losses of an attention decoder.
#include <torch/torch.h>
#include <tuple>
#include <vector>

namespace F = torch::nn::functional;

struct Step {
  torch::Tensor scores, distribution;
};

struct DecoderImpl : torch::nn::Module {
  DecoderImpl() {
    vocabulary = register_module("vocabulary", torch::nn::Linear(64, 8000));
    stop = register_module("stop", torch::nn::Linear(64, 1));
  }

  Step step(const torch::Tensor& query, const torch::Tensor& memory) {
    auto attention = F::softmax(query.mm(memory.t()), F::SoftmaxFuncOptions(-1));
    auto scores = vocabulary(attention.mm(memory));
    return {scores, scores.softmax(-1)};
  }

  std::tuple<torch::Tensor, torch::Tensor> should_stop(const torch::Tensor& query) {
    auto raw = stop(query);
    return {raw, torch::sigmoid(raw)};
  }

  torch::nn::Linear vocabulary{nullptr}, stop{nullptr};
};
TORCH_MODULE(Decoder);

torch::Tensor word_loss(Decoder& d, torch::Tensor query, torch::Tensor memory, torch::Tensor gold) {
  return F::cross_entropy(d->step(query, memory).scores, gold);
}

torch::Tensor smoothed_word_loss(Decoder& d, torch::Tensor query, torch::Tensor memory, torch::Tensor gold) {
  const auto options = F::CrossEntropyFuncOptions().label_smoothing(0.1);
  Step s = d->step(query, memory);
  return F::cross_entropy(s.distribution, gold, options); // BUG: softmax-before-loss
}

torch::Tensor sentence_loss(Decoder& d, const std::vector<torch::Tensor>& queries, torch::Tensor memory, torch::Tensor gold) {
  std::vector<torch::Tensor> outputs;
  for (const auto& q : queries) outputs.push_back(d->step(q, memory).scores.softmax(1));
  auto flat = torch::stack(outputs).view({-1, 8000});
  return torch::cross_entropy_loss(flat, gold.view({-1})); // BUG: softmax-before-loss
}

torch::Tensor stop_loss(Decoder& d, torch::Tensor query, torch::Tensor ended) {
  torch::nn::BCEWithLogitsLoss criterion;
  auto [raw, chance] = d->should_stop(query);
  return criterion->forward(chance, ended); // BUG: softmax-before-loss
}

torch::Tensor stop_loss_raw(Decoder& d, torch::Tensor query, torch::Tensor ended) {
  torch::nn::BCEWithLogitsLoss criterion;
  auto [raw, chance] = d->should_stop(query);
  return criterion->forward(raw, ended) + 0.01 * chance.mean();
}

torch::Tensor loss_or_distribution(torch::Tensor scores, torch::Tensor gold, bool decoding) {
  if (decoding) scores = scores.softmax(-1);
  if (!decoding) return F::cross_entropy(scores, gold);
  return scores;
}
