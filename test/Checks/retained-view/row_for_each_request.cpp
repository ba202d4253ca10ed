// A request that lasts keeps the whole batch that its row came from.
#include <torch/torch.h>

class Requests {
public:
  void begin(const std::vector<int> &ids) {
    auto scores = torch::randn({static_cast<int64_t>(ids.size()), 32000});
    for (size_t i = 0; i < ids.size(); ++i)
      active[ids[i]] = scores[i]; // BUG: retained-view
  }
  void end(int id) { active.erase(id); }

  // Rows that leave together cover their parent for as long as they live.
  void index(const std::vector<int> &ids) {
    auto scores = torch::randn({static_cast<int64_t>(ids.size()), 32000});
    for (size_t i = 0; i < ids.size(); ++i)
      table[ids[i]] = scores[i];
  }

private:
  std::unordered_map<int, torch::Tensor> active, table;
};
