// A batch that starts as one example may stay one, and then a loop over it waits only once.
#include <torch/torch.h>
#include <vector>

torch::Tensor read_example(int64_t number);

static torch::Tensor collate(int64_t first, int64_t count) {
  auto batch = read_example(first).unsqueeze(0);
  for (int64_t i = 1; i < count; ++i)
    batch = torch::cat({batch, read_example(first + i).unsqueeze(0)});
  return batch.contiguous().clone();
}

float by_hand(int64_t count) {
  auto batch = collate(0, count).cuda();
  auto scores = batch.sum(1);
  size_t rows = batch.size(0);
  float total = 0;
  for (size_t i = 0; i < rows; i++)
    total += scores[i].item<float>();
  return total;
}

float whole(const std::vector<torch::Tensor>& examples) {
  auto batch = torch::stack(examples).cuda();
  auto scores = batch.sum(1);
  size_t rows = batch.size(0);
  float total = 0;
  for (size_t i = 0; i < rows; i++)
    total += scores[i].item<float>(); // BUG: sync-in-loop
  return total;
}
