#include <torch/torch.h>

void checkpoint(const std::string &path) {
  auto table = torch::rand({1000, 1000});
  torch::save(table.slice(0, 0, 10), path); // BUG: saved-view
  // FIXED: torch::save(table.slice(0, 0, 10).clone(), path);
  torch::save(table.slice(0, 0, 10).clone(), path);
  torch::save(table.slice(0, 0, 800), path);
  torch::save(table.t(), path);
  torch::save(table.select(1, 0).contiguous(), path);
  torch::save(table.split(10), path);
  torch::save(torch::rand({10, 10})[0], path);
}

void eachExample(torch::Tensor batch, const std::string &stem) {
  for (int64_t i = 0; i < batch.size(0); ++i) {
    auto example = batch[i];
    auto bytes = torch::pickle_save(example); // BUG: saved-view
    // From another device, this is a copy.
    torch::save(batch[i].cpu(), stem);
  }
  torch::save(batch[0], stem);
}
