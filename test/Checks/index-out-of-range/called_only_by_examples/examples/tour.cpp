#include "../src/store.h"

int main() {
  Store store;
  store.remember(2);
  store.shifted(torch::rand({8}), torch::kCPU).print();
  column(torch::rand({2, 4}), false).print();
}
