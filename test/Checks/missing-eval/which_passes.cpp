#include <torch/torch.h>
namespace nn = torch::nn;

torch::Tensor withoutDropout(torch::Tensor x) {
  nn::TransformerEncoderLayer layer(nn::TransformerEncoderLayerOptions(64, 4).dropout(0.0));
  torch::NoGradGuard guard;
  return layer(x);
}

int64_t outputWidth() {
  nn::Sequential net(nn::Linear(8, 8), nn::Dropout(0.5));
  torch::NoGradGuard guard;
  return net->forward(torch::zeros({2, 8})).flatten(1).size(1);
}

float meanOutput(torch::Tensor x) {
  nn::Sequential net(nn::Linear(8, 8), nn::Dropout(0.5));
  torch::NoGradGuard guard;
  auto y = net->forward(x); // BUG: missing-eval
  return y.sum().item<float>() / y.size(0);
}

struct TwoDropouts : nn::Module {
  torch::Tensor forward(torch::Tensor x) {
    x = torch::dropout(x, 0.2, true);    // BUG: missing-eval
    return torch::dropout(x, 0.5, true); // BUG: missing-eval
  }
};

torch::Tensor bothStayOn(torch::Tensor x) {
  TwoDropouts net;
  net.eval();
  return net.forward(x);
}

void refreshStatistics(const std::vector<torch::Tensor> &batches) {
  nn::Sequential net(nn::Conv2d(3, 8, 3), nn::BatchNorm2d(8));
  torch::load(net, "averaged.pt");
  torch::NoGradGuard guard;
  for (const auto &batch : batches)
    net->forward(batch / 255);
  torch::save(net, "final.pt");
}

void stackWithoutDropout(torch::Tensor x) {
  nn::TransformerEncoder plain(nn::TransformerEncoderOptions(nn::TransformerEncoderLayerOptions(64, 4).dropout(0), 2));
  nn::TransformerEncoder noisy(nn::TransformerEncoderOptions(nn::TransformerEncoderLayerOptions(64, 4), 2));
  torch::NoGradGuard guard;
  std::cout << plain(x);
  std::cout << noisy(x); // BUG: missing-eval
}

void switchedInAnotherThread(torch::Tensor x) {
  nn::Sequential net(nn::Linear(4, 2), nn::Dropout(0.1));
  std::thread([&] { net->eval(); }).join();
  torch::NoGradGuard guard;
  std::cout << net->forward(x);
}
