#include <lab/Agent.h>

int main() { torch::l1_loss(torch::rand({4}), reference()); }
