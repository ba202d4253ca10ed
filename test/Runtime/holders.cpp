// Who holds the memory. Inputs/scenarios.py explains the markers.
//
// RUN: %cached clang++ %any_pch -g -O2 %torch_flags -c %s -o %t.o
// RUN: clang++ %t.o -o %t %torch_libs -pthread
// RUN: %python %S/Inputs/scenarios.py %s %t.work %t | FileCheck %s
//
// Random structures, unoptimised.
//
// RUN: %python %S/Inputs/holders.py generate 1 12 > %t.generated.cpp
// RUN: %cached clang++ %any_pch -g -O0 %torch_flags -c %t.generated.cpp -o %t.o
// RUN: clang++ %t.o -o %t.generated %torch_libs
// RUN: %python %S/Inputs/holders.py check %t.generated.cpp %t.generated

#include "Inputs/Scenarios.h"
#include <deque>
#include <future>
#include <thread>
#include <torch/nn/modules/container/sequential.h>
#include <torch/nn/modules/linear.h>
#include <torch/optim/adam.h>
#include <torch/optim/sgd.h>

using torch::Tensor;

namespace {

/// Keeps the optimiser from holding a variable in registers alone.
template <typename T> void escape(T &Value) {
  asm volatile("" : : "r"(&Value) : "memory");
}

// CHECK-LABEL: == training
struct Net : torch::nn::Module {
  Net() {
    Encoder = register_module("first", torch::nn::Linear(256, 128));
    Head = register_module("rest", torch::nn::Sequential());
    Head->push_back(torch::nn::Linear(128, 64));
  }
  torch::nn::Linear Encoder{nullptr};
  torch::nn::Sequential Head{nullptr};
};
// CHECK-DAG: memory: line [[#@LINE-7]] Model.Encoder in Model.Encoder cpu
// CHECK-DAG: memory: line [[#@LINE-6]] Model.Head in Model.Head cpu

void training() {
  Tensor Dataset = torch::rand({512, 256});
  // CHECK-DAG: memory: line [[#@LINE-1]] Dataset in Dataset cpu
  auto Model = std::make_shared<Net>();
  escape(Model);
  torch::optim::Adam Adam(Model->Encoder->parameters());
  std::unique_ptr<torch::optim::Optimizer> Sgd =
      std::make_unique<torch::optim::SGD>(
          Model->Head->parameters(),
          torch::optim::SGDOptions(0.1).momentum(0.9));
  escape(Sgd);
  for (int Step = 0; Step < 6; ++Step) {
    Tensor Batch = Dataset.narrow(0, Step, 2);
    Model->zero_grad();
    Model->Head->forward(Model->Encoder(Batch)).sum().backward();
    // CHECK-DAG: memory: line [[#@LINE-1]] {{.*}} in Model.Encoder (gradients), Model.Head (gradients) cpu
    Sgd->step();
    // CHECK-DAG: memory: line [[#@LINE-1]] {{.*}} in Sgd (state) cpu
    Adam.step();
    // CHECK-DAG: memory: line [[#@LINE-1]] {{.*}} in Adam (state) and temporaries cpu
  }
}

// CHECK-LABEL: == two-containers
struct Memory {
  std::vector<Tensor> States;
};

void twoContainers() {
  Memory Cleared, Forgotten;
  std::deque<std::shared_ptr<Tensor>> Window, Log;
  std::vector<Tensor> Staged, Archive;
  for (int Step = 1; Step <= 300; ++Step) {
    Tensor State = torch::zeros({1024});
    // CHECK-DAG: memory: line [[#@LINE-1]] State in Forgotten.States cpu
    Cleared.States.push_back(State);
    if (Step % 5)
      Forgotten.States.push_back(State);
    if (Step % 40 == 0)
      Cleared.States.clear();

    Window.push_back(std::make_shared<Tensor>(torch::zeros({512})));
    // CHECK-DAG: memory: line [[#@LINE-1]] Log in Log cpu
    Log.push_back(Window.back());
    if (Window.size() > 100)
      Window.pop_front();

    Staged.push_back(torch::zeros({256}));
    // CHECK-DAG: memory: line [[#@LINE-1]] Archive in Archive cpu
    if (Step % 8 == 0) {
      Archive.insert(Archive.end(), Staged.begin(), Staged.end());
      Staged.clear();
    }
  }
}

// CHECK-LABEL: == stale
/// Holds a tensor where no type says so.
struct Hidden {
  explicit Hidden(const Tensor &T) { new (Bytes) Tensor(T); }
  alignas(Tensor) char Bytes[sizeof(Tensor)];
};

void stale() {
  std::deque<Hidden> Kept, Others;
  std::vector<Tensor> Spare;
  Spare.reserve(64);
  for (int Step = 0; Step < 40; ++Step) {
    Tensor Large = torch::zeros({2048});
    // CHECK-DAG: memory: line [[#@LINE-1]] Large cpu
    Kept.emplace_back(Large);
    Tensor Small = torch::zeros({512});
    // CHECK-DAG: memory: line [[#@LINE-1]] Small cpu
    Others.emplace_back(Small);
    Spare.push_back(Small);
  }
  Spare.clear();
  escape(Spare);
  for (int Step = 0; Step < 200; ++Step) {
    // Until it is initialised, the slot has the last iteration's pointers.
    std::array<Tensor, 40> Slot = [&]() __attribute__((noinline)) {
      Tensor Work = torch::zeros({1});
      std::array<Tensor, 40> Copies;
      for (size_t I = 0; I < Copies.size(); ++I)
        Copies[I] = *reinterpret_cast<Tensor *>(Kept[I].Bytes);
      return Copies;
    }();
    escape(Slot);
  }
}

// CHECK-LABEL: == other-caller
__attribute__((noinline)) void fill(Tensor &Out, int64_t Size) {
  Out = torch::zeros({Size});
  // CHECK-DAG: memory: line [[#@LINE-1]] Out cpu
  escape(Out);
}

void otherCaller() {
  Tensor Ballast = torch::zeros({65536});
  {
    Tensor Early;
    fill(Early, 1000);
    for (int Step = 0; Step < 40; ++Step)
      Early.add_(1);
  }
  // This is the peak, and too small a change to be searched.
  Tensor Late;
  fill(Late, 1200);
}

// CHECK-LABEL: == unreachable
struct Callback {
  Tensor Data;
  std::function<void()> Done;
};

void unreachable() {
  std::vector<void *> Erased;
  for (int Step = 0; Step < 30; ++Step) {
    auto Cycle = std::make_shared<Callback>();
    Cycle->Data = torch::zeros({1024});
    // CHECK-DAG: memory: line [[#@LINE-1]] Cycle->Data in (unreachable) cpu
    Cycle->Done = [Cycle] {};
    Tensor Untyped = torch::zeros({512});
    // CHECK-DAG: memory: line [[#@LINE-1]] Untyped cpu
    Erased.push_back(new Tensor(Untyped));
  }
  escape(Erased);
}

// CHECK-LABEL: == libtorch-objects
void libtorchObjects() {
  Tensor W = torch::ones({64}, torch::requires_grad());
  c10::List<Tensor> List;
  std::vector<c10::IValue> Tuples;
  std::vector<Tensor> Losses;
  for (int Step = 0; Step < 30; ++Step) {
    Tensor A = torch::zeros({512});
    // CHECK-DAG: memory: line [[#@LINE-1]] A in List cpu
    List.push_back(A);
    Tensor B = torch::zeros({512});
    // CHECK-DAG: memory: line [[#@LINE-1]] B in Tuples cpu
    Tuples.emplace_back(c10::ivalue::Tuple::create(B, Step));
    Tensor C = torch::zeros({512});
    // CHECK-DAG: memory: line [[#@LINE-1]] C in W (hooks) cpu
    W.register_hook([C](const Tensor &Gradient) { return Gradient; });
    Tensor D = torch::zeros({64});
    // CHECK-DAG: memory: line [[#@LINE-1]] D in Losses (graph) cpu
    Losses.push_back(W.dot(D));
  }
  escape(List);
}

// CHECK-LABEL: == threads
struct Session {
  std::vector<Tensor> History;
};

thread_local std::vector<Tensor> Scratch;

void threads() {
  std::map<int, Session> Sessions;
  // The worker has no typed way to the sessions, which are on a blocked stack.
  void *volatile Context = &Sessions;
  std::thread Worker([&Context] {
    for (int Step = 0; Step < 200; ++Step) {
      Tensor Reply = torch::zeros({512});
      // CHECK-DAG: memory: line [[#@LINE-1]] Reply in Sessions[].History cpu
      (*static_cast<decltype(Sessions) *>(Context))[Step % 4].History.push_back(
          Reply);
      Tensor Work = torch::zeros({256});
      // CHECK-DAG: memory: line [[#@LINE-1]] Work in Scratch cpu
      Scratch.push_back(Work);
    }
  });
  Worker.join();
  escape(Sessions);
}

// CHECK-LABEL: == first-line
// clang-format off
void firstLine() { std::vector<Tensor> Frames; escape(Frames);
  // clang-format on
  for (int Step = 0; Step < 50; ++Step) {
    Tensor Frame = torch::zeros({64});
    // CHECK: memory: line [[#@LINE-1]] Frame in Frames cpu
    Frames.push_back(Frame);
  }
}

// CHECK-LABEL: == variables
void variables() {
  std::deque<Hidden> Kept;
  auto Keep = [&](const Tensor &T) {
    Kept.emplace_back(T);
    return true;
  };
  // clang-format off
  // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): it is the test.
  { Tensor First = torch::zeros({64}); Tensor Copy = First; Keep(Copy); }
  // CHECK-DAG: memory: line [[#@LINE-1]] First cpu
  { Tensor A = torch::zeros({64}), B = torch::ones({64}); Keep(A); Keep(B); }
  // CHECK-DAG: memory: line [[#@LINE-1]] - cpu
#define PREPARE Tensor Large = torch::zeros({64}); Keep(Large);
  { PREPARE Tensor Empty = Tensor(); Keep(Empty); }
  // CHECK-DAG: memory: line [[#@LINE-1]] - cpu
  { Tensor Chosen; if (Keep(torch::zeros({64}))) Chosen = Tensor(); }
  // CHECK-DAG: memory: line [[#@LINE-1]] - cpu
  // clang-format on
  volatile bool WasKept = Keep(torch::zeros({64}));
  // CHECK-DAG: memory: line [[#@LINE-1]] - cpu
}

// Only the control block is known, as with a local that GCC has optimised.
// CHECK-LABEL: == half-a-shared-pointer
void halfASharedPointer() {
  auto Whole = std::make_shared<Memory>();
  std::vector<Tensor> *volatile Behind = &Whole->States;
  std::shared_ptr<Memory> Owner(Whole, nullptr);
  Whole.reset();
  escape(Owner);
  for (int Step = 0; Step < 40; ++Step)
    Behind->push_back(torch::zeros({64}));
  // CHECK: memory: line [[#@LINE-1]] {{.*}} in Owner.States cpu
}

} // namespace

int main(int Argc, char **Argv) {
  return runScenario(Argc, Argv,
                     {{"training", training},
                      {"two-containers", twoContainers},
                      {"stale", stale},
                      {"other-caller", otherCaller},
                      {"unreachable", unreachable},
                      {"libtorch-objects", libtorchObjects},
                      {"threads", threads},
                      {"half-a-shared-pointer", halfASharedPointer},
                      {"first-line", firstLine},
                      {"variables", variables}});
}
