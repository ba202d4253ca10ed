// A multi-task trainer sums losses by task name and by task number.
#include <torch/torch.h>
#include <array>
#include <string>
#include <unordered_map>

enum class Task { Depth, Normals, Edges };

struct MultiTask {
  torch::nn::Linear trunk{32, 32};
  torch::optim::Adam opt{trunk->parameters()};
  std::unordered_map<std::string, torch::Tensor> sums{{"depth", torch::zeros({})}};
  std::unordered_map<std::string, torch::Tensor> latest;
  std::array<torch::Tensor, 2> others{torch::zeros({}), torch::zeros({})};

  void train(Task task, const torch::Tensor& x, const torch::Tensor& y) {
    auto loss = (trunk(x) - y).abs().mean();
    opt.zero_grad();
    loss.backward();
    opt.step();
    latest["loss"] = loss;
    switch (task) {
      case Task::Depth:
        sums["depth"] += loss; // BUG: retained-graph
        break;
      case Task::Normals:
        others[0] += loss.item<float>();
        break;
      case Task::Edges:
        others[1].add_(loss); // BUG: retained-graph
        break;
    }
  }
};
