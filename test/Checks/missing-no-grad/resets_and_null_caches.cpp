#include <future>
#include <torch/torch.h>

float after_a_reset(torch::nn::Linear &net, const torch::Tensor &x) {
  auto guard = std::make_unique<torch::NoGradGuard>();
  guard.reset();
  return net(x).item<float>(); // BUG: missing-no-grad
}

float deferred(torch::nn::Linear &net, const torch::Tensor &x) {
  const torch::NoGradGuard guard;
  return std::async(std::launch::deferred, [&] { return net(x).item<float>(); }).get();
}

static torch::Tensor encode(torch::nn::Linear &net, const torch::Tensor &x, torch::Tensor *cache = nullptr) {
  const auto y = net(x); // BUG: missing-no-grad
  if (cache)
    *cache = y;
  return y;
}

float without_a_cache(torch::nn::Linear &net, const torch::Tensor &x) {
  return encode(net, x).item<float>();
}

struct EncoderImpl : torch::nn::Module {
  torch::Tensor forward(const torch::Tensor &x, torch::Tensor *cache = nullptr) {
    const auto y = layer(x);
    if (cache)
      *cache = y;
    return y;
  }
  torch::nn::Linear layer = register_module("layer", torch::nn::Linear(4, 1));
};
TORCH_MODULE(Encoder);

float through_a_holder(Encoder &encoder, const torch::Tensor &x) {
  return encoder(x).item<float>(); // BUG: missing-no-grad
}
