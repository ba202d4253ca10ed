#include <torch/torch.h>

void fit(const std::vector<torch::Tensor> &batches) {
  torch::nn::Sequential net(torch::nn::Linear(8, 1), torch::nn::Dropout(0.1));
  torch::optim::Adam optimizer(net->parameters());
  for (const auto &x : batches) {
    optimizer.zero_grad();
    net->forward(x).sum().backward();
    optimizer.step();
    const std::shared_ptr<void> restore(nullptr, [&](void *) { net->train(); });
    net->eval();
    const torch::NoGradGuard guard;
    net->forward(x).print();
  }
}
