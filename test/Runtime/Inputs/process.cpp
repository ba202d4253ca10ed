// Programs that fork, race, block and die, for process.py.

#include "Scenarios.h"
#include "libtorch-tidy/Runtime/Memory.h"
#include <ATen/Context.h>
#include <ATen/core/Tensor.h>
#include <ATen/ops/cross_entropy_loss.h>
#include <ATen/ops/dropout.h>
#include <ATen/ops/embedding.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/ones.h>
#include <ATen/ops/randint.h>
#include <ATen/ops/randn.h>
#include <ATen/record_function.h>
#include <alloca.h>
#include <c10/core/GradMode.h>
#include <csignal>
#include <malloc.h>
#include <mutex>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>
#include <utility>

using at::Tensor;

namespace {

std::vector<Tensor> Global;

void fill(std::vector<Tensor> &Buffer, int Count) {
  for (int I = 0; I < Count; ++I) {
    Tensor Frame = at::ones({256});
    Buffer.push_back(Frame);
  }
}

Tensor trainStep(Tensor &W) {
  Tensor Tokens = at::randint(50, {8}, at::kLong);
  Tensor Hidden = at::dropout(at::embedding(W, Tokens), 0.1, true);
  Tensor Loss = at::cross_entropy_loss(Hidden.mm(W.t()), Tokens);
  Loss.backward();
  c10::NoGradGuard NoGrad;
  W.sub_(W.grad(), 0.1);
  W.mutable_grad().reset();
  return Loss;
}

Tensor table() { return at::randn({50, 16}).requires_grad_(); }

void train() {
  at::manual_seed(1);
  Tensor W = table();
  for (int Step = 0; Step < 200; ++Step)
    std::printf("%a\n", trainStep(W).item<double>());
  for (int64_t I = 0; I < W.numel(); ++I)
    std::printf("%a\n", W.data_ptr<float>()[I]);

  // The runtime must not switch off LibTorch's own checks.
  Tensor Saved = W.exp();
  Saved.add_(1);
  try {
    Saved.sum().backward();
  } catch (const c10::Error &) {
    std::puts("modified in place");
  }
}

/// Prints the heap in use after each fifth of over a million operations.
void million() {
  Tensor W = at::ones({4}).requires_grad_();
  for (int Part = 0; Part < 5; ++Part) {
    for (int Step = 0; Step < 20000; ++Step) {
      Tensor Y = W.mul(W).tanh().select(0, 1);
      Y.add(Y).relu_().backward();
    }
    struct mallinfo2 Heap = mallinfo2();
    std::printf("%zu\n", Heap.uordblks + Heap.hblkhd);
  }
}

/// Threads come and go, train, and tear down graphs while snapshots are taken.
void threads() {
  std::atomic<int> Working{4};
  std::vector<std::thread> All;
  std::vector<std::vector<Tensor>> Kept(4);
  for (std::vector<Tensor> &Losses : Kept)
    All.emplace_back([&] {
      Tensor W = table();
      for (int Step = 0; Step < 300; ++Step) {
        std::thread([&] { Losses.push_back(trainStep(W)); }).join();
        Tensor Scratch = W.exp();
        Scratch[0].mul_(2);
        Scratch.detach_();
      }
      --Working;
    });
  while (Working)
    torchtidy::memoryTable();
  for (std::thread &Thread : All)
    Thread.join();
}

void forks() {
  std::vector<Tensor> Buffer;
  fill(Buffer, 100);
  for (int Worker = 0; Worker < 2; ++Worker)
    if (fork() == 0) {
      fill(Buffer, 20);
      std::exit(0);
    }
  for (int Status = 0; wait(&Status) > 0;)
    TORCH_CHECK(Status == 0);
  // NOLINTNEXTLINE(bugprone-command-processor): a child that calls exec.
  TORCH_CHECK(std::system("true") == 0);
}

/// Threads free each other's tensors and graphs, while others take snapshots
/// and fork.
void storm() {
  std::mutex Mutex;
  std::vector<Tensor> Passed(16);
  std::atomic<int> Working{8};
  std::vector<std::thread> All;
  All.reserve(10);
  for (int Id = 0; Id < 8; ++Id)
    All.emplace_back([&, Id] {
      Tensor W = at::ones({8, 8}).requires_grad_();
      for (int Step = 0; Step < 200; ++Step) {
        Tensor Row = W.mul(W).tanh()[Step % 8];
        if (Step % 2)
          std::exchange(Row, {}).sum().backward();
        std::vector<Tensor> One;
        fill(One, 1);
        std::lock_guard<std::mutex> Lock(Mutex);
        std::swap(Row, Passed[(Id + Step / 2) % Passed.size()]);
        Global.push_back(One[0]);
      }
      --Working;
    });
  All.emplace_back([&] {
    while (Working)
      TORCH_CHECK(torchtidy::memoryTable().find("Memory on request") == 0);
  });
  All.emplace_back([&] {
    for (int Sent = 0; Working && Sent < 20; ++Sent) {
      kill(getpid(), SIGUSR1);
      usleep(10'000);
    }
  });
  // Arithmetic, and a thread's first operation, take locks of MKL's and
  // LibTorch's that are not safe after a fork.
  for (int Child = 0; Child < 20; ++Child) {
    if (Child == 10)
      at::empty({3});
    if (fork() == 0) {
      alarm(30);
      if (Child >= 10)
        at::empty({3});
      _exit(0);
    }
    int Status = 0;
    TORCH_CHECK(wait(&Status) > 0 && Status == 0, "child's status: ", Status);
  }
  for (std::thread &Thread : All)
    Thread.join();
}

/// Threads share a window of recent losses, which is bounded.
void ring() {
  std::mutex Mutex;
  std::vector<Tensor> Recent(16);
  size_t Next = 0;
  std::vector<std::thread> All;
  All.reserve(8);
  for (int Id = 0; Id < 8; ++Id)
    All.emplace_back([&] {
      Tensor W = at::ones({8, 8}).requires_grad_();
      for (int Step = 0; Step < 200; ++Step) {
        Tensor Loss = W.mul(W).tanh().sum();
        Loss.backward();
        std::lock_guard<std::mutex> Lock(Mutex);
        std::swap(Loss, Recent[Next++ % Recent.size()]);
      }
    });
  for (std::thread &Thread : All)
    Thread.join();
}

void block() {
  std::vector<Tensor> Buffer;
  fill(Buffer, 100);
  std::printf("ready %d\n", getpid());
  for (;;)
    pause();
}

void spin() {
  std::vector<Tensor> Buffer;
  fill(Buffer, 100);
  Tensor W = table();
  std::printf("ready %d\n", getpid());
  for (;;)
    trainStep(W);
}

/// Prints the number of each signal that it gets.
void listen() {
  struct sigaction Action = {};
  Action.sa_handler = [](int Got) {
    char Line[] = {char('0' + Got / 10), char('0' + Got % 10), '\n'};
    std::ignore = write(STDOUT_FILENO, Line, sizeof Line);
  };
  sigfillset(&Action.sa_mask);
  for (int Signal = 1; Signal <= SIGRTMAX; ++Signal)
    sigaction(Signal, &Action, nullptr);
  block();
}

/// The worker's first operation comes after the main thread has ended.
void mainThreadExits() {
  std::thread([Main = pthread_self()] {
    pthread_join(Main, nullptr);
    fill(Global, 7);
  }).detach();
  pthread_exit(nullptr);
}

void killed() {
  Tensor W = table();
  std::vector<Tensor> Losses;
  for (int Step = 0; Step < 50; ++Step)
    Losses.push_back(trainStep(W));
  raise(SIGKILL);
}

void exhaust() {
  std::vector<Tensor> Buffer;
  fill(Buffer, 100);
  at::empty({int64_t(1) << 58});
}

void ask() {
  std::vector<Tensor> Buffer;
  fill(Buffer, 100);
  torchtidy::printMemoryTable(stdout);
  fill(Global, 7);
}

__attribute__((noinline)) Tensor belowAlloca(size_t Bytes) {
  static_cast<volatile char *>(alloca(Bytes))[0] = 0;
  return at::ones({1});
}

/// The distance between return addresses is different on every call.
void movingFrames() {
  std::vector<Tensor> Left, Right;
  for (size_t I = 0; I < 300; ++I) {
    Left.push_back(belowAlloca(16 + I * 112 % 640));
    if (I % 3 == 0)
      Right.push_back(belowAlloca(16 + I * 48 % 640));
  }
  torchtidy::memoryTable();
}

// NOLINTNEXTLINE(bugprone-exception-escape): it is the test.
void meetNoexcept() noexcept { at::ones({2}).view({3}); }

} // namespace

int main(int Argc, char **Argv) {
  return runScenario(Argc, Argv,
                     {{"train", train},
                      {"million", million},
                      {"threads", threads},
                      {"forks", forks},
                      {"storm", storm},
                      {"ring", ring},
                      {"block", block},
                      {"spin", spin},
                      {"listen", listen},
                      {"main-thread-exits", mainThreadExits},
                      {"clear-callbacks", at::clearCallbacks},
                      {"killed", killed},
                      {"exhaust", exhaust},
                      {"noexcept", meetNoexcept},
                      {"ask", ask},
                      {"moving-frames", movingFrames}});
}
