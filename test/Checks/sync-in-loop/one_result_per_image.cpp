// A result that takes real work to compute is worth its own transfer.
#include <torch/torch.h>

std::vector<torch::Tensor> best_boxes(const torch::Tensor& batch) {
  auto boxes = batch.cuda();
  std::vector<torch::Tensor> out;
  for (int64_t i = 0; i < boxes.size(0); ++i) {
    auto image = boxes[i];
    out.push_back(image.index_select(0, image.select(1, 4).argsort()).cpu());
    out.push_back(image[0][4].cpu()); // BUG: sync-in-loop
  }
  return out;
}
