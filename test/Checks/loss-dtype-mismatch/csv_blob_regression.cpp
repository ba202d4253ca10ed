// Columns read as doubles are wrapped with from_blob and used as targets.
#include <torch/torch.h>
#include <iostream>
#include <vector>

struct Table {
  std::vector<float> features;
  std::vector<double> prices;
  int64_t rows = 0;
};

static torch::Tensor price_column(Table& t) {
  auto options = torch::TensorOptions().dtype(torch::kFloat64).device(torch::kCPU);
  return torch::from_blob(t.prices.data(), {t.rows, 1}, options).clone();
}

int main() {
  Table table{std::vector<float>(1300, 1.f), std::vector<double>(100, 2.0), 100};
  auto x = torch::from_blob(table.features.data(), {table.rows, 13});
  auto y = price_column(table);
  auto y32 = y.to(x.dtype());

  torch::nn::Linear model(13, 1);
  torch::optim::SGD opt(model->parameters(), 1e-3);
  for (int epoch = 0; epoch < 50; ++epoch) {
    opt.zero_grad();
    auto prediction = model->forward(x);
    auto loss = torch::nn::functional::mse_loss(prediction, y); // BUG: loss-dtype-mismatch
    loss.backward();
    opt.step();
    std::cout << torch::l1_loss(prediction, y32).item<float>() << '\n';
    std::cout << torch::l1_loss(prediction.to(torch::kDouble), y).item<double>() << '\n';
  }
}
