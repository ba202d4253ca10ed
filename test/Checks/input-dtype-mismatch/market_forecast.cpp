// Forecasts and risk figures from price series kept in double precision.
#include <torch/torch.h>
#include <map>
#include <string>
#include <vector>

namespace nn = torch::nn;

struct ForecastImpl : nn::Module {
  ForecastImpl() { fc = register_module("fc", nn::Linear(30, 1)); }
  torch::Tensor forward(const torch::Tensor& x) { return fc(x.to(fc->weight.scalar_type())); }
  nn::Linear fc{nullptr};
};
TORCH_MODULE(Forecast);

class Desk {
 public:
  explicit Desk(const std::vector<double>& closes) { load(closes); }

  torch::Tensor next_return() { return model_(returns_.slice(0, -30)); }

  torch::Tensor trend() {
    auto window = returns_.slice(0, -30).view({1, 1, 30});
    return filter_->forward(window); // BUG: input-dtype-mismatch
  }

  torch::Tensor trend_of_signs() {
    auto window = (returns_.slice(0, -30) > 0).view({1, 1, 30}) * 1.0;
    return filter_->forward(window);
  }

  torch::Tensor exposure() const {
    auto weights = torch::full({30}, 1.0 / 30);
    return torch::dot(weights, returns_.slice(0, -30)); // BUG: input-dtype-mismatch
  }

  torch::Tensor exposure_by_sum() const {
    auto weights = torch::full({30}, 1.0 / 30);
    return (weights * returns_.slice(0, -30)).sum();
  }

 private:
  void load(const std::vector<double>& closes) { returns_ = torch::tensor(closes, torch::kF64).log().diff(); }
  torch::Tensor returns_;
  Forecast model_;
  nn::Conv1d filter_{1, 1, 5};
};

torch::Tensor with_calendar(const std::vector<double>& prices) {
  nn::Linear net(8, 1);
  auto features = torch::cat({torch::zeros({7}), at::tensor(prices).slice(0, 0, 1)});
  return net(features); // BUG: input-dtype-mismatch
}

torch::Tensor stress_scenarios() {
  nn::Sequential pricer(nn::Linear(4, 16), nn::Softplus(), nn::Linear(16, 1));
  pricer->to(torch::kFloat64);
  auto calm = pricer->forward(torch::zeros({1, 4}, torch::kFloat64));
  auto shocked = pricer->forward(torch::randn({512, 4}) * 0.3); // BUG: input-dtype-mismatch
  return shocked - calm;
}

torch::Tensor factor_covariance(const torch::Tensor& raw) {
  auto loadings = raw.to(torch::kDouble);
  auto ridge = torch::eye(loadings.size(1));
  return loadings.t().mm(loadings) + ridge;
}
