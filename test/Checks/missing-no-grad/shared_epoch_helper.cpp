// One helper serves training and validation, so the guard belongs at its call.
#include <torch/torch.h>
using torch::Tensor;
namespace nn = torch::nn;

static double run_epoch(nn::Sequential net, const std::vector<Tensor> &batches, torch::optim::SGD *opt) {
  double total = 0;
  for (const Tensor &x : batches) {
    Tensor loss = net->forward(x).square().mean();
    if (opt) {
      opt->zero_grad();
      loss.backward();
      opt->step();
    }
    total += loss.item<double>();
  }
  return total;
}

double unguarded(const std::vector<Tensor> &train, const std::vector<Tensor> &valid) {
  nn::Sequential net(nn::Linear(8, 1));
  torch::optim::SGD opt(net->parameters(), 0.1);
  run_epoch(net, train, &opt);
  net->eval();
  return run_epoch(net, valid, nullptr); // BUG: missing-no-grad
}

double guarded(const std::vector<Tensor> &train, const std::vector<Tensor> &valid) {
  nn::Sequential net(nn::Linear(8, 1));
  torch::optim::SGD opt(net->parameters(), 0.1);
  run_epoch(net, train, &opt);
  net->eval();
  torch::NoGradGuard no_grad;
  return run_epoch(net, valid, nullptr);
}
