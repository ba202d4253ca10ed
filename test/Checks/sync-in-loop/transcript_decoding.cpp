// Greedy decoding and scoring of a speech recogniser's GPU output.
#include <torch/torch.h>
#include <string>
#include <vector>

static torch::Tensor best_path(const torch::Tensor& log_probs) { return log_probs.to(torch::kCUDA).argmax(-1); }

std::string collapse(const torch::Tensor& log_probs, const std::string& alphabet) {
  const auto path = best_path(log_probs);
  std::string text;
  int64_t previous = 0;
  for (const auto t : c10::irange(path.size(0))) {
    const auto symbol = path[t].item<int64_t>(); // BUG: sync-in-loop
    if (symbol != 0 && symbol != previous) text += alphabet[symbol];
    previous = symbol;
  }
  return text;
}

std::string spell(const torch::Tensor& log_probs, const std::string& alphabet) {
  const auto path = best_path(log_probs);
  auto host = torch::empty(path.sizes(), torch::kLong);
  host.copy_(path);
  std::string text;
  for (const auto t : c10::irange(host.size(0))) text += alphabet[host[t].item<int64_t>()];
  return text;
}

template <typename Sink>
void emit_frames(const torch::Tensor& energy, Sink&& sink) {
  for (int64_t i = 0, n = energy.numel(); i < n; ++i) {
    sink(energy[i].item<double>()); // BUG: sync-in-loop
  }
}

double total_energy(const torch::Tensor& frames) {
  double total = 0;
  emit_frames(frames.cuda().square().sum(1), [&](double e) { total += e; });
  return total;
}

int64_t mismatches(const torch::Tensor& guess, const torch::Tensor& truth) {
  TORCH_CHECK(guess.is_cuda() && truth.is_cuda());
  int64_t wrong = 0;
  for (int64_t i = 0; i < guess.size(0); ++i) {
    if ((guess[i] != truth[i]).item<bool>()) ++wrong; // BUG: sync-in-loop
  }
  return wrong;
}

torch::Tensor gather_scores(const torch::Tensor& raw) {
  auto scores = raw.cuda().flatten();
  auto out = torch::empty({scores.size(0)});
  for (int64_t i = 0; i < scores.size(0); ++i) {
    out[i] = scores[i].to(torch::kCPU); // BUG: sync-in-loop
  }
  return out;
}

std::vector<int64_t> generate(torch::nn::Sequential& model, int64_t token) {
  std::vector<int64_t> out;
  while (token != 0 && out.size() < 200) {
    auto logits = model->forward(torch::full({1}, token, torch::device(torch::kCUDA).dtype(torch::kLong))); // BUG: missing-no-grad
    token = logits[0].argmax().item<int64_t>();
    out.push_back(token);
  }
  return out;
}

int64_t kept_frames(const torch::Tensor& features, const std::vector<int64_t>& lengths) {
  auto x = features.cuda();
  auto limits = torch::tensor(lengths);
  int64_t kept = 0;
  for (int64_t i = 0; i < x.size(0); ++i) kept += x[i].slice(0, 0, limits[i].item<int64_t>()).size(0);
  return kept;
}
