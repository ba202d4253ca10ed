// A script that is given only a path is a loader, whose result has no graph.
#include <torch/script.h>
#include <torch/torch.h>

double loudness(torch::jit::Module &loader, torch::jit::Module &encoder, const std::vector<std::string> &paths) {
  std::vector<torch::Tensor> clips, codes;
  for (const std::string &path : paths) {
    auto clip = loader.forward({c10::IValue(path)}).toTensor();
    clips.push_back(clip);
    codes.push_back(encoder.forward({clip}).toTensor()); // BUG: retained-graph missing-no-grad
  }
  return torch::cat(clips).abs().mean().item<double>() + torch::cat(codes).mean().item<double>();
}
