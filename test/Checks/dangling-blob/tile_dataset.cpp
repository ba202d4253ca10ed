// A dataset of raw satellite tiles, with per-band statistics and a tile cache.
#include <torch/torch.h>
#include <array>
#include <cstdlib>
#include <fstream>
#include <map>
#include <string>
#include <vector>

struct Tile {
  std::vector<uint8_t> pixels = std::vector<uint8_t>(64 * 64 * 3);
  uint8_t* data() { return pixels.data(); }
};

static Tile read_tile(const std::string& path) {
  Tile tile;
  std::ifstream(path, std::ios::binary).read(reinterpret_cast<char*>(tile.data()), 64 * 64 * 3);
  return tile;
}

class Tiles : public torch::data::datasets::Dataset<Tiles> {
 public:
  torch::data::Example<> get(size_t i) override {
    std::vector<uint8_t> raw = read_tile(paths_[i]).pixels;
    auto image = torch::from_blob(raw.data(), {64, 64, 3}, torch::kUInt8).permute({2, 0, 1});
    return {image, torch::tensor(labels_[i])}; // BUG: dangling-blob
  }

  torch::data::Example<> get_normalised(size_t i) {
    Tile tile = read_tile(paths_[i]);
    auto image = torch::from_blob(tile.data(), {64, 64, 3}, torch::kUInt8).permute({2, 0, 1});
    image = image.to(torch::kFloat).div_(255);
    return {image, torch::from_blob(&labels_[i], {1}, torch::kLong)};
  }

  void cache(const std::string& path) {
    Tile tile = read_tile(path);
    cache_[path] = torch::from_blob(tile.pixels.data(), {64, 64, 3}, torch::kUInt8).contiguous(); // BUG: dangling-blob
  }

  void cache_planar(const std::string& path) {
    Tile tile = read_tile(path);
    cache_[path] = torch::from_blob(tile.pixels.data(), {64, 64, 3}, torch::kUInt8).permute({2, 0, 1}).contiguous();
  }

  torch::optional<size_t> size() const override { return paths_.size(); }

 private:
  std::vector<std::string> paths_;
  std::vector<int64_t> labels_;
  std::map<std::string, torch::Tensor> cache_;
};

double mean_elevation(std::istream& in) {
  float* grid = new float[4096];
  in.read(reinterpret_cast<char*>(grid), 4096 * sizeof(float));
  auto heights = torch::from_blob(grid, {64, 64}).slice(0, 1, 63);
  delete[] grid;
  auto mean = heights.mean(); // BUG: dangling-blob
  return mean.item<double>();
}

torch::Tensor elevation(std::istream& in) {
  auto* grid = static_cast<float*>(std::malloc(4096 * sizeof(float)));
  in.read(reinterpret_cast<char*>(grid), 4096 * sizeof(float));
  return torch::from_blob(grid, {64, 64}, [](void* p) { std::free(p); });
}

void band_statistics(torch::Tensor& mean, torch::Tensor& deviation) {
  std::array<float, 3> m{0.34f, 0.38f, 0.41f};
  std::array<float, 3> s{0.20f, 0.14f, 0.12f};
  mean = torch::from_blob(m.data(), {3}).view({3, 1, 1}); // BUG: dangling-blob
  deviation.copy_(torch::from_blob(s.data(), {3}).view({3, 1, 1}));
}
