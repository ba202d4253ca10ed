// Trains a speaker classifier with early stopping and periodic checks.
#include <torch/torch.h>
#include <memory>
#include <vector>

using Clips = std::vector<torch::data::Example<>>;

struct SpeakerNet : torch::nn::Module {
  SpeakerNet()
      : norm(register_module("norm", torch::nn::BatchNorm1d(40))), fc(register_module("fc", torch::nn::Linear(40, 100))) {}
  torch::Tensor forward(const torch::Tensor& x) { return fc(torch::dropout(norm(x), 0.2, is_training())); }
  torch::nn::BatchNorm1d norm;
  torch::nn::Linear fc;
};

struct Evaluating {
  explicit Evaluating(torch::nn::Module& m) : module(m) { module.eval(); }
  ~Evaluating() { module.train(); }
  torch::nn::Module& module;
};

static void pass(SpeakerNet& net, torch::optim::Optimizer& opt, const Clips& clips) {
  for (const auto& c : clips) {
    opt.zero_grad();
    torch::cross_entropy_loss(net.forward(c.data), c.target).backward();
    opt.step();
  }
}

static float held_out_loss(SpeakerNet& net, const Clips& clips) {
  torch::NoGradGuard no_grad;
  return torch::cross_entropy_loss(net.forward(clips[0].data), clips[0].target).item<float>();
}

void until_plateau(const Clips& train, const Clips& dev) {
  auto net = std::make_shared<SpeakerNet>();
  torch::optim::Adam opt(net->parameters());
  float best = 1e9f;
  for (int patience = 5; patience > 0;) {
    pass(*net, opt, train);
    net->eval(); // BUG: eval-not-restored
    const float loss = held_out_loss(*net, dev);
    if (loss >= best) {
      --patience;
      continue;
    }
    best = loss;
    net->train();
  }
}

void until_good(const Clips& train, const Clips& dev) {
  SpeakerNet net;
  torch::optim::Adam opt(net.parameters());
  while (true) {
    pass(net, opt, train);
    net.eval();
    if (held_out_loss(net, dev) < 0.1f) break;
    net.train(true);
  }
}

static bool converged(SpeakerNet* net, const Clips& dev) {
  net->eval(); // BUG: eval-not-restored
  return held_out_loss(*net, dev) < 0.1f;
}

void until_converged(const Clips& train, const Clips& dev) {
  SpeakerNet net;
  torch::optim::Adam opt(net.parameters());
  net.train();
  while (!converged(&net, dev)) pass(net, opt, train);
}

void two_phases(const Clips& clean, const Clips& noisy, std::vector<float>& log) {
  SpeakerNet net;
  torch::optim::Adam opt(net.parameters());
  for (int e = 0; e < 5; ++e) {
    pass(net, opt, clean);
    Evaluating scope(net);
    log.push_back(held_out_loss(net, clean));
  }
  net.eval(); // BUG: eval-not-restored
  log.push_back(held_out_loss(net, noisy));
  for (int e = 0; e < 5; ++e) pass(net, opt, noisy);
  net.eval();
}
