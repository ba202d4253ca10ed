// A holder that starts afresh does not grow, however the program says so.
#include <torch/torch.h>
using torch::Tensor;
namespace nn = torch::nn;

void accumulate(nn::Linear net, torch::optim::SGD &opt, const std::vector<Tensor> &parts, int epochs) {
  Tensor loss;
  for (int epoch = 0; epoch < epochs; ++epoch) {
    for (size_t k = 0; k < parts.size(); ++k) {
      if (k == 0)
        loss = net(parts[k]).sum();
      else
        loss = loss + net(parts[k]).sum();
    }
    opt.zero_grad();
    loss.backward();
    opt.step();
  }
}

void first_step_apart(nn::GRUCell cell, torch::optim::SGD &opt, Tensor x, int epochs) {
  Tensor h;
  for (int epoch = 0; epoch < epochs; ++epoch) {
    for (int64_t t = 0; t < x.size(0); ++t)
      h = t == 0 ? cell(x[t]) : cell(x[t], h);
    opt.zero_grad();
    h.sum().backward();
    opt.step();
  }
}

void first_epoch_apart(nn::GRUCell cell, torch::optim::SGD &opt, Tensor x, int epochs) {
  Tensor h;
  for (int epoch = 0; epoch < epochs; ++epoch) {
    h = epoch == 0 ? cell(x) : cell(x, h); // BUG: retained-graph
    opt.zero_grad();
    h.sum().backward({}, true);
    opt.step();
  }
}

void chain_of_states(nn::GRUCell cell, torch::optim::SGD &opt, Tensor x, int steps, int epochs) {
  std::vector<Tensor> states(steps + 1, torch::zeros({4, 8}));
  for (int epoch = 0; epoch < epochs; ++epoch) {
    for (int t = 0; t < steps; ++t)
      states[t + 1] = cell(x[t], states[t]);
    opt.zero_grad();
    states[steps].sum().backward();
    opt.step();
  }
}

void taken_off_again(nn::Linear net, Tensor x, int steps) {
  std::vector<Tensor> stack;
  for (int i = 0; i < steps; ++i) {
    stack.push_back(net(x).sum());
    stack.back().backward();
    stack.pop_back();
  }
}

static Tensor attend(nn::Linear keys, Tensor x, std::vector<Tensor> *cache) {
  Tensor k = keys(x);
  if (cache)
    cache->push_back(k);
  return k;
}

void without_a_cache(nn::Linear keys, Tensor x, int steps) {
  for (int i = 0; i < steps; ++i)
    attend(keys, x, nullptr).sum().backward();
}

struct NeuronImpl : nn::Module {
  Tensor potential = torch::zeros({8});
  nn::Linear synapse = register_module("synapse", nn::Linear(8, 8));
  Tensor forward(Tensor x) {
    potential = 0.9 * potential + synapse(x);
    return potential.sigmoid();
  }
  void rest() { potential = torch::zeros({8}); }
};
TORCH_MODULE(Neuron);

void reset_through_the_model(Tensor x, int steps) {
  nn::Sequential net(Neuron{}, nn::Linear(8, 8), Neuron{});
  for (int i = 0; i < steps; ++i) {
    for (auto &part : net->modules())
      if (auto *neuron = part->as<Neuron>())
        neuron->rest();
    net->forward(x).sum().backward();
  }
}
