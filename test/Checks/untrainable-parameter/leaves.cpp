#include <torch/torch.h>
using torch::Tensor;

static void fit(Tensor w) {
  torch::optim::SGD optimizer({w}, 0.1);
  optimizer.zero_grad();
  w.square().sum().backward();
  optimizer.step();
}
void scaled() { fit(torch::randn({4}, torch::requires_grad()) * 0.01); } // BUG: untrainable-parameter
void moved(torch::Device device) {
  fit(torch::randn({4}, torch::requires_grad()).to(device)); // BUG: untrainable-parameter
}
void movedFirst(torch::Device device) { fit(torch::randn({4}).to(device).requires_grad_()); }
void unchanged() { fit(torch::randn({4}, torch::requires_grad()).to(torch::kFloat).contiguous().cpu()); }

void restyle(torch::nn::Linear &net, Tensor photo) {
  auto canvas = photo.detach().clone(), late = photo.detach().clone();
  torch::optim::Adam optimizer({canvas, late}, 0.1); // BUG: untrainable-parameter
  late.requires_grad_();
  net(canvas + late).sum().backward();
  optimizer.step();
}

Tensor saliency(torch::nn::Linear &net) {
  auto x = torch::rand({4}, torch::requires_grad()).unsqueeze(0); // BUG: untrainable-parameter
  auto kept = torch::rand({4}, torch::requires_grad()).unsqueeze(0);
  kept.retain_grad();
  auto plain = torch::rand({1, 4});
  net(x + kept + plain).sum().backward();
  auto sum = x.grad() + kept.grad();
  return sum + plain.grad(); // BUG: untrainable-parameter
}

void prune(torch::optim::Adam &optimizer, Tensor &means, Tensor &scales, Tensor keep) {
  torch::NoGradGuard off;
  means = means.index_select(0, keep);
  optimizer.param_groups()[0].params()[0] = means; // BUG: untrainable-parameter
  scales = scales.index_select(0, keep);
  optimizer.param_groups()[1].params()[0] = scales;
  scales.requires_grad_();
}

// It knows which is the leaf, and only shows that the other has no gradient.
void demonstration() {
  auto x = torch::ones({3}, torch::requires_grad()), y = x * 2;
  y.sum().backward();
  std::cout << x.grad() << '\n';
  std::cout << y.grad() << '\n';
}
Tensor countsOnBoth() {
  auto x = torch::ones({3}, torch::requires_grad()), y = x * 2; // BUG: untrainable-parameter
  y.sum().backward();
  return x.grad() + y.grad();
}
