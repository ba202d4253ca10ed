// An attack differentiates with respect to its input and records the path.
#include <torch/torch.h>
#include <vector>

struct Path {
  std::vector<torch::Tensor> objectives, gradients, images, flipped;
};

void attack(torch::nn::Sequential classifier, const torch::Tensor& clean, const torch::Tensor& label, Path* path) {
  torch::Tensor image = clean.detach().clone();
  for (int k = 0; k < 40; ++k) {
    image.requires_grad_(true);
    auto logits = classifier->forward(image);
    auto objective = torch::nn::functional::cross_entropy(logits, label);
    classifier->zero_grad();
    objective.backward();
    auto gradient = image.grad();
    image = (image + 0.01 * gradient.sign()).clamp(0, 1).detach();

    if (path == nullptr) continue;
    path->objectives.push_back(objective.to(torch::kDouble)); // BUG: retained-graph
    path->gradients.push_back(gradient);
    path->images.push_back(image.clone());
    path->flipped.push_back(logits.argmax(1) != label);
  }
}
