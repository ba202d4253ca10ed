// A variational autoencoder's sampling, normalisation and training on the GPU.
#include <torch/torch.h>
#include <string>
#include <vector>

namespace nn = torch::nn;

struct VaeImpl : nn::Module {
  VaeImpl() {
    encode = register_module("encode", nn::Linear(784, 16));
    decode = register_module("decode", nn::Linear(16, 784));
    centre = register_buffer("centre", torch::zeros({784}));
    spread = torch::ones({784});
  }
  nn::Linear encode{nullptr}, decode{nullptr};
  torch::Tensor centre, spread;
};
TORCH_MODULE(Vae);

static Vae gpu_model() {
  Vae vae;
  vae->to(torch::kCUDA);
  return vae;
}

torch::Tensor reconstruct(const torch::Tensor& image) {
  auto vae = gpu_model();
  auto mu = vae->encode(image.cuda() - vae->centre);
  auto z = mu + 0.1 * torch::randn(mu.sizes()); // BUG: device-mismatch
  return vae->decode(z);
}

torch::Tensor reconstruct_like(const torch::Tensor& image) {
  auto vae = gpu_model();
  auto mu = vae->encode(image.cuda() - vae->centre);
  return vae->decode(mu + torch::randn_like(mu) * torch::rand({4}).mean());
}

torch::Tensor standardise(const torch::Tensor& image) {
  auto vae = gpu_model();
  return image.cuda().div(vae->spread); // BUG: device-mismatch
}

torch::Tensor interpolate(int64_t steps) {
  auto vae = gpu_model();
  std::vector<torch::Tensor> codes;
  for (int64_t i = 0; i < steps; ++i) codes.push_back(torch::full({16}, 0.1 * i));
  return vae->decode->forward(torch::stack(codes)); // BUG: device-mismatch
}

torch::Tensor sample_on_host() {
  auto vae = gpu_model();
  vae->to(torch::kCPU);
  return vae->decode(torch::randn({8, 16}));
}

float reconstruction_error(const torch::Tensor& image) {
  auto vae = gpu_model();
  auto x = image.to(torch::kCUDA);
  auto shown = vae->decode(vae->encode(x)).detach().cpu();
  return torch::mse_loss(shown, x).item<float>(); // BUG: device-mismatch
}

bool unchanged(const torch::Tensor& image) {
  auto x = image.to(torch::kCUDA);
  auto shown = x.clamp(0, 1).cpu();
  return shown.sizes() == x.sizes() && torch::allclose(shown.type_as(x), x);
}
