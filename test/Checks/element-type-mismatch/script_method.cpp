#include <torch/script.h>

// A method of a script may sum in another precision than its input has.
double energy(torch::jit::Module &model) {
  auto total = model.run_method("energy", torch::rand({8, 3})).toTensor(); // BUG: missing-no-grad
  return *total.data_ptr<double>();
}

double first() {
  auto x = torch::rand({8, 3});
  return *x.data_ptr<double>(); // BUG: element-type-mismatch
}
