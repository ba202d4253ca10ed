// One of two functions gives a result that cannot be differentiated.
#include <torch/torch.h>

static torch::Tensor inOneTensor(torch::Tensor gain) {
  auto states = torch::ones({6, 1});
  for (int i = 1; i < 6; ++i)
    states[i] = torch::tanh(states[i - 1] * gain); // BUG: inplace-breaks-autograd
  return states.sum();
}

// Only the path that does not return it writes to what was saved.
static torch::Tensor earlyOrSpoiled(torch::Tensor gain, bool early) {
  auto scale = gain.exp();
  if (early)
    return scale;
  scale.add_(1);
  return gain * 2;
}

void fit(bool recurrent, bool early) {
  auto gain = torch::ones({1}, torch::requires_grad());
  (recurrent ? inOneTensor(gain) : earlyOrSpoiled(gain, early)).backward();
}
