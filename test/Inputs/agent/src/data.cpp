#include "agent/agent.h"

torch::Tensor load_table() { return torch::randn({100000, 16}); }

torch::Tensor load_returns(int count) { return torch::zeros({count, 4}, torch::kFloat64); }
