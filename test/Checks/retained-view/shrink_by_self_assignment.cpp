// A buffer is shrunk by assigning a slice of it to itself.
#include <torch/torch.h>

struct EventBuffer {
  torch::Tensor events;

  void fill() { events = torch::rand({1000000, 8}); }

  void keep_recent() {
    fill();
    events = events.slice(0, -100); // BUG: retained-view
  }

  void keep_recent_compact() {
    fill();
    events = events.slice(0, -100).clone();
  }

  void drop_warm_up() {
    fill();
    events = events.slice(0, 100);
  }

  void as_pairs() {
    fill();
    events = events.view({-1, 2, 8}).transpose(0, 1);
  }
};
