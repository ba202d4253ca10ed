// Each of these stores may or may not happen, and the analysis must still end.
#include <torch/torch.h>

bool flag();

#define TWICE(code) code code
#define MANY(code) TWICE(TWICE(TWICE(TWICE(TWICE(TWICE(code))))))

torch::Tensor shuffled() {
  std::vector<float> buffer(8);
  std::pair<torch::Tensor, torch::Tensor> slots{torch::from_blob(buffer.data(), {8}), {}};
  MANY(if (flag()) slots.second = slots.first; if (flag()) slots.first = slots.second;)
  return slots.first.clone();
}
