// Parameters are listed, regularised, averaged and copied during training.
#include <torch/torch.h>
#include <vector>

struct Averaged {
  torch::nn::Linear net{256, 256};
  torch::Tensor ema = torch::zeros({256, 256});
  torch::Tensor ema_quiet = torch::zeros({256, 256});
  std::vector<torch::Tensor> checkpoints, clean_checkpoints;

  void train(int steps) {
    std::vector<torch::Tensor> decayed;
    for (const auto& item : net->named_parameters()) {
      if (item.key() != "bias") decayed.push_back(item.value());
    }
    torch::optim::SGD opt(decayed, 0.01);

    for (int s = 0; s < steps; ++s) {
      auto penalty = torch::zeros({});
      for (const auto& p : decayed) penalty += p.square().sum();
      opt.zero_grad();
      (net(torch::randn({8, 256})).square().mean() + 1e-4 * penalty).backward();
      opt.step();

      ema = 0.999 * ema + 0.001 * net->weight; // BUG: retained-graph
      checkpoints.push_back(net->weight.clone()); // BUG: retained-graph
      clean_checkpoints.push_back(net->weight.detach().clone());
      torch::NoGradGuard no_grad;
      ema_quiet = 0.999 * ema_quiet + 0.001 * net->weight;
    }
  }
};
