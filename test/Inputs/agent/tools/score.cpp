// Another program, with the same names.
#include <torch/torch.h>

torch::Tensor load_table() { return torch::randn({2, 16}); }

int main() { load_table().relu(); }
