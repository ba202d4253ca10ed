"""Trains in Python and in the extension, and gives each a bad index."""

# isort: off
import torch  # First, because the extension needs its libraries.
import tracker

torch.manual_seed(0)
data = torch.utils.data.TensorDataset(torch.randn(256, 8), torch.randint(3, (256,)))
model = torch.nn.Linear(8, 3)
optimizer = torch.optim.Adam(model.parameters())
for inputs, labels in torch.utils.data.DataLoader(data, batch_size=16, num_workers=2, multiprocessing_context="fork"):
    optimizer.zero_grad()
    loss = torch.nn.functional.cross_entropy(model(inputs), labels)
    loss.backward()
    optimizer.step()
    print("loss", loss.item().hex())
print("loss", tracker.Trainer().fit(torch.ones(8, requires_grad=True), 20).hex())

for bad in (
    lambda: tracker.lookup(torch.ones(4, 2), torch.tensor([0, 4])),
    lambda: torch.nn.functional.cross_entropy(torch.ones(2, 3), torch.tensor([0, 7])),
):
    try:
        bad()
    except (IndexError, RuntimeError) as error:
        print(error)

# This refuses a tensor that has a weak reference, and so would `to` for a subclass.
torch.__future__.set_swap_module_params_on_conversion(True)
print("swapped to", model.to(torch.float64).weight.dtype)

with torch._subclasses.FakeTensorMode():
    print("traced", torch.nn.functional.one_hot(torch.zeros(2, dtype=torch.long), 3).shape[1])
