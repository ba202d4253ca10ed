// Self-play that alternates between collecting games and learning from them.
#include <torch/torch.h>
#include <vector>

using torch::autograd::GradMode;

struct Player {
  torch::nn::Linear net{9, 9};
  torch::optim::SGD opt{net->parameters(), 0.01};

  void learn(const torch::Tensor& boards, const torch::Tensor& moves) {
    opt.zero_grad();
    torch::cross_entropy_loss(net(boards), moves).backward();
    opt.step();
  }
};

struct Paused {
  Paused() { GradMode::set_enabled(false); }
  ~Paused() { GradMode::set_enabled(true); }
};

static torch::Tensor play(Player& p, const torch::Tensor& boards) {
  GradMode::set_enabled(false); // BUG: grad-mode-not-restored
  return p.net(boards).softmax(1).multinomial(1).squeeze(1);
}

static torch::Tensor play_paused(Player& p, const torch::Tensor& boards) {
  Paused paused;
  return p.net(boards).softmax(1).multinomial(1).squeeze(1);
}

void improve(const torch::Tensor& boards) {
  Player p;
  for (int round = 0; round < 100; ++round) p.learn(boards, play(p, boards));
}

void improve_paused(const torch::Tensor& boards) {
  Player p;
  for (int round = 0; round < 100; ++round) p.learn(boards, play_paused(p, boards));
}

void inherit(Player& child, const Player& parent, const torch::Tensor& boards, const torch::Tensor& moves) {
  GradMode::set_enabled(false); // BUG: grad-mode-not-restored
  const bool previous = GradMode::is_enabled();
  child.net->weight.copy_(parent.net->weight);
  GradMode::set_enabled(previous);
  child.learn(boards, moves);
}

void mutate(Player& p, const torch::Tensor& boards, const torch::Tensor& moves, bool noisy) {
  if (noisy) GradMode::set_enabled(false);
  if (noisy) p.net->weight.add_(0.01 * torch::randn({9, 9}));
  if (noisy) GradMode::set_enabled(true);
  p.learn(boards, moves);
}

void imitate(Player& p, const torch::Tensor& boards) {
  torch::Tensor moves;
  {
    GradMode::set_enabled(false); // BUG: grad-mode-not-restored
    moves = p.net(boards.flip({1})).argmax(1);
  }
  p.learn(boards, moves);
}

void imitate_reopened(Player& p, const torch::Tensor& boards) {
  const bool previous = GradMode::is_enabled();
  GradMode::set_enabled(false);
  auto moves = p.net(boards.flip({1})).argmax(1);
  {
    torch::AutoGradMode learning(true);
    p.learn(boards, moves);
  }
  GradMode::set_enabled(previous);
}
