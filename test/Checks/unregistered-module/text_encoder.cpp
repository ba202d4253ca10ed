// Blocks of a small transformer text encoder.
#include <torch/torch.h>
#include <string>
#include <vector>

namespace nn = torch::nn;

struct FeedForwardImpl : nn::Module {
  explicit FeedForwardImpl(int64_t width) : up(width, 4 * width), down(4 * width, width) {
    adopt("up", up);
    adopt("down", down);
    drop = nn::Dropout(0.1); // BUG: unregistered-module
    act = nn::GELU();
  }
  void adopt(const std::string& name, nn::Linear layer) { register_module(name, layer); }
  torch::Tensor forward(const torch::Tensor& x) { return down(drop(act(up(x)))); }

  nn::Linear up, down;
  nn::Dropout drop{nullptr};
  nn::GELU act{nullptr};
};
TORCH_MODULE(FeedForward);

struct EncoderImpl : nn::Module {
  EncoderImpl(int64_t width, int depth) {
    words = register_module("words", nn::Embedding(30000, width));
    position = torch::randn({512, width}, torch::requires_grad()); // BUG: unregistered-module
    summary = register_parameter("summary", torch::zeros({1, width}));
    causal = torch::ones({512, 512}).tril();
    for (int i = 0; i < depth; ++i) {
      blocks.push_back(FeedForward(width)); // BUG: unregistered-module
      norms.push_back(nn::LayerNorm(nn::LayerNormOptions({width})));
      register_module("norm" + std::to_string(i), norms.back());
    }
  }

  torch::Tensor forward(const torch::Tensor& ids) {
    auto h = causal.mm(words(ids) + position) + summary;
    for (size_t i = 0; i < blocks.size(); ++i) h = h + blocks[i](norms[i](h));
    return h;
  }

  nn::Embedding words{nullptr};
  torch::Tensor position, summary, causal;
  std::vector<FeedForward> blocks;
  std::vector<nn::LayerNorm> norms;
};
TORCH_MODULE(Encoder);

struct PoolerImpl : nn::Module {
  explicit PoolerImpl(int64_t width) : dense(width, width) {
    stack->push_back(dense);
    stack->push_back(nn::Tanh());
    register_module("stack", stack);
  }
  torch::Tensor forward(const torch::Tensor& h) { return stack->forward(h[0]); }

  nn::Linear dense;
  nn::Sequential stack;
};
TORCH_MODULE(Pooler);

struct Application {
  Encoder encoder{256, 4};
  Pooler pooler{256};
  torch::Tensor embed(const torch::Tensor& ids) { return pooler(encoder(ids)); }
};
