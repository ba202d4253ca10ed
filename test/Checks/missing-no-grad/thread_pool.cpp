// A task with copies of its own runs whenever the pool likes, where its submitter's guard does not reach.
#include <torch/torch.h>
#include <functional>

void submit(std::function<void()> task);
void show(int64_t);

void guarded_outside(torch::nn::Linear net, torch::Tensor x) {
  torch::NoGradGuard guard;
  submit([=]() mutable { show(net(x).argmax().item<int64_t>()); }); // BUG: missing-no-grad
}

void guarded_inside(torch::nn::Linear net, torch::Tensor x) {
  submit([=]() mutable {
    torch::NoGradGuard guard;
    show(net(x).argmax().item<int64_t>());
  });
}

// One that borrows its variables has to run before they die, perhaps under the callee's own guard.
void borrowed(torch::nn::Linear net, torch::Tensor x) {
  submit([&] { show(net(x).argmax().item<int64_t>()); });
}
