// Variances are cached from covariance matrices that are then thrown away.
#include <torch/torch.h>
#include <map>
#include <string>

class VarianceCache {
 public:
  void add(const std::string& name) {
    auto covariance = estimate();
    by_name_[name] = covariance.diagonal(); // BUG: retained-view
  }

  void add_copy(const std::string& name) {
    auto covariance = estimate();
    by_name_[name] = covariance.diag();
  }

  void add_deviation(const std::string& name) {
    auto covariance = estimate();
    by_name_.insert_or_assign(name, covariance.diagonal().sqrt());
  }

  void add_flat(const std::string& name) {
    by_name_.emplace(name, estimate().view({-1}));
  }

 private:
  static torch::Tensor estimate() {
    auto samples = torch::randn({100, 2048});
    return samples.t().mm(samples) / 99;
  }
  std::map<std::string, torch::Tensor> by_name_;
};
