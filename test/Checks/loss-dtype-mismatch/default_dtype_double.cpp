// After set_default_dtype everything is double, except what asks for float.
#include <torch/torch.h>
#include <iostream>
#include <vector>

int main() {
  auto made_earlier = torch::rand({20, 2});
  torch::set_default_dtype(caffe2::TypeMeta::Make<double>());

  torch::nn::Linear net(5, 2);
  auto out = net(torch::randn({20, 5}));

  auto by_default = torch::rand({20, 2});
  auto by_name = torch::rand({20, 2}, torch::kFloat64);
  auto from_floats = torch::tensor(std::vector<float>(40, 0.5f)).view({20, 2});
  auto single = torch::rand({20, 2}, torch::kFloat32);

  std::vector<torch::Tensor> terms;
  terms.push_back(torch::mse_loss(out, by_default));
  terms.push_back(torch::mse_loss(out, by_name));
  terms.push_back(torch::mse_loss(out, from_floats));
  terms.push_back(torch::mse_loss(out, single)); // BUG: loss-dtype-mismatch
  terms.push_back(torch::huber_loss(out, made_earlier)); // BUG: loss-dtype-mismatch

  auto total = torch::stack(terms).sum();
  total.backward();
  std::cout << total.item<double>() << '\n';
}
