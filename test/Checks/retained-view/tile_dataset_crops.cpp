// Datasets cut training tiles from whole-slide images.
#include <torch/torch.h>

using Sample = torch::data::Example<>;

static torch::Tensor read_slide(size_t) { return torch::zeros({3, 4000, 4000}, torch::kUInt8); }

static torch::Tensor crop(const torch::Tensor& image, int64_t y, int64_t x) {
  return image.narrow(1, y, 64).narrow(2, x, 64);
}

struct RawTiles : torch::data::Dataset<RawTiles> {
  Sample get(size_t i) override {
    auto tile = crop(read_slide(i), 100, 200);
    return Sample(tile, torch::tensor(1)); // BUG: retained-view
  }
  torch::optional<size_t> size() const override { return 900; }
};

struct ScaledTiles : torch::data::Dataset<ScaledTiles> {
  Sample get(size_t i) override {
    auto tile = crop(read_slide(i), 100, 200).to(torch::kFloat).div_(255);
    return Sample(tile, torch::tensor(1));
  }
  torch::optional<size_t> size() const override { return 900; }
};

struct PackedTiles : torch::data::Dataset<PackedTiles> {
  Sample get(size_t i) override { return {crop(read_slide(i), 0, 0).contiguous(), torch::tensor(0)}; }
  torch::optional<size_t> size() const override { return 900; }
};
