#include <torch/torch.h>

struct Trainer {
  void set_mode(bool train) {
    training = train;
    torch::GradMode::set_enabled(train);
  }
  void pass() {
    for (int i = 0; i < 10; ++i) {
      const auto loss = net(torch::rand({8, 4})).sum();
      if (training)
        loss.backward();
    }
  }

  torch::nn::Linear net{4, 1};
  bool training = true;
};

int main() {
  Trainer trainer;
  for (int epoch = 0; epoch < 3; ++epoch) {
    trainer.set_mode(true);
    trainer.pass();
    trainer.set_mode(false);
    trainer.pass();
  }
}
