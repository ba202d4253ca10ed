// Predicts listening-test scores and loudness from audio embeddings.
#include <torch/torch.h>
#include <vector>

namespace nn = torch::nn;
namespace F = torch::nn::functional;

struct RaterImpl : nn::Module {
  RaterImpl() : score(register_module("score", nn::Linear(128, 1))) {}
  torch::Tensor forward(const torch::Tensor& frames) { return 1 + 4 * score(frames.mean(1)).sigmoid(); }
  nn::Linear score;
};
TORCH_MODULE(Rater);

static torch::data::Example<> synthetic_batch(int64_t n) {
  return {torch::randn({n, 50, 128}), torch::rand({n}) * 4 + 1};
}

template <typename Criterion>
torch::Tensor evaluate(Rater& rater, Criterion& criterion) {
  auto batch = synthetic_batch(16);
  return criterion(rater(batch.data), batch.target); // BUG: loss-shape-mismatch
}

torch::Tensor squared_error() {
  Rater rater;
  nn::MSELoss criterion;
  return evaluate(rater, criterion);
}

torch::Tensor absolute_error() {
  Rater rater;
  auto batch = synthetic_batch(16);
  return F::l1_loss(rater(batch.data), batch.target.index({torch::indexing::Slice(), torch::indexing::None}));
}

torch::Tensor panel_error(const std::vector<float>& votes) {
  Rater rater;
  auto panel = torch::tensor(votes).view({16, 5});
  auto predicted = rater(synthetic_batch(16).data).flatten();
  return F::huber_loss(predicted, panel.mean(1, true)); // BUG: loss-shape-mismatch
}

torch::Tensor panel_median_error(const std::vector<float>& votes) {
  Rater rater;
  auto panel = torch::tensor(votes).view({16, 5});
  auto predicted = rater(synthetic_batch(16).data).flatten();
  return F::huber_loss(predicted, std::get<0>(panel.median(1)));
}

torch::Tensor loudness_error() {
  nn::GRU rnn(nn::GRUOptions(128, 32).batch_first(true));
  nn::Linear level(32, 1);
  auto clips = synthetic_batch(8).data;
  auto last = std::get<0>(rnn(clips)).select(1, -1);
  auto truth = clips.square().mean({1, 2}).sqrt();
  return at::smooth_l1_loss(level(last), truth); // BUG: loss-shape-mismatch
}

torch::Tensor pairwise_ranking() {
  Rater rater;
  auto batch = synthetic_batch(16);
  auto s = rater(batch.data);
  auto wanted = batch.target.unsqueeze(1) - batch.target;
  return F::mse_loss(s - s.squeeze(1), wanted);
}
