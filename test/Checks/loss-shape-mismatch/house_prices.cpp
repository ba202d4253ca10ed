// Regression losses for a table of house sales.
#include <torch/torch.h>
#include <utility>
#include <vector>

namespace nn = torch::nn;

struct Table {
  std::vector<float> features, prices;
};

static std::pair<torch::Tensor, torch::Tensor> load(Table& t) {
  const auto rows = static_cast<int64_t>(t.prices.size());
  return {torch::from_blob(t.features.data(), {rows, 13}).clone(), torch::from_blob(t.prices.data(), {rows}).clone()};
}

void fit(Table& table) {
  nn::Sequential net(nn::Linear(13, 32), nn::ReLU(), nn::Linear(32, 1));
  torch::optim::Adam opt(net->parameters());
  auto [x, y] = load(table);
  for (int epoch = 0; epoch < 100; ++epoch) {
    opt.zero_grad();
    auto loss = torch::mse_loss(net->forward(x), y.log()); // BUG: loss-shape-mismatch
    loss.backward();
    opt.step();
  }
}

torch::Tensor flattened_error(Table& table) {
  nn::Sequential net(nn::Linear(13, 32), nn::ReLU(), nn::Linear(32, 1), nn::Flatten(nn::FlattenOptions().start_dim(0)));
  auto [x, y] = load(table);
  return torch::mse_loss(net->forward(x), y);
}

torch::Tensor linear_error(Table& table) {
  auto [x, y] = load(table);
  auto w = torch::zeros({13, 1}, torch::requires_grad());
  return nn::L1Loss()(x.mm(w), y); // BUG: loss-shape-mismatch
}

torch::Tensor linear_error_vector(Table& table) {
  auto [x, y] = load(table);
  auto w = torch::zeros({13}, torch::requires_grad());
  return nn::L1Loss()(x.matmul(w), y);
}

torch::Tensor last_column_error(const torch::Tensor& raw) {
  auto sheet = raw.view({256, 14});
  nn::Linear net(13, 1);
  auto predicted = net(sheet.slice(1, 0, 13)).view({-1});
  auto error = [&] { return torch::l1_loss(predicted, sheet.slice(1, 13, 14)); }; // BUG: loss-shape-mismatch
  return error();
}

torch::Tensor last_column_error_selected(const torch::Tensor& raw) {
  auto sheet = raw.view({256, 14});
  nn::Linear net(13, 1);
  auto predicted = net(sheet.slice(1, 0, 13));
  predicted.squeeze_(1);
  return torch::l1_loss(predicted, sheet.select(1, 13));
}

torch::Tensor single_sale_error(float price) {
  nn::Linear net(13, 1);
  return torch::mse_loss(net(torch::rand({13})), torch::tensor({price}));
}
