// Sizes and indices that are not what they first seem.
// REQUIRES: torch-2
#include <torch/torch.h>
using torch::Tensor;
namespace nn = torch::nn;
void use(Tensor);

void new_weights(Tensor x) {
  torch::NoGradGuard guard;
  nn::Embedding words(10, 4);
  use(words(torch::arange(15))); // BUG: index-out-of-range
  words->weight.set_data(torch::rand({15, 4}));
  use(words(torch::arange(15)));
  nn::Linear head(nn::LinearOptions(4, 8).bias(false));
  head->weight = torch::rand({16, 4}); // BUG: rebind-not-write
  use(head(x).select(-1, 15));
}

void wraps() {
  auto t = torch::zeros({256});
  uint8_t at = 255;
  at += 3;
  use(t[at]);
  int wide = 300;
  use(t[static_cast<uint8_t>(wide)]);
  use(t[wide]); // BUG: index-out-of-range
}

Tensor broadcasts() {
  return torch::rand({3, 4}).masked_fill(torch::rand({5, 1, 4}) > 0.5, -1e9).softmax(2);
}

void reordered() {
  std::vector<Tensor> parts{torch::zeros({4}), torch::zeros({9})};
  std::reverse(parts.begin(), parts.end());
  use(parts[0][8]);
}

extern int64_t remaining;
void consume_one();
void changed_elsewhere() {
  auto t = torch::zeros({remaining});
  consume_one();
  use(t[remaining]);
}

template <class... Details> void add_option(const char* name, Details&&... details);
void parse_options();
void set_by_a_parser() {
  int64_t classes = 1;
  add_option("classes", &classes);
  parse_options();
  use(torch::zeros({classes})[3]);
}

static void by_shape(Tensor boxes) {
  if (boxes.sizes() == torch::IntArrayRef{4, 6})
    use(boxes.select(1, 5));
}
void other_shape() { by_shape(torch::rand({4, 5})); }

void checked_shape(Tensor t) {
  TORCH_CHECK(t.sizes() == torch::IntArrayRef({3, 4}));
  use(t.select(1, 3));
  use(t.select(1, 4)); // BUG: index-out-of-range
}

void checked_rank(Tensor t, Tensor u) {
  TORCH_CHECK_EQ(t.dim(), 2);
  use(t.sum(2)); // BUG: index-out-of-range
  TORCH_CHECK(u.dim() <= 2);
  use(u.sum(1));
  use(u.sum(2)); // BUG: index-out-of-range
}
