// A term that is added on one path only leaves the rest of the graph shared.
#include <torch/torch.h>
using torch::Tensor;
namespace nn = torch::nn;

void shared(nn::Sequential trunk, nn::Linear a, nn::Linear b, Tensor x, double decay) {
  Tensor features = trunk->forward(x); // BUG: backward-twice
  Tensor loss = a(features).sum();
  if (decay > 0)
    loss = loss + decay * a->weight.square().sum();
  loss.backward();
  b(features).sum().backward();
}

void shared_on_one_path(nn::Sequential trunk, nn::Linear a, nn::Linear b, Tensor x, bool joint) {
  Tensor features = trunk->forward(x);
  Tensor loss = a(x).sum();
  if (joint)
    loss = loss + a(features).sum();
  loss.backward();
  if (!joint)
    b(features).sum().backward();
}
