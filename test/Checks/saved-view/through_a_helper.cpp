#include <torch/torch.h>

static void dump(const torch::Tensor &tensor) {
  torch::save(tensor, "row.pt"); // BUG: saved-view
}

void dumpBoth() {
  auto table = torch::rand({4096, 1024});
  auto row = table[0];
  dump(table);
  dump(row);
}
