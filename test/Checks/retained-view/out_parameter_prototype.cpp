// Prototypes are handed back through references, pointers and optionals.
#include <torch/torch.h>
#include <optional>

static torch::Tensor make_gallery() { return torch::randn({20000, 512}).tanh(); }

void first_prototype(torch::Tensor& out) {
  const auto gallery = make_gallery();
  out = gallery[0].unsqueeze(0); // BUG: retained-view
}

bool prototype_at(int64_t i, torch::Tensor* out) {
  if (i < 0 || i >= 20000) return false;
  const auto gallery = make_gallery();
  *out = gallery.select(0, i); // BUG: retained-view
  return true;
}

void fill_prototype(torch::Tensor& out) {
  const auto gallery = make_gallery();
  out.copy_(gallery[0]);
}

void gallery_and_prototype(torch::Tensor& gallery, torch::Tensor& out) {
  gallery = make_gallery();
  out = gallery[0];
}

std::optional<torch::Tensor> prototype_of(const torch::Tensor& gallery) {
  if (gallery.size(0) == 0) return std::nullopt;
  return gallery[0];
}
