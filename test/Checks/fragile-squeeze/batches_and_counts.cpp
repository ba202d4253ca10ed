#include <torch/torch.h>
namespace nn = torch::nn;
using torch::Tensor;

int64_t hits(Tensor scores) {
  auto found = torch::nonzero(scores.view({-1}) > 0).squeeze(); // BUG: fragile-squeeze
  // FIXED: auto found = torch::nonzero(scores.view({-1}) > 0).squeeze(1);
  return found.size(0);
}

Tensor keptBoxes(Tensor boxes, Tensor mask) {
  auto rows = boxes.index({mask.nonzero().squeeze()}); // BUG: fragile-squeeze
  return rows.select(1, 4);
}

// These work for one element too.
Tensor selected(Tensor boxes, Tensor mask) { return boxes.index_select(0, mask.nonzero().squeeze()); }
Tensor largest(Tensor mask) { return std::get<0>(mask.nonzero().squeeze().max(0)); }
int64_t repaired(Tensor mask) {
  auto found = mask.nonzero().squeeze();
  if (found.dim() == 0)
    found = found.unsqueeze(0);
  return found.size(0);
}

Tensor binaryLoss(int64_t batch) {
  auto chance = nn::Linear(4, 1)(torch::rand({batch, 4})).sigmoid().squeeze(); // BUG: fragile-squeeze
  return torch::binary_cross_entropy(chance, torch::ones({batch}));
}

Tensor classes(nn::Conv2d &head, Tensor features) {
  return head(features).squeeze().softmax(1); // BUG: fragile-squeeze
}

Tensor oneExample() {
  auto scores = nn::Conv2d(3, 10, 8)(torch::rand({1, 3, 8, 8})).squeeze(); // BUG: fragile-squeeze
  return scores.softmax(1);
}

// Here the batch is meant to go, or cannot.
Tensor picture(nn::Conv2d &head, Tensor features) { return head(features).squeeze().permute({1, 2, 0}); }
Tensor single() { return nn::Conv2d(3, 10, 8)(torch::rand({1, 3, 8, 8})).squeeze().softmax(0); }
Tensor fixedBatch() { return nn::Linear(4, 1)(torch::rand({8, 4})).squeeze()[0]; }
int64_t depth(int64_t height, int64_t width) { return torch::rand({height, width, 1}).squeeze().size(1); }

// The case of one element has a path of its own.
int64_t firstHit(Tensor scores) {
  auto found = torch::nonzero(scores.view({-1}) > 0).squeeze();
  return found.numel() == 1 ? found.item<int64_t>() : found[0].item<int64_t>();
}

Tensor pooled(Tensor images) {
  auto maps = nn::Conv2d(1, 32, 3)(images);
  auto features = nn::AdaptiveAvgPool2d(1)(maps).squeeze(); // BUG: fragile-squeeze
  return nn::Linear(32, 12)(features).log_softmax(1);
}

// It may be written for one image, whose height this is.
int64_t maskHeight(int64_t batch) { return nn::Conv2d(3, 1, 1)(torch::rand({batch, 3, 8, 8})).squeeze().size(0); }

int64_t sameInEveryRun() { return (torch::arange(10) % 2 == 0).nonzero().squeeze().size(0); }
int64_t changedSince(Tensor seen) {
  auto mask = torch::arange(10) % 2 == 0;
  mask.logical_and_(seen);
  return mask.nonzero().squeeze().size(0); // BUG: fragile-squeeze
}

int64_t countedFirst(Tensor mask) {
  TORCH_CHECK(mask.sum().item<int64_t>() >= 2);
  return mask.view(-1).nonzero().squeeze().size(0);
}
int64_t onlyNotEmpty(Tensor mask) {
  TORCH_CHECK(mask.sum().item<int64_t>() > 0);
  return mask.view(-1).nonzero().squeeze().size(0); // BUG: fragile-squeeze
}

Tensor lastState(Tensor sequences, Tensor speakers) {
  auto state = std::get<1>(nn::GRU(40, 64)(sequences)).squeeze(); // BUG: fragile-squeeze
  return torch::cat({state, speakers}, 1);
}
Tensor stateOfEachLevel(Tensor sequence) {
  return std::get<1>(nn::GRU(nn::GRUOptions(40, 64).num_layers(2))(sequence)).squeeze().sum(1);
}
