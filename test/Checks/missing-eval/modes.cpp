#include <torch/torch.h>
namespace nn = torch::nn;
using torch::Tensor;

struct Net : nn::Module {
  nn::Linear fc = register_module("fc", nn::Linear(4, 4));
  Tensor forward(Tensor x) { return torch::dropout(fc(x), 0.5, is_training()); }
};

static void trainOnce(Net &net, torch::optim::SGD &optimizer, Tensor x) {
  net.train();
  optimizer.zero_grad();
  net.forward(x).sum().backward();
  optimizer.step();
}
static float score(Net &net, Tensor x) {
  torch::NoGradGuard off;
  return net.forward(x).sum().item<float>(); // BUG: missing-eval
}
static float scoreInEval(Net &net, Tensor x) {
  torch::NoGradGuard off;
  net.eval();
  return net.forward(x).sum().item<float>();
}
float validate(Tensor x) {
  Net net;
  torch::optim::SGD optimizer(net.parameters(), 0.1);
  float total = 0;
  for (int epoch = 0; epoch < 10; ++epoch) {
    trainOnce(net, optimizer, x);
    total += score(net, x) + scoreInEval(net, x);
  }
  return total;
}

// Noise that is asked for.
Tensor uncertainty(Tensor x) {
  nn::Sequential net(nn::Linear(4, 4), nn::Dropout(0.5));
  net->train();
  torch::NoGradGuard off;
  return net->forward(x);
}

// A pass that makes the targets of a training step.
void adversarial(Tensor noise) {
  nn::Sequential maker(nn::Linear(4, 4), nn::BatchNorm1d(4));
  nn::Linear judge(4, 1);
  for (int step = 0; step < 100; ++step) {
    Tensor fake;
    {
      torch::NoGradGuard off;
      fake = maker->forward(noise);
    }
    judge(fake).sum().backward();
  }
}

Tensor withoutEffect(Tensor x) {
  nn::Sequential net(nn::Dropout(0.0), nn::BatchNorm1d(nn::BatchNorm1dOptions(4).track_running_stats(false)));
  torch::NoGradGuard off;
  return net->forward(x);
}

// Its caller can switch this one.
struct Head : nn::Module {
  nn::Dropout drop = register_module("drop", nn::Dropout(0.5));
  Tensor predict(Tensor x) {
    torch::NoGradGuard off;
    return drop(x);
  }
};

struct Stubborn : nn::Module {
  Tensor forward(Tensor x) {
    if (is_training())
      x = torch::dropout(x, 0.5, true);
    x = nn::functional::dropout(x, nn::functional::DropoutFuncOptions().p(0.5).training(is_training()));
    return nn::functional::dropout(x, nn::functional::DropoutFuncOptions().p(0.5)); // BUG: missing-eval
  }
};
Tensor predict(Tensor x) {
  Stubborn net;
  net.eval();
  return net.forward(x);
}

// `eval()` never reaches this one, so to ask for its mode would not help.
struct BuildsItsOwn : nn::Module {
  Tensor forward(Tensor x) { return Helper().forward(x); }
  struct Helper : nn::Module {
    Tensor forward(Tensor x) { return torch::dropout(x, 0.5, true); }
  };
};
Tensor predictWithHelper(Tensor x) {
  BuildsItsOwn net;
  net.eval();
  return net.forward(x);
}
