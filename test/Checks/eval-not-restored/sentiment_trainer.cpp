// A sentiment classifier with dropout, trained under several schedules.
#include <torch/torch.h>
#include <vector>

struct SentimentImpl : torch::nn::Module {
  SentimentImpl() {
    drop = register_module("drop", torch::nn::Dropout(0.3));
    out = register_module("out", torch::nn::Linear(300, 2));
  }
  torch::Tensor forward(const torch::Tensor& x) { return out(drop(x)); }
  torch::nn::Dropout drop{nullptr};
  torch::nn::Linear out{nullptr};
};
TORCH_MODULE(Sentiment);

class Trainer {
 public:
  Trainer(torch::Tensor x, torch::Tensor y) : x_(x), y_(y), opt_(model_->parameters(), 1e-3) {}

  void fit(int epochs) {
    model_->train();
    for (int e = 0; e < epochs; ++e) {
      step();
      history_.push_back(validate());
    }
  }

  void fit_resetting(int epochs) {
    for (int e = 0; e < epochs; ++e) {
      model_->train();
      step();
      model_->eval();
      history_.push_back(error());
    }
  }

  void fit_keeping_best(int epochs) {
    for (int e = 0; e < epochs; ++e) {
      step();
      model_->eval(); // BUG: eval-not-restored
      if (error() < 0.1) {
        torch::save(model_, "best.pt");
        model_->train();
      }
    }
  }

  void fit_from_baseline(int epochs) {
    model_->eval(); // BUG: eval-not-restored
    history_.push_back(error());
    for (int e = 0; e < epochs; ++e) step();
  }

  void fit_politely(int epochs) {
    for (int e = 0; e < epochs; ++e) {
      step();
      const bool was_training = model_->is_training();
      model_->eval();
      history_.push_back(error());
      model_->train(was_training);
    }
    model_->eval();
  }

 private:
  void step() {
    opt_.zero_grad();
    torch::cross_entropy_loss(model_(x_), y_).backward();
    opt_.step();
  }
  double error() {
    torch::NoGradGuard no_grad;
    return model_(x_).argmax(1).ne(y_).to(torch::kFloat).mean().item<double>();
  }
  double validate() {
    model_->eval(); // BUG: eval-not-restored
    return error();
  }

  Sentiment model_;
  torch::Tensor x_, y_;
  torch::optim::Adam opt_;
  std::vector<double> history_;
};
