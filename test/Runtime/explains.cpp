// Why a program died, grew or went NaN, and the correct programs that come close to each.
// Inputs/scenarios.py explains the markers.
//
// RUN: %cached clang++ %any_pch -g -I%root/include %torch_flags -c %s -o %t.o
// RUN: clang++ %t.o -o %t %torch_libs
// RUN: %python %S/Inputs/scenarios.py %s %t.work %t | FileCheck %s

#include "Inputs/FakeDevice.h"
#include <csignal>
#include <future>
#include <torch/jit.h>
#include <torch/torch.h>

using torch::Tensor;

namespace {

Tensor weights() { return torch::randn({8, 8}, torch::requires_grad()); }

void train(const Tensor &W, int Steps) {
  for (int Step = 0; Step < Steps; ++Step)
    W.sum().backward();
}

// CHECK-LABEL: == short-batch
void shortBatch() {
  Tensor W = weights();
  for (int Step = 0; Step < 100; ++Step) {
    Tensor X = torch::randn({4, Step == 70 ? 3 : 8});
    X.mm(W).sum().backward(); // FINDING: retained-graph
  }
  // CHECK-NEXT: given: suspected retained-graph {{.*}} (in this statement, an error in aten::mm ends the program
  // CHECK-NEXT: given: confirmed uncaught-error line [[#@LINE-3]]
  // CHECK-SAME: (after 70 steps, in execution 71 of this call; in aten::mm, self is Float [4, 3] on cpu, mat2 is Float [8, 8] on cpu)
  // CHECK-NEXT: says: an error in aten::mm ends the program: mat1 and mat2 shapes cannot be multiplied
  // CHECK: status: 134
}

// CHECK-LABEL: == fatal-findings
void fatalFindings() {
  Tensor Scores = torch::rand({3, 5});
  for (int Step = 0; Step < 5; ++Step) {
    Tensor Labels = torch::zeros({3}, Step < 4 ? torch::kLong : torch::kFloat);
    torch::nll_loss(Scores, Labels); // FINDING: index-type
  }
  // CHECK-NEXT: given: confirmed index-type {{.*}} target is Float, and it threw
}

// CHECK-LABEL: == in-backward
void inBackward() {
  Tensor W = weights();
  train(W, 3);
  Tensor Y = W.sigmoid();
  Y.add_(1);
  Y.sum().backward();
  // CHECK-NEXT: alone: confirmed uncaught-error line [[#@LINE-3]] {{.*}} (after 3 steps; in SigmoidBackward0)
  // CHECK-NEXT: says: an error in the backward pass of aten::sigmoid ends the program: one of the variables
  // CHECK-NEXT: note: line [[#@LINE-3]] the backward pass is started here
  // CHECK: finished: last after 3 steps
}

// The forward pass needs no memory, and its gradient more than there is.
// CHECK-LABEL: == backward-out-of-memory
void backwardOutOfMemory() {
  Tensor Wide = weights()[0][0].expand({int64_t(1) << 55});
  Tensor First = Wide.narrow(0, 0, 1);
  First.sum().backward();
  // CHECK-NEXT: alone: confirmed uncaught-error line [[#@LINE-2]] {{.*}} forward_op=aten::narrow
  // CHECK-NEXT: says: running out of memory in the backward pass of aten::narrow ends the program
  // CHECK: moment: out-of-memory {{.*}}explains.cpp:[[#@LINE-4]] backward=True
  // CHECK-NEXT: finished: out-of-memory after 0 steps
}

// CHECK-LABEL: == outside-operations
void outsideOperations() {
  Tensor W = weights();
  try {
    W.select(0, 8);
  } catch (const c10::Error &) {
    std::puts("handled");
  }
  W.data_ptr<double>();
  // CHECK-NEXT: alone: confirmed uncaught-error line [[#@LINE-1]]
  // CHECK-NEXT: says: a LibTorch error ends the program: expected scalar type Double
}

// CHECK-LABEL: == through-a-future
void throughAFuture() {
  std::set_terminate([] { std::abort(); });
  std::future<Tensor> Result = std::async(std::launch::async, [] {
    Tensor Flat = weights().view({7});
    return Flat;
  });
  Result.get();
  // CHECK-NEXT: alone: confirmed uncaught-error line [[#@LINE-4]] {{.*}} self is Float [8, 8]
  // CHECK: note: line [[#@LINE-2]] it is thrown again here
}

template <void (&Leave)(int)> void leaveFromTerminate() {
  std::set_terminate([] { Leave(7); });
  weights().view({7});
}
// CHECK-LABEL: == handler-exits
// CHECK-NEXT: alone: confirmed uncaught-error line [[#@LINE-3]] {{.*}} self is Float [8, 8]
// CHECK: status: 7
// CHECK-LABEL: == handler-exits-quickly
// CHECK-NEXT: alone: confirmed uncaught-error line [[#@LINE-6]]
// CHECK: status: 7
// CHECK-LABEL: == handler-exits-at-once
// CHECK-NEXT: alone: confirmed uncaught-error line [[#@LINE-9]]
// CHECK: status: 7

// CHECK-LABEL: == handled-and-left
void handledAndLeft() {
  try {
    weights().view({7});
  } catch (const std::exception &) {
    std::_Exit(0);
  }
  // CHECK-NOT: alone:
  // CHECK: status: 0
}

// CHECK-LABEL: == in-a-script
void inAScript() {
  auto Unit = torch::jit::compile("def f(x):\n  return x.relu().mm(x)\n");
  Unit->run_method("f", torch::rand({2, 3}));
  // CHECK-NEXT: alone: confirmed uncaught-error line [[#@LINE-1]] {{.*}} self is Float [2, 3]
  // CHECK-NEXT: says: an error in aten::mm ends the program: RuntimeError: mat1 and mat2
}

// CHECK-LABEL: == in-a-hook
void inAHook() {
  Tensor Hidden = weights().relu();
  Hidden.register_hook([](const Tensor &Gradient) {
    Tensor Flat = Gradient.reshape({7});
    return Flat;
  });
  Hidden.sum().backward();
  // CHECK-NEXT: alone: confirmed uncaught-error line [[#@LINE-4]]
  // CHECK-NEXT: says: an error in aten::reshape during a backward pass
}

// CHECK-LABEL: == in-a-worker
struct Rows : torch::data::Dataset<Rows> {
  torch::data::Example<> get(size_t Index) override {
    Tensor Row = torch::zeros({Index == 3 ? 3 : 4}).view({2, 2});
    return {Row, Row};
  }
  c10::optional<size_t> size() const override { return 16; }
};

void inAWorker() {
  auto Loader = torch::data::make_data_loader(
      Rows(), torch::data::DataLoaderOptions(2).workers(2));
  for (auto &Batch : *Loader)
    Batch[0].data.sum();
  // CHECK-NEXT: alone: confirmed uncaught-error line [[#@LINE-11]] {{.*}} self is Float [3]
}

template <void (&Leave)(int)> void caughtThenFailed() {
  try {
    weights().view({7});
  } catch (const std::exception &) {
    Leave(4);
  }
}
// CHECK-LABEL: == caught-then-failed
// CHECK-NEXT: alone: suspected uncaught-error line [[#@LINE-6]]
// CHECK: status: 4
// CHECK-LABEL: == caught-then-failed-quickly
// CHECK-NEXT: alone: suspected uncaught-error line [[#@LINE-9]]
// CHECK: status: 4
// CHECK-LABEL: == caught-then-failed-at-once
// CHECK-NEXT: alone: suspected uncaught-error line [[#@LINE-12]]
// CHECK: status: 4

void surviveAnError() {
  try {
    weights().view({7});
  } catch (const c10::Error &) {
    std::puts("handled");
  }
}

// CHECK-LABEL: == handled-then-stopped
void handledThenStopped() {
  surviveAnError();
  // NOLINTNEXTLINE(bugprone-signal-handler): servers do this.
  std::signal(SIGTERM, [](int) { std::exit(143); });
  std::raise(SIGTERM);
  // CHECK-NOT: alone:
  // CHECK: status: 143
}

// The second error runs no operation, and must not be taken for the first.
// CHECK-LABEL: == handled-then-another
void handledThenAnother() {
  Tensor W = weights();
  surviveAnError();
  std::async(std::launch::deferred, [&] { W.data_ptr<double>(); }).get();
  // CHECK-NEXT: alone: confirmed uncaught-error line [[#@LINE-1]]
  // CHECK-NEXT: says: a LibTorch error ends the program: expected scalar type Double
}

// CHECK-LABEL: == handled-then-caught
void handledThenCaught() {
  Tensor W = weights();
  surviveAnError();
  try {
    W.data_ptr<double>();
  } catch (const c10::Error &) {
    std::exit(4);
  }
  // CHECK-NOT: alone:
  // CHECK: status: 4
}

// CHECK-LABEL: == handled
void handled() {
  try {
    weights().view({7});
  } catch (const std::exception &) {
    std::puts("handled");
  }
  train(weights(), 1);
  throw std::runtime_error("not LibTorch's");
  // CHECK-NOT: alone:
  // CHECK: summary: No findings, but the program failed with status 134.
}

// CHECK-LABEL: == handled-before-noexcept
void handledBeforeNoexcept() {
  try {
    weights().view({7});
  } catch (const std::exception &) {
    std::puts("handled");
  }
  // NOLINTNEXTLINE(bugprone-exception-escape): it is the test.
  []() noexcept { std::stoi("not a number"); }();
  // CHECK-NOT: confirmed
  // CHECK: status: 134
}

Tensor softLoss(const Tensor &Scores, const Tensor &Counts) {
  Tensor Logs = Scores.softmax(1).log();
  return -(Logs * Counts).sum();
}

// CHECK-LABEL: == nan-loss
void nanLoss() {
  Tensor W = torch::tensor({{1.F, 0.F}}, torch::requires_grad());
  for (int Step = 0; Step < 8; ++Step)
    softLoss(W * (Step < 5 ? 1 : 200), torch::tensor({{1.F, 0.F}})).backward();
  // CHECK-NEXT: alone: confirmed non-finite line [[#@LINE-8]] {{.*}} steps=5 value=nan
  // CHECK-NOT: alone:
  // CHECK-LABEL: == nan-loss-find-nan
  // CHECK-NEXT: alone: confirmed non-finite line [[#@LINE-12]] {{.*}} steps=5 value=inf
  // CHECK-NEXT: says: aten::log makes an infinity from finite values, which reaches the loss
  // CHECK-NOT: alone:
}

// CHECK-LABEL: == nan-loss-on-a-device
void nanLossOnADevice() {
  fake::install();
  Tensor W = torch::ones({2}).to(fake::Device).requires_grad_();
  for (int Step = 0; Step < 4; ++Step)
    (W / (2 - Step)).sum().backward();
  // CHECK-NEXT: alone: confirmed non-finite line [[#@LINE-1]] {{.*}} steps=2 value=inf
}

// The loss is finite, and the gradient is not.
// CHECK-LABEL: == nan-gradient-find-nan
void nanGradient() {
  Tensor W = weights();
  Tensor Squares = (W - W.detach()).square();
  Tensor Distance = Squares.sum().sqrt();
  (Distance + 1).backward();
  // CHECK-NEXT: alone: confirmed non-finite line [[#@LINE-2]]
  // CHECK-NEXT: says: the backward pass of aten::sqrt makes an infinity from finite values, which reaches a gradient
}

Tensor attend(const Tensor &Scores, const Tensor &Hidden) {
  Tensor Masked = Scores.masked_fill(Hidden, -INFINITY);
  return Masked.softmax(1);
}

// CHECK-LABEL: == masks-find-nan
void masks() {
  Tensor W = weights();
  Tensor Future = torch::ones({8, 8}, torch::kBool).triu(1);
  attend(W, Future).square().sum().backward();
  (W + (~Future).to(torch::kFloat).log()).softmax(1).square().sum().backward();
  Tensor Data = W.detach();
  torch::where(Data > 0, Data.log(), Data).sum().item<float>();
  torch::full({}, INFINITY).item<float>();
  torch::ones_like((W * NAN).sum());
  // CHECK-NOT: alone:
  // CHECK: summary: No faults were observed.
}

// CHECK-LABEL: == row-masked-whole-find-nan
void rowMaskedWhole() {
  torch::NoGradGuard Inference;
  attend(weights(), torch::ones({8, 8}, torch::kBool).triu()).argmax(1);
  // CHECK-NEXT: alone: suspected non-finite line [[#@LINE-21]]
  // CHECK-NEXT: says: aten::softmax makes NaN from an infinity
}

// The overflow lies among a mask's infinities, and goes into a buffer that held a NaN.
// CHECK-LABEL: == overflow-beside-a-mask-find-nan
void overflowBesideAMask() {
  Tensor W = torch::ones({4, 4}, torch::requires_grad());
  Tensor Mask = torch::ones({4, 4}).tril().log();
  for (int Step = 0; Step < 3; ++Step) {
    Tensor Scores = (W * (50 * Step) + Mask).exp() + Mask;
    Tensor Buffer = torch::full({4, 4}, NAN).copy_(Scores);
    Buffer.softmax(1).square().sum().backward();
  }
  // CHECK-NEXT: alone: confirmed non-finite line [[#@LINE-4]] {{.*}} steps=2 value=inf
  // CHECK-NEXT: says: aten::exp makes an infinity from finite values
}

// CHECK-LABEL: == result-in-a-buffer-find-nan
void resultInABuffer() {
  Tensor Buffer = torch::full({8}, -INFINITY);
  torch::log_out(Buffer, torch::zeros({8}));
  (weights() * Buffer).sum().backward();
  // CHECK-NEXT: alone: confirmed non-finite line [[#@LINE-2]]
}

// CHECK-LABEL: == never-cleared
void neverCleared() {
  std::vector<Tensor> Memory, Moves, Bounded;
  for (int Step = 1; Step <= 1500; ++Step) {
    Tensor State = torch::zeros({8192});
    Memory.push_back(State);
    if (Step % 5 == 0)
      Moves.push_back(State);
    Bounded.push_back(torch::zeros({16384}));
    if (Step % 100 == 0) {
      Memory.clear();
      Bounded.clear();
    }
  }
  // CHECK-NEXT: alone: suspected memory-growth line [[#@LINE-10]] State
  // CHECK-NOT: alone:
}

// One line leaks only late, one beside a ring buffer, and one very small tensors.
// CHECK-LABEL: == uneven-growth
void unevenGrowth() {
  std::vector<Tensor> Late, Ring(300), Best, Rewards;
  for (int Step = 0; Step < 1000; ++Step) {
    Tensor Frame = torch::zeros({4096});
    if (Step >= 600)
      Late.push_back(Frame);
    Ring[Step % 300] = torch::zeros({4096});
    if (Step % 2)
      Best.push_back(Ring[Step % 300]);
    for (int Agent = 0; Agent < 14; ++Agent)
      Rewards.push_back(torch::zeros({}));
  }
  // CHECK-DAG: alone: suspected memory-growth line [[#@LINE-9]] {{.*}} bytes_per_step=16384
  // CHECK-DAG: alone: suspected memory-growth line [[#@LINE-7]] {{.*}} bytes_per_step=8{{[0-9]{3} }}
  // CHECK-DAG: alone: suspected memory-growth line [[#@LINE-4]] {{.*}} for the tensors themselves
}

// Detaching would free the graphs, and leave the outputs.
// CHECK-LABEL: == graphs-and-outputs
void graphsAndOutputs() {
  Tensor W = weights();
  std::vector<Tensor> Outputs;
  for (int Step = 0; Step < 40; ++Step) {
    Tensor Out = torch::rand({8192, 8}).mm(W);
    Out.sum().backward();
    Outputs.push_back(Out);
  }
  // CHECK-NEXT: alone: confirmed retained-graph line [[#@LINE-4]] {{.*}} bytes_per_step={{[0-9]{3,4} }}
  // CHECK: alone: suspected memory-growth line [[#@LINE-5]] {{.*}} bytes_per_step=262144
  // CHECK: memory: line 0 (graph nodes) cpu {{.*}} growing=
}

// One cause is one finding, and the graph of one long pass is no fault.
// CHECK-LABEL: == growth-with-a-cause
void growthWithACause() {
  Tensor W = weights();
  std::vector<Tensor> Rows, Pieces;
  for (int Step = 0; Step < 40; ++Step) {
    Rows.push_back(torch::zeros({256, 256})[0]);
    Pieces.push_back(torch::rand({8192, 8}).mm(W).sum());
  }
  torch::stack(Pieces).sum().backward();
  // CHECK-NEXT: alone: confirmed retained-view
  // CHECK-NOT: alone:
}

// CHECK-LABEL: == bounded-history
void boundedHistory() {
  Tensor X = torch::ones({40000}, torch::requires_grad());
  Tensor Scales = torch::logspace(0, 4, 40000);
  torch::optim::LBFGS Solver({X}, torch::optim::LBFGSOptions().max_iter(40));
  Solver.step([&] {
    Solver.zero_grad();
    Tensor Loss = (X * X * Scales).sum();
    Loss.backward();
    return Loss;
  });
  // CHECK-NOT: alone:
  // CHECK: memory: {{.*}} in Solver (history) {{.*}} growing=
}

// Each of these fills memory for most of a short run.
// CHECK-LABEL: == model-and-one-step
void modelAndOneStep() {
  torch::nn::Sequential Net;
  for (int Layer = 0; Layer < 20; ++Layer)
    Net->push_back(torch::nn::Linear(256, 256));
  torch::optim::Adam Optimizer(Net->parameters());
  Net->forward(torch::rand({1, 256})).sum().backward();
  Optimizer.step();
  // CHECK-NOT: alone:
  // CHECK: summary: No faults were observed.
}

// CHECK-LABEL: == model-alone
void modelAlone() {
  torch::nn::TransformerEncoder Net(torch::nn::TransformerEncoderOptions(
      torch::nn::TransformerEncoderLayerOptions(64, 2), 8));
  // CHECK-NOT: alone:
  // CHECK: summary: No faults were observed.
}

// CHECK-LABEL: == loaded-then-used
void loadedThenUsed() {
  std::vector<Tensor> Images(40);
  for (Tensor &Image : Images)
    Image = torch::rand({256, 256}) / 255;
  torch::stack(Images);
  // CHECK-NOT: alone:
  // CHECK: summary: No faults were observed.
}

// One tensor grows, and starts again in every round.
// CHECK-LABEL: == rises-and-falls
void risesAndFalls() {
  for (int Round = 0; Round < 3; ++Round) {
    Tensor Tokens;
    for (int Length = 1; Length <= 20; ++Length)
      Tokens = torch::zeros({Length, 1 << 16});
  }
  // CHECK-NOT: alone:
  // CHECK: summary: No faults were observed.
}

// Each call runs `addmm` three times.
// CHECK-LABEL: == sequential-graphs
void sequentialGraphs() {
  using torch::nn::Linear;
  torch::nn::Sequential Net(Linear(8, 8), Linear(8, 8), Linear(8, 256));
  Tensor X = torch::rand({256, 8});
  std::vector<Tensor> Outputs(30);
  for (Tensor &Out : Outputs)
    Out = Net->forward(X);
  // CHECK-NEXT: alone: confirmed retained-graph {{.*}} nodes_per_step=6 {{.*}} (the graphs of {{29|30}} iterations
  // CHECK: memory: {{.*}} growing=278528/iteration
}

// CHECK-LABEL: == in-a-later-layer
void inALaterLayer() {
  using torch::nn::Linear;
  torch::nn::Sequential(Linear(8, 8), Linear(8, 8), Linear(7, 8))
      ->forward(weights());
  // CHECK-NEXT: alone: confirmed uncaught-error line [[#@LINE-1]] {{.*}} had finished; in aten::addmm
}

// The inner passes stop at `Fast`, and leave its graph to the outer one.
// CHECK-LABEL: == inner-gradients
void innerGradients() {
  Tensor Fast = weights();
  for (int Step = 0; Step < 12; ++Step)
    Fast = Fast - torch::autograd::grad({Fast.sin().sum()}, {Fast})[0];
  Fast.sum().backward();
  // CHECK-NOT: alone:
  // CHECK: status: 0
}

// CHECK-LABEL: == freed-on-time
void freedOnTime() {
  static float Data = 1;
  torch::sparse_csr_tensor(
      torch::tensor({0, 1}), torch::tensor({0}),
      torch::from_blob(&Data, {1}, [](void *) { std::puts("freed"); }), {1, 1},
      torch::kFloat);
  std::puts("dropped");
  // CHECK: output: freed
  // CHECK-NEXT: output: dropped
}

// CHECK-LABEL: == slow-growth
void slowGrowth() {
  std::vector<Tensor> Kept;
  for (int Step = 0; Step < 40; ++Step)
    Kept.push_back(torch::zeros({8}));
  // CHECK-NOT: alone:
  // CHECK: summary: No findings, but memory grows in 1 row of the table.
}

// Each call runs `mm` and `tanh` twice, and saves three matrices of 2 KiB.
// CHECK-LABEL: == script-graphs
void scriptGraphs() {
  auto Unit = torch::jit::compile(
      "def f(x, w):\n  return (x.mm(w).tanh().mm(w).tanh() + 1).sum()\n");
  Tensor W = weights();
  std::vector<c10::IValue> Scores;
  for (int Batch = 0; Batch < 30; ++Batch) {
    Tensor X = torch::rand({64, 8});
    Scores.push_back(Unit->run_method("f", X, W)); // FINDING: retained-graph
  }
  // CHECK-NEXT: given: confirmed {{.*}} saved_bytes_per_step=6144 {{.*}} tensors={{29|30}} (the graphs of {{29|30}} iterations
}

} // namespace

