// Buffers, tiny tensors and broadcasts give harmless views; a scratch mask does not.
#include <torch/torch.h>

struct AttentionImpl : torch::nn::Module {
  AttentionImpl() { mask = register_buffer("mask", torch::ones({4096, 4096}).tril()); }
  torch::Tensor mask_for_prompt() const { return mask.slice(0, 0, 16).slice(1, 0, 16); }
  torch::Tensor mask;
};
TORCH_MODULE(Attention);

torch::Tensor scratch_mask_for_prompt() {
  auto full = torch::ones({4096, 4096}).tril();
  return full.slice(0, 0, 16).slice(1, 0, 16); // BUG: retained-view
}

torch::Tensor box_origin(float x, float y, float w, float h) {
  auto box = torch::tensor({x, y, w, h});
  return box.narrow(0, 0, 1);
}

torch::Tensor batched_mask(int64_t batch) {
  auto full = torch::ones({4096, 4096}).tril();
  return full.unsqueeze(0).expand({batch, 4096, 4096});
}

torch::Tensor repeated_row() {
  auto full = torch::ones({4096, 4096}).tril();
  return full[5].repeat({2, 1});
}
