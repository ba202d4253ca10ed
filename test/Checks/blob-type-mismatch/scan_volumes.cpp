// Wraps the voxels, spacing and annotations of a medical scan.
#include <torch/torch.h>
#include <array>
#include <cstdint>
#include <cstring>
#include <valarray>
#include <vector>

template <typename Voxel>
struct Volume {
  std::vector<Voxel> voxels;
  int64_t depth = 0, height = 0, width = 0;
  const Voxel* begin() const { return voxels.data(); }
};

static torch::TensorOptions single() { return torch::TensorOptions().dtype(torch::kFloat32); }

torch::Tensor hounsfield(const Volume<int16_t>& ct) {
  auto* raw = const_cast<int16_t*>(ct.begin());
  return torch::from_blob(raw, {ct.depth, ct.height, ct.width}, torch::kHalf).to(torch::kFloat); // MISSED: blob-type-mismatch
}

torch::Tensor uptake(const Volume<float>& pet) {
  return torch::from_blob((void*)pet.begin(), {pet.depth, pet.height, pet.width}, single()).clone();
}

torch::Tensor dose(Volume<double>& plan) {
  const std::vector<int64_t> shape{plan.depth, plan.height, plan.width};
  const std::vector<int64_t> strides{plan.height * plan.width, plan.width, 1};
  return torch::from_blob(plan.voxels.data(), shape, strides, single()).clone(); // BUG: blob-type-mismatch
}

torch::Tensor dose_narrowed(Volume<double>& plan) {
  std::vector<float> narrow(plan.voxels.begin(), plan.voxels.end());
  return torch::from_blob(narrow.data(), {plan.depth, plan.height, plan.width}, single()).clone();
}

torch::Tensor spacing() {
  double millimetres[2][3] = {{1.0, 0.7, 0.7}, {2.5, 1.0, 1.0}};
  return torch::from_blob(millimetres, {2, 3}, single().dtype(torch::kFloat64)).clone();
}

torch::Tensor organ_ids(int64_t n) {
  auto* ids = new int32_t[n]();
  return torch::from_blob(ids, {n}, [](void* p) { delete[] static_cast<int32_t*>(p); }); // BUG: blob-type-mismatch
}

torch::Tensor histogram(std::valarray<int64_t>& counts) {
  auto like = torch::zeros({1});
  return torch::from_blob(&counts[0], {256}, like.options()).clone(); // BUG: blob-type-mismatch
}

torch::Tensor histogram_counts(std::valarray<int64_t>& counts) {
  auto like = torch::arange(1);
  return torch::from_blob(&counts[0], {256}, like.options()).clone();
}

torch::Tensor from_archive(std::vector<std::byte>& block, int64_t n) {
  return torch::from_blob(block.data(), {n}, torch::kInt16).clone();
}
