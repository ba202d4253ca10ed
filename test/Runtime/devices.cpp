// The index guard on the CPU and on a device, and the other device paths.
// Inputs/scenarios.py explains the markers.
//
// RUN: %cached clang++ %any_pch -g -I%root/include %torch_flags -c %s -o %t.o
// RUN: clang++ %t.o -o %t %torch_libs
// RUN: %python %S/Inputs/scenarios.py %s %t.work %t > %t.out
// RUN: FileCheck %s < %t.out
// RUN: sed -n '/== indices-cpu/,/^status/p' %t.out \
// RUN:   | FileCheck %s --check-prefix=INDEX
// RUN: sed -n '/== indices-device/,/^status/p' %t.out \
// RUN:   | FileCheck %s --check-prefix=INDEX
// RUN: not libtorch-tidy run -- %t already-corrupt 2>&1 \
// RUN:   | FileCheck %s --check-prefix=CORRUPT
//
// Without the runtime, or with its guard off, the same index breaks the device.
// RUN: not %t stays-usable | FileCheck %s --check-prefix=BROKEN
// RUN: env LIBTORCH_TIDY_CHECK_INDICES=0 not libtorch-tidy run -- %t \
// RUN:   stays-usable | FileCheck %s --check-prefixes=BROKEN,DIAGNOSED

#include "Inputs/FakeDevice.h"
#include "Inputs/Scenarios.h"
#include <sys/wait.h>
#include <thread>

using at::Tensor;
using at::indexing::Slice;

