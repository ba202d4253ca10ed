#include <torch/torch.h>

using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

void exchange(const float *from, float *to, int64_t count);

struct Halo : torch::autograd::Function<Halo> {
  static torch::Tensor forward(AutogradContext *, torch::Tensor x) { return x.clone(); }
  static variable_list backward(AutogradContext *, variable_list grads) {
    auto result = torch::empty(grads[0].sizes());
    exchange(grads[0].data_ptr<float>(), result.data_ptr<float>(), result.numel()); // BUG: unchecked-layout
    return {result};
  }
};

struct PackedHalo : torch::autograd::Function<PackedHalo> {
  static torch::Tensor forward(AutogradContext *, torch::Tensor x) { return x.clone(); }
  static variable_list backward(AutogradContext *, variable_list grads) {
    const auto packed = grads[0].contiguous();
    auto result = torch::empty(packed.sizes());
    exchange(packed.data_ptr<float>(), result.data_ptr<float>(), result.numel());
    return {result};
  }
};

// The gradient of a loss is one number.
struct Total : torch::autograd::Function<Total> {
  static torch::Tensor forward(AutogradContext *, torch::Tensor x) { return x.sum(); }
  static variable_list backward(AutogradContext *, variable_list grads) {
    auto result = torch::empty({1});
    exchange(grads[0].data_ptr<float>(), result.data_ptr<float>(), 1);
    return {result};
  }
};

torch::Tensor flat_mask() {
  return torch::zeros_like(torch::ones({2, 3}).t()).view({6}); // BUG: unchecked-layout
}
