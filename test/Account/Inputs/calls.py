"""Prints a program with a fault five calls deep, after LEVELS of helpers that each call the next WIDTH times.

A second fault is seen only if every one of those calls is followed.
"""

import sys

levels, width, statements = map(int, sys.argv[1:])
print("#include <torch/torch.h>\nusing torch::Tensor;")
print(f"Tensor layer0(Tensor x) {{ {'x = x.relu(); ' * statements}return x; }}")
for level in range(1, levels + 1):
    print(f"Tensor layer{level}(Tensor x) {{ {f'x = layer{level - 1}(x); ' * width}return x; }}")
print("Tensor labels0() { return torch::rand({4}, torch::kDouble); }")
for level in range(1, 5):
    print(f"Tensor labels{level}() {{ return labels{level - 1}(); }}")
print(f"int main() {{ auto last = layer{levels}(torch::ones({{4}}, torch::kDouble));")
print("  torch::binary_cross_entropy(torch::rand({4}), last);")
print("  torch::binary_cross_entropy(torch::rand({4}), labels4()); }")
