// Each of these views covers all of its storage.
#include <torch/torch.h>
using torch::Tensor;

Tensor repeatedRow() { return torch::rand({1, 512}).expand({6400, 512})[0]; }
Tensor lastToken(Tensor hidden, Tensor weights) { return hidden.slice(1, -1).matmul(weights).select(1, -1); }
