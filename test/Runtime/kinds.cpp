// The ways in which graphs and views are kept and calls go wrong, and the correct programs that
// look like them. Inputs/scenarios.py explains the markers.
//
// RUN: %cached clang++ %any_pch -g -O2 %torch_flags -c %s -o %t.o
// RUN: clang++ %t.o -o %t %torch_libs
// RUN: %python %S/Inputs/scenarios.py %s %t.work %t | FileCheck %s

#include "Inputs/Scenarios.h"
#include <deque>
#include <torch/csrc/autograd/autograd.h>
#include <torch/csrc/autograd/custom_function.h>
#include <torch/nn/functional/loss.h>
#include <torch/types.h>

using torch::Tensor;

namespace {

Tensor weights() { return torch::randn({64, 64}, torch::requires_grad()); }

// Saves 8192 bytes of input and as many of output.
Tensor layer(const Tensor &W) { return torch::randn({32, 64}).mm(W).tanh(); }

// CHECK-LABEL: == running-total
void runningTotal() {
  Tensor W = weights();
  for (int Epoch = 0; Epoch < 3; ++Epoch) {
    Tensor Total = torch::zeros({});
    for (int Step = 0; Step < 20; ++Step) {
      Tensor Loss = layer(W).mean();
      Loss.backward();
      Total += Loss; // FINDING: retained-graph
    }
  }
  // CHECK-NEXT: given: confirmed retained-graph {{.*}} nodes_per_step=4
  // CHECK-NEXT: alone: confirmed retained-graph line [[#@LINE-4]] Total
  // CHECK-NOT: alone:
}

// CHECK-LABEL: == slots
void slots() {
  Tensor W = weights();
  Tensor Curve = torch::zeros({30});
  for (int Step = 0; Step < 30; ++Step) {
    Tensor Loss = layer(W).mean();
    Loss.backward();
    Curve[Step] = Loss; // FINDING: retained-graph
  }
  // CHECK-NEXT: given: confirmed retained-graph
  // CHECK-NEXT: alone: confirmed retained-graph line [[#@LINE-3]] Curve
}

// CHECK-LABEL: == retain-graph
void retainGraph() {
  Tensor W = weights();
  std::vector<Tensor> Losses, Detached;
  for (int Step = 0; Step < 30; ++Step) {
    Tensor Loss = layer(W).mean(); // ORIGIN
    Loss.backward({}, /*retain_graph=*/true);
    Losses.push_back(Loss);            // FINDING: retained-graph
    Detached.push_back(Loss.detach()); // FINDING: retained-graph
  }
  // CHECK-NEXT: given: confirmed {{.*}} saved_bytes_per_step=16384
  // CHECK-NEXT: given: not-observed retained-graph line [[#@LINE-3]]
}

// CHECK-LABEL: == never-run
void neverRun() {
  std::vector<Tensor> Kept{weights()};
  if (Kept[0].numel() == 0) {
    Tensor Loss = layer(Kept[0]).mean();
    Kept.push_back(Loss); // FINDING: retained-graph
  }
  Kept[0].data_ptr<float>(); // FINDING: dangling-data-ptr
  Kept[0].to(torch::kHalf);  // FINDING: a-later-releases-check
  // CHECK-NEXT: given: not-reached retained-graph
  // CHECK-NEXT: given: suspected dangling-data-ptr {{.*}}a static finding only
  // CHECK-NEXT: given: suspected a-later-{{.*}}a static finding only
}

// The finding's value would come from a helper that only someone else calls.
// CHECK-LABEL: == shared-helper
Tensor score(const Tensor &W) {
  Tensor Mean = layer(W).mean(); // ORIGIN
  return Mean;
}

void sharedHelper() {
  Tensor W = weights();
  std::vector<Tensor> Kept, Others;
  for (int Step = 0; Step < 10; ++Step) {
    Others.push_back(score(W));
    Others.back().backward();
  }
  if (W.numel() == 0) {
    Tensor Loss = score(W); // ORIGIN
    Kept.push_back(Loss);   // FINDING: retained-graph
  }
  // CHECK-NEXT: given: not-reached retained-graph
  // CHECK-NEXT: given: confirmed retained-graph line [[#@LINE-16]] Mean
}

// Of the stores that a kept tensor could have reached, only one ran.
// CHECK-LABEL: == store-not-run
void storeNotRun() {
  Tensor W = weights();
  std::vector<Tensor> Losses, Debugged;
  for (int Step = 0; Step < 20; ++Step) {
    Tensor Loss = layer(W).mean(); // ORIGIN
    Loss.backward();
    Losses.push_back(Loss); // FINDING: retained-graph
    if (W.numel() == 0)
      Debugged.push_back(Loss); // FINDING: retained-graph
  }
  // CHECK-NEXT: given: confirmed retained-graph line [[#@LINE-4]]
  // CHECK-NEXT: given: suspected {{.*}} cannot tell whether this store is one that ran
  // CHECK-NOT: given:
}

// CHECK-LABEL: == two-leaks
Tensor criterionOf(const Tensor &W) { return layer(W).mean(); }

void twoLeaks() {
  Tensor W = weights();
  std::vector<Tensor> First, Second;
  Tensor Total;
  for (int Step = 0; Step < 30; ++Step) {
    First.push_back(criterionOf(W));
    Second.push_back(criterionOf(W));
    (First.back() + Second.back()).backward();
    Total = Step ? Total + First.back() : First.back().clone();
  }
  // CHECK-DAG: alone: confirmed retained-graph line [[#@LINE-12]] First
  // CHECK-DAG: alone: confirmed retained-graph line [[#@LINE-13]] Second
  // CHECK-DAG: alone: confirmed retained-graph line [[#@LINE-4]] Total {{.*}} other tensors keep the same graphs
}

// Correct programs that keep many graphs.
// CHECK-LABEL: == meant-graphs
void meantGraphs() {
  std::vector<Tensor> Layers, Skips, Activations, Tasks;
  for (int I = 0; I < 12; ++I)
    Layers.push_back(weights());
  Tensor X = torch::rand({2, 64}), Norm = torch::zeros({});
  for (const Tensor &W : Layers) {
    Skips.push_back(X = X.mm(W));
    Norm = Norm + W.square().sum();
  }
  for (int I = 0; I < 12; ++I) {
    Activations.push_back(layer(Layers[0]));
    Activations.back().retain_grad();
    Activations.back().sum().backward();
  }
  for (int I = 0; I < 12; ++I)
    Tasks.push_back(layer(Layers[0]).mean());
  for (const Tensor &Loss : Tasks)
    Loss.backward();
  torch::l1_loss(X.detach(), X.detach().to(torch::kDouble));
  // CHECK-NOT: alone:
}

// Storages that are room to grow into.
// CHECK-LABEL: == arenas
void arenas() {
  std::vector<Tensor> Caches, Buffers;
  for (int Layer = 0; Layer < 4; ++Layer) {
    Caches.push_back(torch::zeros({4096, 128}).narrow(0, 0, 1));
    Buffers.push_back(torch::zeros({4096, 128}).resize_({1, 128}));
  }
  for (int Length = 2; Length < 50; ++Length)
    for (Tensor &Cache : Caches)
      Cache = Cache.as_strided({Length, 128}, {128, 1});
  // CHECK-NOT: alone:
}

// A finding written by hand has no origins, and its line runs no operation.
// CHECK-LABEL: == no-origins
void noOrigins() {
  Tensor W = weights();
  std::vector<Tensor> Losses;
  for (int Step = 0; Step < 4; ++Step) {
    Tensor Loss = layer(W) //
                      .mean();
    Loss.backward();
    Losses.push_back(Loss); // FINDING: retained-graph
  }
  // Four steps are too few for a report that no finding backs.
  // CHECK-NEXT: given: confirmed retained-graph
  // CHECK-NOT: alone:
}

// CHECK-LABEL: == evaluation
void evaluation() {
  Tensor W = weights();
  std::vector<Tensor> Scores;
  for (int Batch = 0; Batch < 30; ++Batch) {
    Tensor Out = layer(W);       // FINDING: missing-no-grad
    Scores.push_back(Out.sum()); // FINDING: retained-graph
  }
  // CHECK-NEXT: given: confirmed missing-no-grad
  // CHECK-NEXT: given: confirmed {{.*}} saved_bytes_per_step=16384 {{.*}} step=iteration
  // CHECK-NEXT: alone: confirmed retained-graph line [[#@LINE-4]] Scores
}

// The line saves a mask that it never returns, but not in its first executions.
// CHECK-LABEL: == saved-inside-later
void savedInsideLater() {
  Tensor W = weights();
  std::vector<Tensor> Scores;
  for (int Batch = 0; Batch < 40; ++Batch)
    Scores.push_back(torch::dropout(W, 0.5, /*train=*/Batch >= 5).sum());
  // CHECK-NEXT: alone: confirmed {{.*}} saved_bytes_per_step=16384
}

// CHECK-LABEL: == evaluation-total
void evaluationTotal() {
  Tensor W = weights();
  Tensor Total = torch::zeros({});
  for (int Batch = 0; Batch < 30; ++Batch)
    Total = Total + layer(W).sum();
  // One forward pass through many layers also grows a graph, and is not a leak.
  Tensor Deep = torch::zeros({1, 64});
  for (int Layer = 0; Layer < 48; ++Layer)
    Deep = Deep.mm(W);
  // CHECK-NEXT: alone: confirmed retained-graph line [[#@LINE-5]] Total
  // CHECK-NOT: alone:
}

// CHECK-LABEL: == recurrent-state
void recurrentState() {
  Tensor W = weights();
  Tensor State = torch::zeros({1, 64});
  for (int Step = 0; Step < 20; ++Step) {
    State = State.mm(W).tanh(); // FINDING: retained-graph
    Tensor Loss = State.sum();
    Loss.backward({}, /*retain_graph=*/true);
  }
  // CHECK-NEXT: given: confirmed retained-graph {{.*}} nodes_per_step=2
  // CHECK-NEXT: alone: suspected retained-graph line [[#@LINE-5]] State
  // CHECK-NOT: alone:
}

// CHECK-LABEL: == second-backward
void secondBackward() {
  Tensor W = weights();
  Tensor State = torch::zeros({1, 64});
  for (int Step = 0; Step < 20; ++Step) {
    State = State.mm(W).tanh(); // FINDING: retained-graph
    State.sum().backward();
  }
  // CHECK-NEXT: given: confirmed {{.*}} failed on the graph of an earlier one
  // CHECK: status: 3
}

// CHECK-LABEL: == context-cycle
struct Exp : torch::autograd::Function<Exp> {
  static Tensor forward(torch::autograd::AutogradContext *Context,
                        const Tensor &X) {
    Tensor Y = X.exp();           // ORIGIN
    Context->saved_data["y"] = Y; // FINDING: retained-graph
    Context->save_for_backward({X});
    return Y;
  }
  static std::vector<Tensor> backward(torch::autograd::AutogradContext *Context,
                                      std::vector<Tensor> Gradients) {
    return {Gradients[0] * Context->saved_data["y"].toTensor()};
  }
};

void contextCycle() {
  Tensor W = weights();
  for (int Step = 0; Step < 20; ++Step)
    Exp::apply(layer(W)).sum().backward();
  // CHECK-NEXT: given: confirmed {{.*}} tensor_bytes=163840 tensors=20
  // CHECK: exit: line [[#@LINE-16]] Y {{.*}} tensors=20 bytes=163840
}

// CHECK-LABEL: == last-few
void lastFew() {
  Tensor W = weights();
  std::deque<Tensor> Recent;
  for (int Step = 0; Step < 60; ++Step) {
    Tensor Loss = layer(W).mean(); // ORIGIN
    Loss.backward();
    Recent.push_back(Loss); // FINDING: retained-graph
    if (Recent.size() > 10)
      Recent.pop_front();
  }
  // CHECK-NEXT: given: suspected retained-graph {{.*}} at most
  // CHECK-NOT: {{alone:|growing=}}
}

// The windows lengthen, and the last is left unfinished.
// CHECK-LABEL: == truncated-bptt
void truncatedBptt() {
  Tensor W = weights();
  Tensor State = torch::zeros({1, 64});
  Tensor Loss = torch::zeros({});
  for (int Step = 1, Window = 20; Step <= 430; ++Step) {
    State = State.mm(W).tanh(); // FINDING: retained-graph
    Loss = Loss + State.sum();  // FINDING: retained-graph
    if (--Window == 0) {
      Loss.backward();
      State = State.detach();
      Loss = torch::zeros({});
      Window = 20 + Step / 4;
    }
  }
  // CHECK-NEXT: given: not-observed
  // CHECK-NEXT: given: not-observed
  // CHECK-NOT: {{alone:|growing=}}
}

// CHECK-LABEL: == bptt-at-every-step
void bpttAtEveryStep() {
  Tensor W = weights();
  Tensor State = torch::zeros({1, 64});
  for (int Step = 1; Step <= 60; ++Step) {
    State = State.mm(W).tanh(); // FINDING: retained-graph
    State.sum().backward({}, /*retain_graph=*/true);
    if (Step % 20 == 0)
      State = State.detach();
  }
  // CHECK-NEXT: given: suspected
  // CHECK-NOT: alone:
}

// CHECK-LABEL: == accumulate-then-backward
void accumulateThenBackward() {
  Tensor W = weights();
  std::vector<Tensor> Pieces;
  for (int Step = 0; Step < 200; ++Step)
    Pieces.push_back(layer(W).mean()); // FINDING: retained-graph
  torch::stack(Pieces).sum().backward();
  // CHECK-NEXT: given: not-observed
  // CHECK-NOT: alone:
}

// CHECK-LABEL: == higher-order
void higherOrder() {
  Tensor W = weights();
  for (int Task = 0; Task < 5; ++Task) {
    Tensor Fast = W;
    for (int Inner = 0; Inner < 12; ++Inner) {
      Tensor Gradient = torch::autograd::grad({layer(Fast).mean()}, {Fast}, {},
                                              true, /*create_graph=*/true)[0];
      Fast = Fast - 0.1 * Gradient; // FINDING: retained-graph
    }
    layer(Fast).mean().backward();
  }
  // CHECK-NEXT: given: not-observed
  // CHECK-NOT: alone:
}

// CHECK-LABEL: == aliases
void aliases() {
  std::vector<Tensor> Kept;
  for (int I = 0; I < 4; ++I) {
    c10::InferenceMode Inference;
    Tensor Field = torch::rand({512, 512});
    Kept.push_back(Field[7].detach());               // FINDING: retained-view
    Kept.push_back(Field[8].expand({4096, 512}));    // FINDING: retained-view
    Kept.push_back(Field.select(1, 0).contiguous()); // FINDING: retained-view
  }
  // CHECK-NEXT: given: confirmed {{.*}} storage_bytes=1048576 {{.*}} view_bytes=2048
  // CHECK-NEXT: given: confirmed {{.*}} storage_bytes=1048576 {{.*}} view_bytes=2048
  // CHECK-NEXT: given: not-observed
}

// CHECK-LABEL: == replaced-member
void replacedMember() {
  Tensor Preview;
  for (int I = 0; I < 5; ++I) {
    Tensor Frames = torch::rand({6000, 256});
    Preview = Frames.narrow(0, 0, 8); // FINDING: retained-view
  }
  // CHECK-NEXT: given: confirmed {{.*}} storage_bytes=6144000 {{.*}} view_bytes=8192
  // CHECK-NOT: alone:
}

// CHECK-LABEL: == fair-views
void fairViews() {
  std::vector<Tensor> Kept;
  std::vector<float> Buffer(1 << 20);
  Tensor Table = torch::rand({512, 1024});
  for (int I = 0; I < 20; ++I) {
    Kept.push_back(Table[I]); // FINDING: retained-view
    Tensor Borrowed = torch::from_blob(Buffer.data(), {1024, 1024});
    Kept.push_back(Borrowed[I]); // FINDING: retained-view
    Tensor Whole = torch::rand({512, 512});
    Kept.push_back(Whole.t()); // FINDING: retained-view
  }
  std::vector<Tensor> Queue = torch::rand({64, 8192}).unbind();
  for (; !Queue.empty(); Queue.pop_back())
    Queue.back().sum();
  // CHECK-COUNT-3: given: not-observed
  // CHECK-NOT: alone: {{.*}} retained-view
  // A storage counts once, however many views it has.
  // CHECK: memory: line [[#@LINE-14]] Table {{.*}} tensors=1 bytes=2097152{{$}}
}

// Clang leaves this function by a jump, so it has no frame.
// CHECK-LABEL: == tail-call
__attribute__((noinline)) Tensor criterion(const Tensor &A, const Tensor &B) {
  return torch::l1_loss(A, B); // FINDING: loss-dtype-mismatch
}

void tailCall() {
  Tensor Guess = layer(weights());
  Tensor Exact = torch::rand({32, 64}, torch::kDouble);
  criterion(Guess, Exact).backward();
  (Guess - Exact).square().mean(); // FINDING: loss-dtype-mismatch
  // CHECK-NEXT: given: confirmed {{.*}}aten::l1_loss
  // CHECK-NEXT: given: confirmed {{.*}}aten::sub
  // CHECK-NEXT: alone: confirmed loss-dtype-mismatch line [[#@LINE-10]]
  // CHECK-NOT: alone:
}

template <typename Fn> void mayThrow(const Fn &Use) {
  try {
    Use();
  } catch (const c10::Error &) {
    std::puts("threw");
  }
}

// CHECK-LABEL: == input-dtypes
void inputDtypes() {
  Tensor W = weights();
  Tensor X = torch::rand({2, 64}, torch::kDouble);
  mayThrow([&] { torch::linear(X, W); }); // FINDING: input-dtype-mismatch
  torch::linear(X.to(torch::kFloat), W);  // FINDING: input-dtype-mismatch
  X.add(W[0]);                            // FINDING: input-dtype-mismatch
  mayThrow([&] { W[0].mm(W); });          // FINDING: input-dtype-mismatch
  // CHECK-NEXT: given: confirmed {{.*}} input is Double, weight is Float
  // CHECK-NEXT: given: not-observed
  // CHECK-NEXT: given: not-observed
  // CHECK-NEXT: given: not-observed {{.*}} aten::mm threw
  // CHECK-NOT: alone:
}

// CHECK-LABEL: == index-types
void indexTypes() {
  Tensor W = weights();
  Tensor Real = torch::zeros({64});
  Tensor Int = Real.to(torch::kInt), Long = Real.to(torch::kLong);
  mayThrow([&] { W.index({Real}); });                   // FINDING: index-type
  mayThrow([&] { torch::cross_entropy_loss(W, Int); }); // FINDING: index-type
  mayThrow([&] { torch::one_hot(Real); });              // FINDING: index-type
  mayThrow([&] { W.index_select(5, Int); });            // FINDING: index-type
  W.index_select(0, Int);                               // FINDING: index-type
  mayThrow([&] { W.index_select(0, Int + 64); });       // FINDING: index-type
  torch::cross_entropy_loss(W, Long);                   // FINDING: index-type
  // CHECK-NEXT: given: confirmed {{.*}} indices is Float, and it threw
  // CHECK-NEXT: given: confirmed {{.*}} target is Int, and it threw
  // CHECK-NEXT: given: confirmed {{.*}} self is Float, and it threw
  // CHECK-NEXT: given: suspected {{.*}} index is Int, and it threw
  // CHECK-COUNT-3: given: not-observed index-type
}

// CHECK-LABEL: == loss-shapes
void lossShapes() {
  namespace F = torch::nn::functional;
  Tensor Column = torch::rand({32, 1}), Flat = torch::rand({32});
  F::mse_loss(Column, Flat);            // FINDING: loss-shape-mismatch
  (Column - Flat).square().mean();      // FINDING: loss-shape-mismatch
  F::mse_loss(Column.squeeze(1), Flat); // FINDING: loss-shape-mismatch
  torch::l1_loss(Column, Flat.mean());  // FINDING: loss-shape-mismatch
  // CHECK-NEXT: given: confirmed {{.*}} [32, 1] and [32] broadcast to [32, 32]
  // CHECK-NEXT: given: confirmed {{.*}}aten::sub
  // CHECK-NEXT: given: not-observed
  // CHECK-NEXT: given: not-observed
  // CHECK-NEXT: alone: suspected loss-shape-mismatch line [[#@LINE-8]]
  // CHECK-NOT: alone:
}

// CHECK-LABEL: == buffers
void buffers() {
  std::vector<Tensor> Loaded, Ring(16);
  for (int I = 0; I < 50; ++I)
    Loaded.push_back(torch::zeros({1024}));
  Tensor W = weights();
  Tensor Log = torch::zeros({0});
  for (int Step = 0; Step < 100; ++Step) {
    Ring[Step % 16] = torch::zeros({2048});
    Log = torch::cat({Log, torch::zeros({1000})});
    layer(W).sum().backward();
  }
  // CHECK-NEXT: memory: line [[#@LINE-3]] Log {{.*}} growing=4000/step
  // CHECK-NOT: growing=
}

// CHECK-LABEL: == holders
struct Transition {
  int Action;
  Tensor State;
};

struct Agent {
  void remember(const Tensor &State) {
    Memory.push_back(std::make_shared<Transition>(Transition{0, State}));
  }
  std::vector<Tensor> Unrelated{torch::zeros({1})};
  std::deque<std::shared_ptr<Transition>> Memory;
};

std::map<int, Tensor> Cache;

void holders() {
  struct {
    std::unique_ptr<Agent> Player = std::make_unique<Agent>();
  } Game;
  // Keeps the optimiser from holding it in a register alone.
  asm volatile("" : : "r"(&Game) : "memory");
  for (int Step = 0; Step < 20; ++Step) {
    Tensor State = torch::zeros({2048});
    Game.Player->remember(State);
    Tensor Features = torch::zeros({1024});
    Cache.emplace(Step, Features);
  }
  // CHECK-NEXT: memory: line [[#@LINE-5]] State in Game.Player.Memory
  // CHECK-NEXT: memory: line [[#@LINE-4]] Features in Cache
}

} // namespace

