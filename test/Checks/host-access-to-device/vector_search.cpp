// Nearest-neighbour search on the GPU, with results returned in standard containers.
#include <torch/torch.h>
#include <algorithm>
#include <vector>

static torch::Tensor similarities(const torch::Tensor& index, const torch::Tensor& query) {
  return index.cuda().mv(query.cuda());
}

std::vector<int64_t> nearest(const torch::Tensor& index, const torch::Tensor& query, int64_t k) {
  auto ids = std::get<1>(similarities(index, query).topk(k));
  return std::vector<int64_t>(ids.data_ptr<int64_t>(), ids.data_ptr<int64_t>() + k); // BUG: host-access-to-device
}

std::vector<int64_t> nearest_copied(const torch::Tensor& index, const torch::Tensor& query, int64_t k) {
  auto ids = std::get<1>(similarities(index, query).topk(k)).cpu();
  return std::vector<int64_t>(ids.data_ptr<int64_t>(), ids.data_ptr<int64_t>() + k);
}

torch::Tensor upload_query(const std::vector<float>& values) {
  const auto device = torch::cuda::is_available() ? torch::kCUDA : torch::kCPU;
  auto query = torch::empty({static_cast<int64_t>(values.size())}, device);
  std::copy(values.begin(), values.end(), query.data_ptr<float>()); // BUG: host-access-to-device
  return query;
}

torch::Tensor upload_query_afterwards(const std::vector<float>& values) {
  const auto device = torch::cuda::is_available() ? torch::kCUDA : torch::kCPU;
  auto query = torch::empty({static_cast<int64_t>(values.size())});
  std::copy(values.begin(), values.end(), query.data_ptr<float>());
  query = query.to(device);
  return query;
}

float first_score(const torch::Tensor& scores) {
  TORCH_CHECK(scores.is_cuda(), "scores must be on the GPU");
  return scores.accessor<float, 1>()[0]; // BUG: host-access-to-device
}

float first_score_anywhere(const torch::Tensor& raw) {
  auto scores = raw.to(torch::cuda::is_available() ? torch::kCUDA : torch::kCPU);
  if (scores.is_cuda()) return scores[0].item<float>();
  return scores.accessor<float, 1>()[0];
}

torch::Tensor second_half(const torch::Tensor& raw) {
  auto scores = raw.cuda().contiguous();
  float* middle = scores.data_ptr<float>() + scores.numel() / 2;
  return torch::from_blob(middle, {scores.numel() / 2}, scores.options()).clone();
}

torch::Tensor default_weights() {
  float weights[4] = {0.4f, 0.3f, 0.2f, 0.1f};
  return torch::from_blob(weights, {4}, torch::kCUDA).clone(); // BUG: host-access-to-device
}
