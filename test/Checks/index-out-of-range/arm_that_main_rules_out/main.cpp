#include "boxes.h"

int main() {
  column(torch::rand({2, 4}), false).print();
  shifted(torch::rand({8}), torch::kCPU).print();
}
