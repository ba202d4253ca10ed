// Views into arenas whose owners outlive them, and one whose owner is released.
#include <torch/torch.h>
#include <memory>
#include <vector>

struct Arena {
  torch::Tensor memory = torch::zeros({8'000'000});
  int64_t used = 0;

  torch::Tensor take(int64_t n) {
    used += n;
    return memory.narrow(0, used - n, n);
  }
};

struct Layer {
  explicit Layer(std::shared_ptr<Arena> a) : arena(std::move(a)), bias(arena->take(64)) {}
  std::shared_ptr<Arena> arena;
  torch::Tensor bias;
};

void collect_rows(const torch::Tensor& owned_by_caller, std::vector<torch::Tensor>& rows) {
  rows.push_back(owned_by_caller[0]);
  rows.push_back(owned_by_caller[1]);
}

class Importer {
 public:
  void read() { file_ = torch::empty({64'000'000}, torch::kByte); }
  void close() {
    magic_ = file_.slice(0, 0, 16); // BUG: retained-view
    file_ = at::Tensor{};
  }

 private:
  torch::Tensor file_, magic_;
};
