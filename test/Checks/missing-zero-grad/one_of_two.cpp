// A function that clears the wrong optimizer does not leave the right one to its callers.
#include <torch/torch.h>
using torch::optim::Optimizer;

void update(torch::nn::Linear actor, Optimizer &ofActor, torch::nn::Linear critic, Optimizer &ofCritic,
            torch::Tensor x) {
  ofCritic.zero_grad();
  actor(x).mean().backward(); // BUG: missing-zero-grad
  ofActor.step();
  ofCritic.zero_grad();
  critic(x).mean().backward();
  ofCritic.step();
}

// Callers may clear the other.
void clearsOne(torch::nn::Linear actor, Optimizer &ofActor, torch::nn::Linear critic, Optimizer &ofCritic,
               torch::Tensor x) {
  actor(x).mean().backward();
  ofActor.step();
  ofCritic.zero_grad();
  critic(x).mean().backward();
  ofCritic.step();
}

void clearsNeither(torch::nn::Linear actor, Optimizer &ofActor, torch::Tensor x) {
  actor(x).mean().backward();
  ofActor.step();
}
