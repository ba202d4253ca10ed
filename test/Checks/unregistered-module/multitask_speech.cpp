// Modules of a speech model with one head for each task.
#include <torch/torch.h>
#include <array>
#include <map>
#include <string>
#include <vector>

namespace nn = torch::nn;

struct FrontendImpl : nn::Module {
  FrontendImpl() : window(torch::hann_window(400)) {
    for (size_t i = 0; i < convs.size(); ++i) convs[i] = nn::Conv1d(40, 40, 3);
    int n = 0;
    for (auto& conv : convs) register_module("conv" + std::to_string(n++), conv);
    register_buffer("window", window);
    act = nn::PReLU(); // BUG: unregistered-module
  }
  torch::Tensor forward(torch::Tensor x) {
    for (auto& conv : convs) x = act(conv(x));
    return x;
  }
  std::array<nn::Conv1d, 2> convs{nullptr, nullptr};
  nn::PReLU act{nullptr};
  torch::Tensor window;
};
TORCH_MODULE(Frontend);

struct RecurrentBase : nn::Module {
  nn::LSTM rnn{nullptr};

 protected:
  RecurrentBase() { rnn = register_module("rnn", nn::LSTM(40, 128)); }
};

struct MultiTaskImpl : RecurrentBase {
  explicit MultiTaskImpl(const std::vector<std::string>& tasks) {
    auto attach = [this](const char* name, auto module) { return register_module(name, module); };
    front = attach("front", Frontend());
    adapters = nn::ModuleList(nn::Linear(128, 128), nn::Linear(128, 128)); // BUG: unregistered-module
    for (const auto& task : tasks) {
      heads.emplace(task, nn::Linear(128, 32)); // BUG: unregistered-module
    }
    temperature = register_parameter("temperature", torch::ones({1}));
  }

  void widen() {
    rnn = nn::LSTM(nn::LSTMOptions(40, 128).num_layers(3)); // BUG: unregistered-module
  }

  void renew_frontend() {
    unregister_module("front");
    front = Frontend();
    register_module("front", front);
  }

  torch::Tensor forward(const torch::Tensor& x, const std::string& task) {
    auto h = std::get<0>(rnn(front(x).permute({2, 0, 1})));
    for (const auto& adapter : *adapters) h = h + adapter->as<nn::Linear>()->forward(h);
    last_hidden = h.detach();
    return squash(heads.at(task)->forward(h) / temperature);
  }

  Frontend front{nullptr};
  nn::ModuleList adapters{nullptr};
  std::map<std::string, nn::Linear> heads;
  nn::LogSoftmax squash{-1};
  torch::Tensor temperature, last_hidden;
};
TORCH_MODULE(MultiTask);
