// Jobs are queued with pieces of a freshly rendered buffer.
#include <torch/torch.h>
#include <functional>
#include <vector>

class Scheduler {
 public:
  void queue_scanline() {
    auto image = torch::rand({2160, 3840});
    auto line = image[1080];
    jobs_.emplace_back([line] { return line.max().item<float>(); }); // BUG: retained-view
  }

  void queue_scanline_copy() {
    auto image = torch::rand({2160, 3840});
    jobs_.emplace_back([line = image[1080].clone()] { return line.max().item<float>(); });
  }

  void queue_contrast() {
    auto image = torch::rand({2160, 3840});
    auto line = image[1080];
    jobs_.emplace_back([=] { return (line.mean() / image.mean()).item<float>(); });
  }

  float drain() {
    float total = 0;
    for (auto& job : jobs_) total += job();
    jobs_.clear();
    return total;
  }

 private:
  std::vector<std::function<float()>> jobs_;
};
