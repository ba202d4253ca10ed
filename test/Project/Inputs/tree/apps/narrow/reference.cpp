#include <lab/Agent.h>

torch::Tensor reference() { return torch::rand({4}); }
