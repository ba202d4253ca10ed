// `init::uniform_` has written before its result is assigned.
#include <torch/torch.h>

void initialise(torch::nn::Linear &layer) {
  for (auto &p : layer->parameters())
    p = torch::nn::init::uniform_(p, -0.1, 0.1);
}

void replace(torch::nn::Linear &layer) {
  for (auto &p : layer->parameters())
    p = torch::rand_like(p); // BUG: rebind-not-write
}
