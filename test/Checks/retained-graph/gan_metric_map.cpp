// A GAN logs several named series while the two players alternate.
#include <torch/torch.h>
#include <map>
#include <string>
#include <vector>

namespace nn = torch::nn;
using Series = std::map<std::string, std::vector<torch::Tensor>>;

void train_gan(const std::vector<torch::Tensor>& real_batches, Series& series) {
  nn::Sequential gen(nn::Linear(16, 128), nn::ReLU(), nn::Linear(128, 64), nn::Tanh());
  nn::Sequential dis(nn::Linear(64, 128), nn::LeakyReLU(), nn::Linear(128, 1), nn::Sigmoid());
  torch::optim::Adam gen_opt(gen->parameters(), 2e-4), dis_opt(dis->parameters(), 2e-4);

  for (const torch::Tensor& real : real_batches) {
    const int64_t n = real.size(0);
    torch::Tensor noise = torch::randn({n, 16});
    torch::Tensor fake = gen->forward(noise);

    dis_opt.zero_grad();
    auto on_real = dis->forward(real);
    auto on_fake = dis->forward(fake.detach());
    auto d_loss = torch::binary_cross_entropy(on_real, torch::ones_like(on_real)) +
                  torch::binary_cross_entropy(on_fake, torch::zeros_like(on_fake));
    d_loss.backward();
    dis_opt.step();

    gen_opt.zero_grad();
    auto g_loss = -dis->forward(fake).log().mean();
    g_loss.backward();
    gen_opt.step();

    series["d_loss"].push_back(d_loss.detach());
    series["g_loss"].push_back(g_loss.cpu()); // BUG: retained-graph
    series["fooled"].push_back((on_fake > 0.5).to(torch::kFloat).mean());
    series["noise"].push_back(noise);
    series["samples"].emplace_back(fake.clone()); // BUG: retained-graph
  }
}
