#include "Eigen/Bridge.h"

int main() { return asColumn(torch::ones({4})).dim(); }
