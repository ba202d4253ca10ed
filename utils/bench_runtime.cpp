// The workloads of bench_runtime.py. Prints the processor time of training,
// on all threads, which other load disturbs less than the clock.
//
// Usage: bench_runtime conv|mlp|tiny

#include <ctime>
#include <torch/torch.h>

namespace nn = torch::nn;

int main(int Argc, char **Argv) {
  const std::string Name = Argc > 1 ? Argv[1] : "";
  torch::manual_seed(0);
  torch::set_num_threads(1);

  nn::Sequential Net;
  torch::Tensor Input;
  int Steps = 0;
  if (Name == "conv") {
    Net = nn::Sequential(nn::Conv2d(3, 32, 3), nn::ReLU(),
                         nn::Conv2d(32, 64, 3), nn::ReLU(), nn::MaxPool2d(4),
                         nn::Flatten(), nn::Linear(64 * 7 * 7, 10));
    Input = torch::randn({32, 3, 32, 32});
    Steps = 60;
  } else if (Name == "mlp") {
    Net = nn::Sequential(nn::Linear(784, 1024), nn::ReLU(),
                         nn::Linear(1024, 1024), nn::ReLU(),
                         nn::Linear(1024, 10));
    Input = torch::randn({128, 784});
    Steps = 120;
  } else if (Name == "tiny") {
    Net = nn::Sequential(nn::Linear(16, 32), nn::ReLU(), nn::Linear(32, 32),
                         nn::ReLU(), nn::Linear(32, 4));
    Input = torch::randn({8, 16});
    Steps = 10000;
  } else {
    std::fputs("usage: bench_runtime conv|mlp|tiny\n", stderr);
    return 2;
  }

  // Fresh labels keep the gradients from sinking into denormals.
  torch::optim::Adam Optimizer(Net->parameters(), 1e-4);
  const std::clock_t Start = std::clock();
  for (int Step = 0; Step < Steps; ++Step) {
    auto Labels = torch::randint(4, {Input.size(0)});
    Optimizer.zero_grad();
    nn::functional::cross_entropy(Net->forward(Input), Labels).backward();
    Optimizer.step();
  }

  std::printf("seconds %f\n",
              static_cast<double>(std::clock() - Start) / CLOCKS_PER_SEC);
}