int main(int Argc, char **Argv) {
  return runScenario(Argc, Argv,
                     {{"running-total", runningTotal},
                      {"slots", slots},
                      {"retain-graph", retainGraph},
                      {"never-run", neverRun},
                      {"shared-helper", sharedHelper},
                      {"store-not-run", storeNotRun},
                      {"two-leaks", twoLeaks},
                      {"meant-graphs", meantGraphs},
                      {"arenas", arenas},
                      {"no-origins", noOrigins},
                      {"evaluation", evaluation},
                      {"saved-inside-later", savedInsideLater},
                      {"evaluation-total", evaluationTotal},
                      {"recurrent-state", recurrentState},
                      {"second-backward", secondBackward},
                      {"context-cycle", contextCycle},
                      {"last-few", lastFew},
                      {"truncated-bptt", truncatedBptt},
                      {"bptt-at-every-step", bpttAtEveryStep},
                      {"accumulate-then-backward", accumulateThenBackward},
                      {"higher-order", higherOrder},
                      {"aliases", aliases},
                      {"replaced-member", replacedMember},
                      {"fair-views", fairViews},
                      {"tail-call", tailCall},
                      {"input-dtypes", inputDtypes},
                      {"index-types", indexTypes},
                      {"loss-shapes", lossShapes},
                      {"buffers", buffers},
                      {"holders", holders}});
}
