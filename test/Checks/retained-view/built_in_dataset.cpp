// A built-in dataset holds all its images in one tensor, and a stacked batch is new whatever made its examples.
#include <torch/torch.h>
#include <vector>

namespace data = torch::data;

torch::Tensor preview(const std::string &root) {
  const data::datasets::MNIST digits(root);
  return digits.images().slice(0, 0, 100); // BUG: retained-view
}

torch::Tensor first_digit(const std::string &root) {
  return data::datasets::MNIST(root).images()[0]; // BUG: retained-view
}

torch::Tensor of_the_callers(const data::datasets::MNIST &digits) { return digits.images()[7]; }

struct Gallery {
  explicit Gallery(const std::string &root) : digits(root), cover(digits.images()[0]) {}
  data::datasets::MNIST digits;
  torch::Tensor cover;
};

struct Enlarge : data::transforms::TensorTransform<> {
  torch::Tensor operator()(torch::Tensor image) override { return image.repeat({1, 4, 4}); }
};

struct Unseen : data::transforms::TensorTransform<> {
  torch::Tensor operator()(torch::Tensor image) override;
};

void samples(const std::string &root, std::vector<torch::Tensor> &out) {
  auto loader = data::make_data_loader(data::datasets::MNIST(root)
                                           .map(Enlarge())
                                           .map(Unseen())
                                           .map(data::transforms::Normalize<>(0, 1))
                                           .map(data::transforms::Stack<>()),
                                       256);
  for (auto &batch : *loader)
    out.push_back(batch.data[batch.target.argmax().item<int64_t>()]); // BUG: retained-view
}
