// Bins particles into cells for a neighbour search.
#include <torch/torch.h>
#include <vector>

using real = double;

struct Particles {
  torch::Tensor position, cell;
};

static Particles scatter_particles(int64_t n) {
  Particles p;
  p.position = torch::rand({n, 3}, torch::kFloat64);
  p.cell = (p.position.select(1, 0) * 16).floor();
  return p;
}

template <typename T>
T first_coordinate(const torch::Tensor& t) {
  return t.accessor<T, 2>()[0][0];
}

std::vector<int> occupancy(int64_t n) {
  auto p = scatter_particles(n);
  auto cells = p.cell.accessor<int64_t, 1>(); // BUG: element-type-mismatch
  std::vector<int> counts(16);
  for (int64_t i = 0; i < n; ++i) ++counts[cells[i]];
  return counts;
}

real origin_distance(int64_t n) {
  auto p = scatter_particles(n);
  auto xyz = p.position.accessor<real, 2>();
  return xyz[0][1] + first_coordinate<real>(p.position);
}

real batched_height(int64_t n) {
  auto batch = scatter_particles(n).position.unsqueeze(0);
  auto xyz = batch.accessor<real, 2>(); // BUG: element-type-mismatch
  return xyz[0][2];
}

int64_t lowest_particle(int64_t n) {
  auto heights = scatter_particles(n).position.select(1, 2);
  auto [sorted, order] = heights.sort();
  if (sorted.accessor<real, 1>()[0] > 0.5) return -1;
  return order.accessor<int32_t, 1>()[0]; // BUG: element-type-mismatch
}

int cell_start(const std::vector<int>& counts, int64_t cell) {
  auto offsets = torch::tensor(counts, torch::kInt).cumsum(0);
  auto at_cell = [&](int64_t c) { return offsets.data_ptr<int>()[c]; }; // BUG: element-type-mismatch
  return at_cell(cell);
}

int cell_start_narrow(const std::vector<int>& counts, int64_t cell) {
  auto offsets = torch::tensor(counts, torch::kInt).cumsum(0, torch::kInt);
  return offsets.data_ptr<int>()[cell];
}

double leading_value(int64_t n) {
  auto position = scatter_particles(n).position;
  double value = 0;
  AT_DISPATCH_FLOATING_TYPES(position.scalar_type(), "leading_value", [&] {
    value = position.data_ptr<scalar_t>()[0];
  });
  if (position.dtype() == torch::kFloat) value = position.data_ptr<float>()[0];
  return value;
}
