// It includes little of LibTorch, because the tests compile it many times.
#include <ATen/ops/randn.h>

at::Tensor first_row() {
  auto table = at::randn({ROWS, 512});
  return table.select(0, 0);
}

int main() {
  std::vector<at::Tensor> rows(8);
  for (auto &row : rows)
    row = first_row();
  return rows.back().sum().defined() ? 0 : 1;
}
