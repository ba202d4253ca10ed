#include <torch/torch.h>

static torch::Tensor pick(torch::Tensor t, int k) { return static_cast<size_t>(k) >= 4 ? t : t[k]; }
torch::Tensor before() { return pick(torch::zeros({4}), -9); }
