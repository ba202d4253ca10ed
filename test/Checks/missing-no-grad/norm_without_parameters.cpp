#include <torch/torch.h>

namespace nn = torch::nn;

void normalise(int batches) {
  nn::LayerNorm plain(nn::LayerNormOptions({3}).elementwise_affine(false));
  nn::BatchNorm1d running(nn::BatchNorm1dOptions(3).affine(false));
  for (int i = 0; i < batches; ++i) {
    plain(torch::rand({2, 3})).print();
    running(torch::rand({2, 3})).print();
  }
}

void normalise_and_scale(int batches) {
  nn::LayerNorm scaled(nn::LayerNormOptions({3}));
  for (int i = 0; i < batches; ++i)
    scaled(torch::rand({2, 3})).print(); // BUG: missing-no-grad
}
