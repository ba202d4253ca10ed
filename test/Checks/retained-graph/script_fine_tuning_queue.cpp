// A TorchScript model is fine-tuned and its outputs are queued for a viewer.
#include <torch/torch.h>
#include <torch/script.h>
#include <queue>
#include <string>

struct Viewer {
  std::queue<torch::Tensor> heatmaps;
  std::queue<torch::Tensor> masks;
  std::queue<torch::Tensor> pixels;
};

void fine_tune(const std::string& file, const std::vector<torch::Tensor>& images, Viewer& viewer) {
  torch::jit::script::Module model = torch::jit::load(file);
  model.train();
  std::vector<torch::Tensor> parameters;
  for (const auto& p : model.parameters()) parameters.push_back(p);
  torch::optim::Adam opt(parameters, 1e-5);

  for (size_t i = 0; i < images.size(); ++i) {
    auto result = model.forward({images[i]}).toTuple();
    at::Tensor heat = result->elements()[0].toTensor();
    opt.zero_grad();
    (heat - images[i]).abs().mean().backward();
    opt.step();

    viewer.heatmaps.push(heat.sigmoid().cpu()); // BUG: retained-graph
    viewer.masks.push(heat.gt(0).cpu());
    viewer.pixels.push(heat.sigmoid().mul(255).to(torch::kByte));
  }
}
