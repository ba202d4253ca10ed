// Nothing is known of the inputs, so all that counts is what the layers fix.
#include <torch/torch.h>
namespace nn = torch::nn;
using namespace torch::indexing;
using torch::Tensor;

Tensor skipConnection(Tensor x) {
  auto fine = nn::Conv2d(3, 32, 1)(x), coarse = nn::Conv2d(32, 16, 1)(fine);
  auto both = torch::cat({fine, coarse}, 1), right = nn::Conv2d(48, 1, 1)(both);
  return nn::Conv2d(32, 1, 1)(both); // BUG: shape-mismatch
}

Tensor twoBranches(Tensor state, Tensor action) {
  auto both = torch::cat({nn::Linear(8, 32)(state), nn::Linear(2, 16)(action)}, -1);
  auto right = nn::Linear(48, 1)(both), other = nn::Linear(32, 1)(torch::cat({state, action}, -1));
  return nn::Linear(32, 1)(both); // BUG: shape-mismatch
}

void classifiers(Tensor x) {
  auto maps = nn::AdaptiveAvgPool2d(2)(nn::Conv2d(3, 16, 3)(x));
  auto right = nn::Linear(64, 10)(maps.flatten(1)) + nn::Linear(64, 10)(maps.view({maps.size(0), -1}));
  auto channels = nn::Linear(4, 10)(maps.flatten(-2));
  auto flattened = nn::Linear(16, 10)(maps.flatten(1));            // BUG: shape-mismatch
  auto viewed = nn::Linear(16, 10)(maps.view({maps.size(0), -1})); // BUG: shape-mismatch
}

void lastSteps(Tensor x) {
  auto states = std::get<0>(nn::GRU(nn::GRUOptions(8, 32).bidirectional(true).batch_first(true))(x));
  auto right = nn::Linear(64, 1)(states.select(1, -1));
  auto selected = nn::Linear(32, 1)(states.select(1, -1));              // BUG: shape-mismatch
  auto indexed = nn::Linear(32, 1)(states.index({Slice(), -1, Slice()})); // BUG: shape-mismatch
  auto averaged = nn::Linear(32, 1)(states.mean(1));                    // BUG: shape-mismatch
}

void weights(const std::string &path) {
  nn::Linear layer(8, 4), restored(8, 4);
  auto x = torch::rand({2, 8}), right = x.matmul(layer->weight.t());
  torch::load(restored, path);
  auto unknown = x.matmul(restored->weight);
  auto wrong = x.matmul(layer->weight); // BUG: shape-mismatch
}

// The image may have no batch, and each channel then gives a row of 16.
Tensor channelsAsRows(Tensor image) {
  auto rows = nn::AdaptiveAvgPool2d(4)(nn::Conv2d(3, 8, 1)(image)).flatten(1).relu();
  auto right = nn::Linear(16, 2)(rows), batched = nn::Linear(128, 2)(rows);
  return nn::Linear(64, 2)(rows); // BUG: shape-mismatch
}

torch::Tensor flattenedByHand(torch::Tensor x) {
  auto maps = torch::nn::Conv2d(1, 64, 24)(x.view({-1, 1, 28, 28}));
  auto right = maps.view({maps.size(0), 64 * 5 * 5});
  return maps.view({maps.size(0), 64 * 7 * 7}); // BUG: shape-mismatch
}

torch::Tensor skipAcrossScales(torch::Tensor x) {
  namespace F = torch::nn::functional;
  auto skip = torch::nn::Conv2d(3, 16, 1)(x);
  auto low = torch::nn::Conv2d(16, 32, 1)(torch::max_pool2d(skip, 2));
  auto both = torch::cat({F::interpolate(low, F::InterpolateFuncOptions().scale_factor({{2, 2}})), skip}, 1);
  auto right = torch::nn::Conv2d(48, 8, 1)(both);
  return torch::nn::Conv2d(32, 8, 1)(both); // BUG: shape-mismatch
}

torch::Tensor onlyTheCause(int64_t batch) {
  auto both = torch::cat({torch::rand({batch, 17}), torch::rand({batch, 6})}); // BUG: shape-mismatch
  return torch::nn::Linear(23, 1)(both);
}
