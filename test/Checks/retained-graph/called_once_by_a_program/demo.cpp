#include "trainer.h"

int main() {
  const auto x = torch::rand({8});
  Trainer trainer;
  trainer.step(x);
  Recurrence recurrence;
  recurrence.step(x);
  recurrence.state = recurrence.state.detach();
  std::cout << trainer.total() << epoch(trainer.net, x, 1) << row(2);
  const torch::NoGradGuard guard;
  return predict(trainer.net, x);
}
