// A caller and its helper test one setting, so both tensors move or neither does.
#include <torch/torch.h>

struct Settings {
  int gpus;
};

static torch::Tensor anchors(bool on_gpu) {
  auto grid = torch::arange(16.0);
  if (on_gpu)
    grid = grid.cuda();
  if (on_gpu)
    grid = grid * 2;
  return grid;
}

torch::Tensor shifted(const Settings &settings) {
  const bool accelerated = settings.gpus > 0;
  auto offsets = torch::ones({16});
  if (accelerated)
    offsets = offsets.cuda();
  auto boxes = offsets + anchors(settings.gpus > 0);
  if (accelerated)
    boxes = boxes.cpu();
  return boxes;
}

// Only the call that throws is blamed, and not those that use its result.
torch::Tensor chain() {
  auto bias = torch::ones({16});
  auto first = torch::ones({16}, torch::kCUDA) + bias; // BUG: device-mismatch
  return first * bias - bias;
}

// Where the exception leaves the layer is not known.
torch::Tensor restored(torch::Device device, const std::string &path) {
  torch::NoGradGuard no_grad;
  torch::nn::Linear layer(4, 4);
  layer->to(device);
  try {
    torch::load(layer, path);
    layer->to(torch::kCPU);
  } catch (const c10::Error &) {
  }
  return layer(torch::ones({4}));
}