namespace {

template <typename Fn> void attempt(const Fn &Use) {
  try {
    Use();
    std::puts("passed");
  } catch (const c10::Error &Error) {
    std::puts(Error.what_without_backtrace());
  }
}

// CHECK-LABEL: == indices-cpu
// CHECK-LABEL: == indices-device
void indices(c10::Device On) {
  Tensor M = at::rand({4, 3}).to(On);
  auto List = [&](const std::vector<int64_t> &Values) {
    return at::tensor(Values).to(On);
  };
  auto Column = [&](int64_t Value) { return List({0, Value}).view({2, 1}); };

  // INDEX: libtorch-tidy: {{.*}}devices.cpp:[[#@LINE+3]]: index 3 at
  // INDEX-SAME: position [1] is out of range for dimension 1 of size 3 in
  // INDEX-SAME: aten::index; the valid range is [-3, 2]
  attempt([&] { M.index({Slice(), List({0, 3})}); });
  // INDEX-NEXT: index -5 at position [0] {{.*}} aten::index_put_; {{.*}} [-4, 3]
  attempt([&] { M.index_put_({List({-5})}, M[0].clone()); });
  // INDEX-NEXT: index -1 at position [0] {{.*}} aten::index_select; {{.*}} [0, 3]
  attempt([&] { M.index_select(0, List({-1}).to(at::kInt)); });
  // INDEX-NEXT: index 3 at position [1, 0] {{.*}} aten::gather; {{.*}} [0, 2]
  attempt([&] { M.gather(-1, Column(3).expand({2, 3})); });
  // INDEX-NEXT: index 7 at position [1, 0] {{.*}} aten::scatter_;
  attempt([&] { M.scatter_(1, Column(7), 1.0); });
  // INDEX-NEXT: index 8 at position [1, 0] {{.*}} aten::scatter_add;
  attempt([&] { M.scatter_add(1, Column(8), M); });
  // INDEX-NEXT: index 9 at position [1, 0] {{.*}} aten::scatter_reduce;
  attempt([&] { M.scatter_reduce(1, Column(9), M, "amax"); });
  // INDEX-NEXT: index 4 at position [3] {{.*}} aten::index_add;
  attempt([&] { M.index_add(0, List({0, 1, 2, 4}), M); });
  // INDEX-NEXT: index 12 at position [0] {{.*}} aten::take; {{.*}} [-12, 11]
  attempt([&] { M.take(List({12})); });
  // INDEX-NEXT: index 4 at position [1, 0] {{.*}} a table of 4 rows
  attempt([&] { at::embedding(M, Column(4)); });
  // INDEX-NEXT: class 3 at position [1] {{.*}} aten::one_hot; {{.*}} [0, 2]
  attempt([&] { at::one_hot(List({0, 3}), 3); });
  // INDEX-NEXT: target 3 at position [3] {{.*}} [0, 2] or the ignore_index -100
  attempt([&] { at::cross_entropy_loss(M, List({0, -100, 2, 3})); });
  // INDEX-NEXT: target -1 at position [0, 2, 0] {{.*}} 4 classes
  attempt([&] {
    at::nll_loss_nd(M.view({1, 4, 3, 1}), List({0, 3, -1}).view({1, 3, 1}));
  });
  // INDEX-NEXT: input 1.5 at position [0, 0] {{.*}} a probability {{.*}} [0, 1]
  attempt([&] { at::binary_cross_entropy(at::full_like(M, 1.5), M); });
  // INDEX-NEXT: input {{-?}}nan at position [0, 0]
  attempt([&] { at::binary_cross_entropy(at::full_like(M, NAN), M); });
  // INDEX-NEXT: target 255 at position [0, 0] {{.*}} a probability
  attempt([&] { at::binary_cross_entropy(M, at::full_like(M, 255)); });
  // INDEX-NEXT: offset 50 at position [1] {{.*}} 2 indices {{.*}} [0, 2]
  attempt([&] { at::embedding_bag(M, List({1, 2}), List({0, 50})); });
  // INDEX-NEXT: index 9 at position [1] {{.*}} aten::embedding_renorm_
  attempt([&] { at::embedding_renorm_(M, List({-4, 9}), 1, 2); });
  // INDEX-NEXT: weight inf at position [0, 0] {{.*}} [0, inf)
  attempt([&] { at::full_like(M, INFINITY).multinomial(1); });
  // INDEX-NEXT: weight 0 at position [1, 0] begins a row with no positive weight
  attempt(
      [&] { List({1, 0, 0, 0}).view({2, 2}).to(at::kFloat).multinomial(1); });
  // INDEX-NEXT: class -2 at position [0]
  std::thread([&] {
    c10::InferenceMode Inference;
    attempt([&] { at::one_hot(List({-2})); });
  }).join();

  // INDEX-NEXT: output: passed
  attempt([&] {
    // The fake device has no kernels for these.
    Tensor Host = M.cpu();
    Host.index({List({-4, -1}).cpu()});
    Host.index({Host > 0.5});
    Host.index({List({9}).cpu(), List({}).cpu()});
    Host.view({2, 2, 3}).index({at::ones({2, 2}, at::kBool), List({2}).cpu()});
    M.take(List({-12}));
    M.index_select(0, List({}));
    Host[0][0].index_select(0, List({0}).cpu());
    at::cross_entropy_loss(M, List({0, 255, 2, 1}), {}, 1,
                           /*ignore_index=*/255);
    at::cross_entropy_loss(M, M);
    at::binary_cross_entropy(at::ones_like(M), M);
    TORCH_CHECK(at::one_hot(List({0, 2}), 3).sum().item().toLong() == 2);
    at::empty({4, 3}, at::kMeta)
        .gather(0, at::empty({2, 3},
                             at::TensorOptions(at::kMeta).dtype(at::kLong)));
  });
  // Any other mistake is LibTorch's to describe.
  // INDEX-NEXT: output: Dimension out of range
  attempt([&] { M.gather(5, Column(9)); });
}

// CHECK-LABEL: == stays-usable
void staysUsable() {
  Tensor Table = at::ones({4, 3}).to(fake::Device);
  Tensor Index = at::tensor({int64_t(4)}).to(fake::Device);
  attempt([&] { Table.index_select(0, Index); });
  std::printf("sum %g\n", Table.sum().item<double>());
  // CHECK: output: attached
  // CHECK-NEXT: output: {{.*}} index 4 at position [0]
  // CHECK-NEXT: output: sum 12
  // BROKEN: passed
  // BROKEN: device-side assert triggered
  // DIAGNOSED: The context of fake:0 became corrupt
  // DIAGNOSED-NEXT: aten::sum at {{.*}}devices.cpp:[[#@LINE-7]]
  // DIAGNOSED-NEXT: aten::index_select at {{.*}}devices.cpp:[[#@LINE-9]]
}

// CHECK-LABEL: == already-corrupt
void alreadyCorrupt() {
  Tensor Index = at::tensor({int64_t(0)}).to(fake::Device);
  Tensor Table = at::ones({4, 3}).to(fake::Device);
  Table.tanh();
  fake::Broken = true; // As the program's own kernel might.
  at::embedding(Table, Index);
  // CHECK: output: device-side assert triggered
  // CORRUPT: libtorch-tidy: the context of fake:0 is corrupt
  // CORRUPT-NEXT: aten::embedding at {{.*}}devices.cpp:[[#@LINE-3]]
  // CORRUPT-NEXT: aten::tanh at {{.*}}devices.cpp:[[#@LINE-6]]
  // CORRUPT-NEXT: aten::to at {{.*}}devices.cpp:[[#@LINE-8]]
}

// The program's own launch fails. Neither the guard, however it reads the
// index, nor the test for a corrupt context may use up that error.
// CHECK-LABEL: == failed-launch
void failedLaunch() {
  Tensor Table = at::ones({4, 1}).to(fake::Device);
  for (int64_t Count : {1, 100'000}) {
    Tensor Index = at::zeros({Count}, at::kLong).to(fake::Device);
    fake::LaunchFailed = true;
    attempt([&] { Table.select(0, 9); });
    attempt([&] { Table.index_select(0, Index); });
  }
  // CHECK-COUNT-2: output: invalid configuration
  // CHECK-NEXT: summary:
}

// CHECK-LABEL: == waits
void waits() {
  Tensor W = at::rand({4, 3}).to(fake::Device).requires_grad_();
  Tensor Index = at::zeros({4, 1}, at::kLong).to(fake::Device);
  Tensor Loss = W.gather(1, Index).sum() + std::get<0>(W.max(1)).sum();
  std::printf("forward: %d\n", fake::Waits.exchange(0));
  Loss.backward();
  std::printf("backward: %d\n", fake::Waits.load());
  // CHECK: output: forward: 1
  // CHECK-NEXT: output: backward: 0
}

// The allocator's lock may be held by a thread that the child does not have.
// CHECK-LABEL: == forked-worker
void forkedWorker() {
  Tensor Weights = at::empty({256}, fake::Device);
  if (fork() == 0) {
    fake::TotalsRead = 0;
    Weights.select(0, 0);
    at::empty({4});
    std::printf("totals read: %d\n", fake::TotalsRead.load());
    std::exit(0);
  }
  wait(nullptr);
  Weights.select(0, 0);
  // CHECK: device: allocated_bytes=1024 device=fake:0
  // CHECK: output: totals read: 0
}

// CHECK-LABEL: == capture
void capture() {
  Tensor Table = at::ones({4, 3}).to(fake::Device);
  Tensor Index = at::tensor({int64_t(1)}).to(fake::Device);
  fake::Capturing = true;
  Table.index_select(0, Index);
  std::printf("waits: %d\n", fake::Waits.load());
  // CHECK: output: waits: 0
}

// The backward pass runs on the device's own thread.
// CHECK-LABEL: == stored-loss
void storedLoss() {
  Tensor W = at::rand({16, 16}).to(fake::Device).requires_grad_();
  Tensor Host = at::zeros({1000});
  std::vector<Tensor> Losses;
  for (int Step = 0; Step < 20; ++Step) {
    Tensor Loss = W.tanh().sum(); // ORIGIN
    Loss.backward();
    Losses.push_back(Loss); // FINDING: retained-graph
  }
  // CHECK-NEXT: given: confirmed retained-graph {{.*}} nodes_per_step=2
  // CHECK-DAG: memory: line [[#@LINE-8]] Host {{.*}}cpu tensors=1 bytes=4000
  // CHECK-DAG: memory: line [[#@LINE-10]] W {{.*}}fake:0 tensors=1 bytes=1024
}

// Time off the processor is not charged to the snapshots' budget.
// CHECK-LABEL: == crowded-machine
void crowdedMachine() {
  Tensor W = at::rand({4}).to(fake::Device).requires_grad_();
  std::vector<Tensor> Losses;
  for (int Step = 0; Step < 20; ++Step) {
    fake::StallsSnapshot = Step == 5;
    Tensor Loss = W.sum(); // ORIGIN
    Loss.backward();
    Losses.push_back(Loss); // FINDING: retained-graph
  }
  // CHECK-NEXT: given: confirmed retained-graph {{.*}} of {{19|20}} finished
}

// CHECK-LABEL: == out-of-memory
void outOfMemory() {
  std::vector<Tensor> Rows;
  for (;;) {
    Tensor Field = at::empty({256, 1024}, fake::Device);
    Rows.push_back(Field[0]); // FINDING: retained-view
  }
  // CHECK-NEXT: given: confirmed retained-view {{.*}} storages=8
  // CHECK: out-of-memory: line [[#@LINE-4]] Field {{.*}}fake:0 tensors=8 bytes=8388608
  // CHECK: device: allocated_bytes=8388608 device=fake:0 {{.*}} reserved_bytes=8388608
  // CHECK: output: the fake device is full
}

} // namespace

int main(int Argc, char **Argv) {
  fake::install();
  return runScenario(Argc, Argv,
                     {{"indices-cpu", [] { indices(at::kCPU); }},
                      {"indices-device", [] { indices(fake::Device); }},
                      {"stays-usable", staysUsable},
                      {"already-corrupt", alreadyCorrupt},
                      {"failed-launch", failedLaunch},
                      {"waits", waits},
                      {"forked-worker", forkedWorker},
                      {"capture", capture},
                      {"stored-loss", storedLoss},
                      {"crowded-machine", crowdedMachine},
                      {"out-of-memory", outOfMemory}});
}
