// A dataset keeps its labels in the precision they were computed in.
#include <torch/torch.h>
#include <utility>

class Sensors : public torch::data::datasets::Dataset<Sensors> {
 public:
  explicit Sensors(int64_t n)
      : readings_(torch::randn({n, 24})), faults_(torch::rand({n, 1}, torch::kFloat64).round()) {}
  torch::data::Example<> get(size_t i) override { return {readings_[i], faults_[i]}; }
  torch::optional<size_t> size() const override { return readings_.size(0); }

 private:
  torch::Tensor readings_, faults_;
};

template <typename Loader>
void run_epoch(Loader& loader, torch::nn::Linear& net, torch::optim::Optimizer& opt) {
  for (torch::data::Example<>& batch : loader) {
    auto logits = net(batch.data);
    auto raw = torch::binary_cross_entropy_with_logits(logits, batch.target); // BUG: loss-dtype-mismatch
    auto cast = torch::binary_cross_entropy_with_logits(logits, batch.target.to(torch::kFloat));
    opt.zero_grad();
    (raw + cast).backward();
    opt.step();
  }
}

int main() {
  auto data = Sensors(512).map(torch::data::transforms::Stack<>());
  auto loader = torch::data::make_data_loader<torch::data::samplers::SequentialSampler>(std::move(data), 32);
  torch::nn::Linear net(24, 1);
  torch::optim::Adam opt(net->parameters());
  run_epoch(*loader, net, opt);
}
