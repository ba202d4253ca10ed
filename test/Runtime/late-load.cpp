// An extension, in a process that has no LibTorch when it starts.
//
// RUN: rm -rf %t && mkdir -p %t/private
// RUN: clang++ -g -shared -fPIC %torch_flags %s -o %t/extension.so %torch_libs
// RUN: not libtorch-tidy run -- %python -c \
// RUN:   "import ctypes; ctypes.CDLL('%t/extension.so').train()" | FileCheck %s
//
// Watching dlopen must not change where it looks: the library here is only on
// the run path of its caller.
// RUN: cp %t/extension.so %t/private/libplugin.so
// RUN: g++ -O0 %S/Inputs/host.cpp -o %t/host -ldl \
// RUN:   -Wl,--enable-new-dtags,-rpath,%t/private
// RUN: not libtorch-tidy run -- %t/host libplugin.so \
// RUN:   | FileCheck %s --check-prefix=FOUND
// FOUND: trained

#include <ATen/core/Tensor.h>
#include <ATen/ops/ones.h>

static std::vector<at::Tensor> History;

static at::Tensor step(const at::Tensor &Weight) {
  // CHECK: late-load.cpp:[[#@LINE+1]]:{{[0-9]+}}: warning: confirmed: 'Loss'
  at::Tensor Loss = Weight.tanh().sum();
  History.push_back(Loss);
  return Loss;
}

extern "C" void train() {
  at::Tensor Weight = at::ones({8}).requires_grad_();
  for (int Step = 0; Step < 20; ++Step)
    step(Weight).backward();
}
