// Looks up and fills a voxel grid from point coordinates.
#include <torch/torch.h>
#include <vector>

namespace F = torch::nn::functional;

static torch::Tensor sample_points(int64_t n) { return torch::rand({n, 3}); }

static torch::Tensor flat_cell(const torch::Tensor& cell) {
  return cell.select(1, 0) * 256 + cell.select(1, 1) * 16 + cell.select(1, 2);
}

class Grid {
 public:
  torch::Tensor density_at(int64_t n) const {
    auto cell = torch::floor(sample_points(n) * 16);
    return density_.index_select(0, flat_cell(cell)); // BUG: index-type
  }

  torch::Tensor density_at_cast(int64_t n) const {
    auto cell = torch::floor(sample_points(n) * 16).to(torch::kInt);
    return density_.index_select(0, flat_cell(cell));
  }

  torch::Tensor density_taken(int64_t n) const {
    auto cell = (sample_points(n) * 16).to(torch::kInt);
    return density_.take(flat_cell(cell)); // BUG: index-type
  }

  torch::Tensor density_taken_strided(int64_t n) const {
    auto cell = (sample_points(n) * 16).to(torch::kInt);
    return density_.take((cell * torch::tensor({256, 16, 1})).sum(1));
  }

  void splat(int64_t n) {
    auto slots = torch::empty({n});
    slots.copy_(flat_cell((sample_points(n) * 16).to(torch::kLong)));
    density_.scatter_add_(0, slots, torch::ones({n})); // BUG: index-type
  }

  void clear_random(int64_t n) {
    auto slots = torch::randint(4096, {n});
    density_.index_put_({slots}, 0);
  }

  torch::Tensor height_codes(int64_t n) {
    auto height = sample_points(n).select(1, 2).contiguous();
    return codes_(torch::bucketize(height, torch::linspace(0.1, 0.9, 7)));
  }

  torch::Tensor compact_codes(const std::vector<int>& materials) {
    auto lookup = [this](const torch::Tensor& ids) { return F::embedding(ids, codes_->weight); }; // BUG: index-type
    return lookup(torch::tensor(materials).to(torch::kInt16));
  }

 private:
  torch::Tensor density_ = torch::zeros({4096});
  torch::nn::Embedding codes_{8, 4};
};

torch::Tensor empty_space_loss(const torch::Tensor& raw) {
  auto logits = raw.view({64, 5});
  auto target = torch::zeros_like(logits.argmax(1));
  return F::cross_entropy(logits, target);
}
