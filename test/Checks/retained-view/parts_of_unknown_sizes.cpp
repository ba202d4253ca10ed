// The sizes come from data, so only the way of indexing says how small a view is.
#include <torch/torch.h>
#include <vector>

torch::Tensor rotation(const torch::Tensor &pose) {
  using torch::indexing::Slice;
  return torch::inverse(pose).index({Slice(0, 3), Slice(0, 3)});
}

torch::Tensor preview(const torch::Tensor &samples) {
  return samples.abs().slice(0, 0, 64); // BUG: retained-view
}

torch::Tensor holdout(const torch::Tensor &samples) {
  auto scaled = samples / 255;
  return scaled.slice(0, 0, scaled.size(0) / 5); // BUG: retained-view
}

torch::Tensor training_part(const torch::Tensor &samples) {
  auto scaled = samples / 255;
  return scaled.slice(0, 0, scaled.size(0) * 4 / 5);
}

torch::Tensor second_field(const torch::Tensor &boxes) { return boxes.exp().select(1, 1); }

torch::Tensor one_frame(const torch::Tensor &clip) {
  return clip.exp().select(0, 40); // BUG: retained-view
}

void best_anchors(const torch::Tensor &raw, std::vector<torch::Tensor> &out) {
  auto decoded = raw.exp();
  for (int64_t image = 0; image < decoded.size(0); ++image)
    out.push_back(decoded[image][raw[image].argmax().item<int64_t>()]); // BUG: retained-view
}

void every_image(const torch::Tensor &raw, std::vector<torch::Tensor> &out) {
  auto decoded = raw.exp();
  for (int64_t image = 0; image < decoded.size(0); ++image)
    out.push_back(decoded[image]);
}

torch::Tensor destinations(const torch::Tensor &edges, const torch::Tensor &ids) {
  return edges.index_select(0, ids).select(1, -1);
}

torch::Tensor read_points(std::istream &in) {
  auto points = torch::empty({100000});
  int64_t count = 0;
  for (float x = 0; in >> x;)
    points[count++] = x;
  return points.narrow(0, 0, count); // BUG: retained-view
}

// The logits die with the iteration, before anything else is allocated.
void generate(torch::nn::Linear &head, int steps) {
  for (int step = 0; step < steps; ++step) {
    auto logits = torch::randn({1, 1024, 5000});
    logits = logits.select(1, -1);
    std::cout << logits.argmax();
  }
}
