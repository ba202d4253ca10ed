// Distils and samples small batch-normalised networks.
#include <torch/torch.h>
#include <vector>

namespace nn = torch::nn;
using Batches = std::vector<torch::Tensor>;

static nn::Sequential make_net() {
  return nn::Sequential(nn::Linear(32, 64), nn::BatchNorm1d(64), nn::ReLU(), nn::Dropout(0.2), nn::Linear(64, 32));
}

template <typename Net>
torch::Tensor preview(Net& net, const torch::Tensor& x) {
  torch::NoGradGuard no_grad;
  net->eval(); // BUG: eval-not-restored
  return net->forward(x);
}

void distil(const Batches& batches) {
  auto teacher = make_net(), student = make_net();
  torch::optim::Adam opt(student->parameters(), 1e-3);
  teacher->eval();
  for (const auto& x : batches) {
    opt.zero_grad();
    torch::mse_loss(student->forward(x), teacher->forward(x).detach()).backward(); // BUG: missing-no-grad
    opt.step();
    torch::save(preview(student, x), "preview.pt");
  }
}

void train_autoencoder(const Batches& batches) {
  auto encoder = make_net(), decoder = make_net();
  torch::optim::Adam enc_opt(encoder->parameters()), dec_opt(decoder->parameters());
  for (const auto& x : batches) {
    enc_opt.zero_grad();
    dec_opt.zero_grad();
    torch::mse_loss(decoder->forward(encoder->forward(x)), x).backward();
    enc_opt.step();
    dec_opt.step();
    torch::NoGradGuard no_grad;
    encoder->eval();
    decoder->eval(); // BUG: eval-not-restored
    torch::save(decoder->forward(encoder->forward(x)), "reconstruction.pt");
    encoder->train();
  }
}

void train_with_hook(const Batches& batches) {
  auto net = make_net();
  torch::optim::SGD opt(net->parameters(), 0.1);
  auto checkpoint = [&] {
    net->eval(); // BUG: eval-not-restored
    torch::save(net, "checkpoint.pt");
  };
  int step = 0;
  for (const auto& x : batches) {
    opt.zero_grad();
    torch::l1_loss(net->forward(x), x).backward();
    opt.step();
    if (++step % 100 == 0) checkpoint();
  }
}

torch::Tensor invert(const torch::Tensor& wanted) {
  auto net = make_net();
  net->eval();
  auto code = torch::randn({4, 32}, torch::requires_grad());
  torch::optim::Adam opt(std::vector<torch::Tensor>{code}, 0.05);
  for (int i = 0; i < 200; ++i) {
    opt.zero_grad();
    torch::mse_loss(net->forward(code), wanted).backward();
    opt.step();
  }
  return code.detach();
}
