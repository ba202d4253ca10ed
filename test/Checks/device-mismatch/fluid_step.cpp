// Steps of a grid fluid solver split between the host and two GPUs.
#include <torch/torch.h>
#include <vector>

struct Fields {
  torch::Tensor velocity, obstacle;
};

static Fields make_fields() {
  const auto gpu = torch::TensorOptions().device(torch::kCUDA);
  return {torch::zeros({128, 128}, gpu), torch::rand({128, 128}) > 0.9};
}

torch::Tensor blocked_velocity() {
  Fields f = make_fields();
  return torch::where(f.obstacle, torch::zeros_like(f.velocity), f.velocity); // BUG: device-mismatch
}

torch::Tensor blocked_velocity_moved() {
  Fields f = make_fields();
  f.obstacle = f.obstacle.cuda();
  return torch::where(f.obstacle, torch::zeros_like(f.velocity), f.velocity);
}

torch::Tensor time_average(int steps) {
  auto velocity = make_fields().velocity;
  auto total = torch::zeros({128, 128});
  for (int i = 0; i < steps; ++i) {
    velocity = velocity * 0.99 + torch::randn_like(velocity);
    total += velocity; // BUG: device-mismatch
  }
  return total / steps;
}

torch::Tensor last_frame() {
  auto host = torch::empty({128, 128});
  host.copy_(make_fields().velocity);
  return host + torch::ones({128, 128});
}

torch::Tensor exchange_halo(const torch::Tensor& grid) {
  auto left = grid.to(torch::Device(torch::kCUDA, 0));
  auto right = grid.to(torch::Device(torch::kCUDA, 1));
  return left.select(1, -1) - right.select(1, 0); // MISSED: device-mismatch
}

torch::Tensor exchange_halo_copied(const torch::Tensor& grid) {
  auto left = grid.to(torch::Device(torch::kCUDA, 0));
  auto right = grid.to(torch::Device(torch::kCUDA, 1));
  return left.select(1, -1) - right.select(1, 0).to(left);
}

torch::Tensor learned_pressure() {
  torch::nn::Conv2d solver(1, 1, 3);
  auto input = make_fields().velocity.view({1, 1, 128, 128});
  return solver->forward(input); // BUG: device-mismatch
}

torch::Tensor learned_pressure_anywhere(bool use_gpu) {
  const torch::Device device(use_gpu ? torch::kCUDA : torch::kCPU);
  torch::nn::Conv2d solver(1, 1, 3);
  solver->to(device);
  return solver->forward(torch::rand({1, 1, 128, 128}, device));
}
