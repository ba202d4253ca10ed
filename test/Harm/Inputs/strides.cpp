// Each function gives an element that its author expects to be 7.
#include <cstdio>
#include <torch/library.h>
#include <torch/torch.h>

using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

#ifdef MENDED
#define PACKED(tensor) (tensor).contiguous()
#else
#define PACKED(tensor) (tensor)
#endif

static double second_element(const torch::Tensor &given) {
  const torch::Tensor x = PACKED(given);
  return x.data_ptr<float>()[1];
}

static torch::Tensor copy_of(const torch::Tensor &x) {
  const torch::Tensor input = x.contiguous(), output = torch::empty_like(PACKED(x));
  std::copy_n(input.data_ptr<float>(), input.numel(), output.data_ptr<float>());
  return output;
}

TORCH_LIBRARY(strides, m) { m.def("second_element", second_element).def("copy_of", copy_of); }

struct Identity : torch::autograd::Function<Identity> {
  static torch::Tensor forward(AutogradContext *, torch::Tensor x) { return x.clone(); }
  static variable_list backward(AutogradContext *, variable_list grads) {
    const torch::Tensor incoming = PACKED(grads[0]), result = torch::empty(incoming.sizes());
    std::copy_n(incoming.data_ptr<float>(), incoming.numel(), result.data_ptr<float>());
    return {result};
  }
};

// As Python does.
static c10::IValue call(const char *name, const torch::Tensor &argument) {
  torch::jit::Stack stack{argument};
  c10::Dispatcher::singleton().findSchemaOrThrow(name, "").callBoxed(stack);
  return stack[0];
}

int main() {
  const auto transposed = torch::tensor({{0.f, 0.f}, {7.f, 0.f}}).t();
  const auto x = torch::ones({2, 2}, torch::requires_grad());
  Identity::apply(x).backward(transposed);
  std::printf("%g %g %g\n", call("strides::second_element", transposed).toDouble(),
              call("strides::copy_of", transposed).toTensor()[0][1].item<double>(), x.grad()[0][1].item<double>());
}
