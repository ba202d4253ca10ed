// Five programs, one for each pain, and their corrected twins. They run on any
// device: lit builds them with both compilers for the CPU, and test_gpu.py runs
// them on a GPU. test/Runtime/Inputs/scenarios.py explains the markers.
//
// Usage: pains SCENARIO [DEVICE]

#include <cstdio>
#include <map>
#include <torch/nn/functional/loss.h>
#include <torch/nn/modules/embedding.h>
#include <torch/nn/modules/linear.h>
#include <torch/optim/sgd.h>
#include <torch/utils.h>

namespace F = torch::nn::functional;

namespace {

torch::Device Device = torch::kCPU;
constexpr int Steps = 40;

struct Model {
  Model() : Optimizer(parameters(), 0.01) {}

  std::vector<torch::Tensor> parameters() {
    Hidden->to(Device);
    Output->to(Device);
    return {Hidden->weight, Hidden->bias, Output->weight, Output->bias};
  }

  torch::Tensor forward(const torch::Tensor &X) {
    return Output(torch::relu(Hidden(X)));
  }

  void learn(const torch::Tensor &Loss) {
    Optimizer.zero_grad();
    Loss.backward();
    Optimizer.step();
  }

  torch::nn::Linear Hidden{64, 128};
  torch::nn::Linear Output{128, 10};
  torch::optim::SGD Optimizer;
};

torch::Tensor batch() { return torch::randn({32, 64}, Device); }

// CHECK-LABEL: == stored-loss
void storedLoss(bool Fixed) {
  Model Net;
  std::vector<torch::Tensor> Losses;
  for (int Step = 0; Step < Steps; ++Step) {
    auto Target = torch::randn({32, 10}, Device);
    auto Loss = F::mse_loss(Net.forward(batch()), Target); // ORIGIN
    Net.learn(Loss);
    if (Fixed)
      Loss = Loss.detach();
    Losses.push_back(Loss); // FINDING: retained-graph
  }
  // Two each of addmm and transpose, a relu and the loss. The backward pass has
  // freed what they saved.
  // CHECK-NEXT: given: confirmed retained-graph line [[#@LINE-4]]
  // CHECK-SAME: nodes_per_step=6 {{.*}} saved_bytes_per_step=0
  // CHECK-NEXT: alone: confirmed retained-graph line [[#@LINE-10]] Loss
  // CHECK-LABEL: == stored-loss-fixed
  // CHECK-NEXT: given: not-observed retained-graph
  // CHECK-NOT: alone:
}

// CHECK-LABEL: == kept-view
void keptView(bool Fixed) {
  std::vector<torch::Tensor> Rows;
  for (int Step = 0; Step < Steps; ++Step) {
    auto Field = torch::rand({256, 1024}, Device); // ORIGIN
    auto Row = Field[Step];                        // ORIGIN
    Rows.push_back(Fixed ? Row.clone() : Row);     // FINDING: retained-view
  }
  std::printf("%f\n", torch::stack(Rows).sum().item<double>());
  // CHECK-NEXT: given: confirmed retained-view line [[#@LINE-3]]
  // CHECK-SAME: storage_bytes=1048576 storages=40 {{.*}} view_bytes=4096
  // CHECK-NEXT: alone: confirmed retained-view line [[#@LINE-6]] Row
  // CHECK-NEXT: memory: line [[#@LINE-8]] Field in Rows {{.*}} tensors=40 bytes=41943040
  // CHECK-LABEL: == kept-view-fixed
  // CHECK-NEXT: given: not-observed retained-view
  // CHECK-NOT: alone:
}

// CHECK-LABEL: == mixed-loss
void mixedLoss(bool Fixed) {
  Model Net;
  auto Target = torch::rand({32, 10}, Device).to(torch::kDouble);
  if (Fixed)
    Target = Target.to(torch::kFloat);
  auto Guess = Net.forward(batch());
  auto Loss = F::huber_loss(Guess, Target); // FINDING: loss-dtype-mismatch
  // LibTorch says nothing until here.
  Net.learn(Loss);
  // CHECK-NEXT: given: confirmed loss-dtype-mismatch line [[#@LINE-3]]
  // CHECK-SAME: self is Float, target is Double
  // CHECK-NEXT: alone: confirmed loss-dtype-mismatch line [[#@LINE-5]]
  // CHECK-LABEL: == mixed-loss-fixed
  // CHECK-NEXT: given: not-observed {{.*}} self is Float, target is Float
  // CHECK-NOT: alone:
}

// CHECK-LABEL: == bad-index
void badIndex(bool Fixed) {
  torch::nn::Embedding Table(Fixed ? 501 : 500, 8);
  Table->to(Device);
  auto Tokens = torch::tensor({{1, 2, 3}, {4, 500, 6}}).to(Device);
  try {
    Table(Tokens); // FINDING: index-out-of-range
  } catch (const c10::IndexError &Error) {
    std::puts(Error.what_without_backtrace());
  }
  std::printf("usable: %d\n", Table(Tokens[0]).isfinite().all().item<bool>());
  // CHECK-NEXT: given: confirmed index-out-of-range line [[#@LINE-5]]
  // CHECK-SAME: high=499 low=0 {{.*}} position=[1, 1] value=500
  // CHECK-NEXT: alone: suspected index-out-of-range line [[#@LINE-7]]
  // CHECK: output: {{.*}}libtorch-tidy: {{.*}}pains.cpp:[[#@LINE-8]]: index 500 at
  // CHECK-SAME: position [1, 1] {{.*}} the valid range is [0, 499]
  // CHECK-NEXT: output: usable: 1
  // CHECK-LABEL: == bad-index-fixed
  // CHECK-NEXT: given: not-observed index-out-of-range
  // CHECK-NOT: alone:
}

struct Transition {
  int Frame;
  torch::Tensor Action;
};

// CHECK-LABEL: == growing-buffer
void growingBuffer(bool Fixed) {
  Model Net;
  auto Dataset = torch::zeros({4096, 1024}, Device);
  std::vector<torch::Tensor> Rollout;
  std::vector<Transition> Actions;
  for (int Step = 0; Step < Steps; ++Step) {
    for (int Frame = 0; Frame < 10; ++Frame) {
      auto Observation = torch::randn({64, 64}, Device);
      Rollout.push_back(Observation);
      Actions.push_back({Frame, torch::zeros({256}, Device)});
    }
    Net.learn(Net.forward(Rollout.back()).square().mean());
    if (Fixed) {
      Rollout.clear();
      Actions.clear();
    }
  }
  // CHECK-NEXT: alone: suspected memory-growth line [[#@LINE-10]] Observation
  // CHECK: memory: line [[#@LINE-11]] Observation in Rollout
  // CHECK-SAME: tensors=400 bytes=6553600 growing=163840/step
  // CHECK-NEXT: memory: line [[#@LINE-18]] Dataset {{.*}} bytes=16777216{{$}}
  // CHECK-NEXT: memory: line [[#@LINE-12]] Actions {{.*}} growing=10240/step
  // CHECK-LABEL: == growing-buffer-fixed
  // CHECK-NOT: {{alone:|growing=}}
}

} // namespace

int main(int Argc, char **Argv) {
  const std::map<std::string, void (*)(bool)> Scenarios{
      {"stored-loss", storedLoss},
      {"kept-view", keptView},
      {"mixed-loss", mixedLoss},
      {"bad-index", badIndex},
      {"growing-buffer", growingBuffer}};
  std::string Name = Argc > 1 ? Argv[1] : "";
  if (Argc > 2)
    Device = torch::Device(Argv[2]);
  torch::manual_seed(0);
  size_t Suffix = Name.find("-fixed");
  try {
    Scenarios.at(Name.substr(0, Suffix))(Suffix != std::string::npos);
  } catch (const c10::Error &Error) {
    std::puts(Error.what_without_backtrace());
    return 3;
  }
}
