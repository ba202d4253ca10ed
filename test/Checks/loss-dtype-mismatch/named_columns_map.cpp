// Targets are looked up in a struct and in a map of double columns.
#include <torch/torch.h>
#include <map>
#include <string>

struct Frame {
  torch::Tensor inputs = torch::randn({200, 6});
  torch::Tensor yield = torch::rand({200}, torch::kDouble);
  torch::Tensor purity = torch::rand({200});
};

static torch::Tensor predict(torch::nn::Linear& net, const Frame& f) { return net(f.inputs).squeeze(-1); }

int main() {
  torch::nn::Linear net(6, 1);
  torch::nn::L1Loss mae;
  Frame frame;

  std::map<std::string, torch::Tensor> columns;
  columns["pressure"] = torch::rand({200}, torch::kDouble);
  columns["volume"] = torch::rand({200}, torch::kDouble);

  auto total = mae(predict(net, frame), frame.yield); // BUG: loss-dtype-mismatch
  total = total + mae(predict(net, frame), frame.purity);
  total = total + mae(predict(net, frame), columns.at("pressure")); // BUG: loss-dtype-mismatch
  for (const auto& [name, column] : columns) {
    total = total + mae(predict(net, frame), column.to(frame.inputs.options()));
  }
  total.backward();
}
