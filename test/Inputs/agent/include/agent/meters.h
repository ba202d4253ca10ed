#pragma once
#include <torch/torch.h>

class Meters {
public:
  void add(const torch::Tensor &value) { values_.push_back(value); }
  double last() const { return values_.back().item<double>(); }

private:
  std::vector<torch::Tensor> values_;
};
