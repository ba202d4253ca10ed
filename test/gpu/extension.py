"""Usage: extension.py LIBRARY SCENARIO DEVICE, where LIBRARY is built from cuda_extension.cpp."""

import sys

import torch

library, scenario, device = sys.argv[1:]
torch.ops.load_library(library)
weight = torch.ones(1000, device=device, requires_grad=True)
if scenario == "extension-stored-loss":
    for _ in range(40):
        torch.ops.ramp.loss(weight).backward()
else:
    try:
        weight.gather(0, torch.tensor([0, 1000], device=device))
    except RuntimeError as error:
        print(error)
print("sum", int(torch.ops.ramp.loss(weight).item()))
