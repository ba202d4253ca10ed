// A function that clears one optimizer does not leave the other to its callers.
#include <torch/torch.h>
using torch::optim::Optimizer;

void update(torch::nn::Linear actor, Optimizer &ofActor, torch::nn::Linear critic, Optimizer &ofCritic,
            torch::Tensor x) {
  actor(x).mean().backward(); // BUG: missing-zero-grad
  ofActor.step();
  ofCritic.zero_grad();
  critic(x).mean().backward();
  ofCritic.step();
}

void clearsNeither(torch::nn::Linear actor, Optimizer &ofActor, torch::Tensor x) {
  actor(x).mean().backward();
  ofActor.step();
}