int main(int, char **Argv) {
  const std::map<std::string, void (*)()> Scenarios{
      {"short-batch", shortBatch},
      {"fatal-findings", fatalFindings},
      {"in-backward", inBackward},
      {"backward-out-of-memory", backwardOutOfMemory},
      {"outside-operations", outsideOperations},
      {"through-a-future", throughAFuture},
      {"handler-exits", leaveFromTerminate<std::exit>},
      {"handler-exits-quickly", leaveFromTerminate<std::quick_exit>},
      {"handler-exits-at-once", leaveFromTerminate<std::_Exit>},
      {"handled-and-left", handledAndLeft},
      {"bounded-history", boundedHistory},
      {"in-a-script", inAScript},
      {"in-a-hook", inAHook},
      {"in-a-worker", inAWorker},
      {"uneven-growth", unevenGrowth},
      {"caught-then-failed", caughtThenFailed<std::exit>},
      {"caught-then-failed-quickly", caughtThenFailed<std::quick_exit>},
      {"caught-then-failed-at-once", caughtThenFailed<std::_Exit>},
      {"handled-then-stopped", handledThenStopped},
      {"handled-then-another", handledThenAnother},
      {"handled-then-caught", handledThenCaught},
      {"overflow-beside-a-mask", overflowBesideAMask},
      {"result-in-a-buffer", resultInABuffer},
      {"model-and-one-step", modelAndOneStep},
      {"model-alone", modelAlone},
      {"loaded-then-used", loadedThenUsed},
      {"rises-and-falls", risesAndFalls},
      {"sequential-graphs", sequentialGraphs},
      {"in-a-later-layer", inALaterLayer},
      {"inner-gradients", innerGradients},
      {"freed-on-time", freedOnTime},
      {"handled", handled},
      {"handled-before-noexcept", handledBeforeNoexcept},
      {"nan-loss", nanLoss},
      {"nan-loss-on-a-device", nanLossOnADevice},
      {"nan-gradient", nanGradient},
      {"masks", masks},
      {"row-masked-whole", rowMaskedWhole},
      {"never-cleared", neverCleared},
      {"graphs-and-outputs", graphsAndOutputs},
      {"growth-with-a-cause", growthWithACause},
      {"slow-growth", slowGrowth},
      {"script-graphs", scriptGraphs}};
  Scenarios.at(Argv[1])();
}
