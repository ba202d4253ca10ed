// A decoder fills buffers step by step for its caller to differentiate.
#include <torch/torch.h>
#include <iostream>
#include <vector>

class DecoderImpl : public torch::nn::Module {
 public:
  DecoderImpl() {
    cell_ = register_module("cell", torch::nn::GRUCell(24, 24));
    out_ = register_module("out", torch::nn::Linear(24, 100));
  }
  torch::Tensor forward(torch::Tensor h, int64_t length) {
    auto logits = torch::zeros({length, h.size(0), 100});
    auto input = torch::zeros_like(h);
    for (int64_t t = 0; t < length; ++t) {
      h = cell_(input, h);
      logits[t] = out_(h);
      state_log.push_back(h); // BUG: retained-graph
    }
    return logits;
  }
  std::vector<torch::Tensor> state_log;

 private:
  torch::nn::GRUCell cell_{nullptr};
  torch::nn::Linear out_{nullptr};
};
TORCH_MODULE(Decoder);

int main() {
  Decoder decoder;
  torch::optim::Adam opt(decoder->parameters());
  for (int i = 0; i < 800; ++i) {
    auto logits = decoder(torch::randn({16, 24}), 12);
    auto words = torch::randint(100, {12 * 16}, torch::kLong);
    opt.zero_grad();
    torch::cross_entropy_loss(logits.view({-1, 100}), words).backward();
    opt.step();
  }
  std::cout << decoder->state_log.size() << " states logged\n";
}
