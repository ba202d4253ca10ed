#pragma once
#include <torch/torch.h>

torch::Tensor column(const torch::Tensor &boxes, bool last);
torch::Tensor shifted(const torch::Tensor &x, torch::Device device);
