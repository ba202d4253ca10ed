// Guards other than NoGradGuard, and passes that are reached indirectly.
#include <ATen/ThreadLocalState.h>
#include <thread>
#include <torch/torch.h>
using torch::Tensor;
namespace nn = torch::nn;

float below_autograd(nn::Linear net, Tensor x) {
  net->eval();
  at::AutoDispatchBelowAutograd guard;
  return net(x).sum().item<float>();
}

void state_carried_over(nn::Linear net, Tensor x, float &score) {
  net->eval();
  torch::NoGradGuard no_grad;
  const at::ThreadLocalState state;
  std::thread worker([&] {
    at::ThreadLocalStateGuard restored(state);
    score = net(x).sum().item<float>();
  });
  worker.join();
}

void guard_left_behind(nn::Linear net, Tensor x, float &score) {
  net->eval();
  torch::NoGradGuard no_grad;
  std::thread worker([&] {
    score = net(x).sum().item<float>(); // BUG: missing-no-grad
  });
  worker.join();
}

float through_a_function_object(Tensor x) {
  nn::Linear net(8, 1);
  net->eval();
  std::function<Tensor(Tensor)> model = net;
  return model(x).sum().item<float>(); // BUG: missing-no-grad
}
