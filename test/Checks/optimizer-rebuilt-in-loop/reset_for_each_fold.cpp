#include <torch/torch.h>

namespace nn = torch::nn;

void resetsTheChildren() {
  nn::Sequential net(nn::Linear(4, 2));
  for (int fold = 0; fold < 5; ++fold) {
    for (const auto &child : net->children())
      if (auto *layer = child->as<nn::Linear>())
        layer->reset_parameters();
    torch::optim::Adam optimizer(net->parameters());
    net->forward(torch::rand({8, 4})).sum().backward();
    optimizer.step();
  }
}

void loadsAnArchive(torch::serialize::InputArchive &start) {
  nn::Sequential net(nn::Linear(4, 2));
  for (int fold = 0; fold < 5; ++fold) {
    net->load(start);
    torch::optim::Adam optimizer(net->parameters());
    net->forward(torch::rand({8, 4})).sum().backward();
    optimizer.step();
  }
}
