// A recurrent forecaster is trained on windows of a double series.
#include <torch/torch.h>
#include <vector>

struct ForecastImpl : torch::nn::Module {
  torch::nn::LSTM lstm = register_module("lstm", torch::nn::LSTM(torch::nn::LSTMOptions(1, 16).batch_first(true)));
  torch::nn::Linear head = register_module("head", torch::nn::Linear(16, 1));

  torch::Tensor forward(const torch::Tensor& window) {
    auto [steps, state] = lstm->forward(window);
    return head(steps.select(1, -1));
  }
};
TORCH_MODULE(Forecast);

void train(const std::vector<double>& series, int epochs) {
  auto windows = torch::tensor(series, torch::dtype(torch::kF64)).unfold(0, 25, 1);
  auto past = windows.slice(1, 0, 24).unsqueeze(2).to(torch::kF32);
  auto future = windows.slice(1, 24);
  auto persistence = past.select(1, -1);

  Forecast model;
  torch::optim::Adam opt(model->parameters());
  torch::nn::MSELoss mse(torch::nn::MSELossOptions().reduction(torch::kSum));
  while (epochs-- > 0) {
    auto guess = model(past);
    auto loss = mse(guess, future); // BUG: loss-dtype-mismatch
    auto drift = mse(guess, persistence);
    opt.zero_grad();
    (loss + 0.1 * drift).backward();
    opt.step();
  }
}
