#pragma once
#include <torch/torch.h>

torch::Tensor last(const torch::Tensor &x, bool legacy);
torch::Tensor row(int64_t rows, int64_t which);
int predict(torch::nn::Linear net, const torch::Tensor &x);
