// Unknown code cannot reload a module that it has never seen.
#include <torch/torch.h>
struct Canvas {
  std::vector<int> points;
};
void draw(Canvas& canvas);
void remember(torch::nn::Linear net);

static void train(torch::nn::Linear net, torch::optim::Adam& optimizer) {
  optimizer.zero_grad();
  net(torch::rand({2, 4})).sum().backward();
  optimizer.step();
}

void unseen(Canvas& canvas) {
  torch::nn::Linear net(4, 1);
  for (int epoch = 0; epoch < 10; ++epoch) {
    torch::optim::Adam optimizer(net->parameters()); // BUG: optimizer-rebuilt-in-loop
    draw(canvas);
    train(net, optimizer);
  }
}

void seen(Canvas& canvas) {
  torch::nn::Linear net(4, 1);
  remember(net);
  for (int epoch = 0; epoch < 10; ++epoch) {
    torch::optim::Adam optimizer(net->parameters());
    draw(canvas);
    train(net, optimizer);
  }
}
