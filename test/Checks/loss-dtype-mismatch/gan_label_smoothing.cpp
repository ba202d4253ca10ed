// Real and fake labels are built in several ways for a BCE criterion.
#include <torch/torch.h>

using namespace torch;

void discriminator_step(nn::Sequential& d, optim::Adam& opt, int64_t batch) {
  const double smooth = 0.9;
  nn::BCELoss bce;
  Tensor p = d->forward(torch::randn({batch, 100})).to(kFloat).sigmoid().view({batch});

  Tensor filled = torch::full({batch}, smooth);
  Tensor like = torch::full_like(p, smooth);
  Tensor noisy = torch::empty({batch}).uniform_(0.8, 1.0);
  Tensor spaced = torch::linspace(0.8, 1.0, batch);
  Tensor typed = torch::full({batch}, smooth, TensorOptions().dtype<double>());
  Tensor inherited = torch::zeros_like(typed);

  Tensor loss = bce(p, filled);
  loss = loss + bce(p, like);
  loss = loss + bce(p, noisy);
  loss = loss + bce(p, spaced);
  loss = loss + bce(p, typed); // BUG: loss-dtype-mismatch
  loss = loss + bce->forward(p, inherited); // BUG: loss-dtype-mismatch

  opt.zero_grad();
  loss.backward();
  opt.step();
}
