// Reads recommendations, ratings and quantised vectors out of tensors.
#include <torch/torch.h>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

class Catalogue {
 public:
  void load(int64_t items) {
    vectors_ = torch::randn({items, 32});
    packed_ = (vectors_ * 40).clamp(-127, 127).to(torch::kInt8);
  }

  int first_code(int64_t items) {
    load(items);
    return packed_.data_ptr<uint8_t>()[0]; // BUG: element-type-mismatch
  }

  int first_byte(int64_t items) {
    load(items);
    return static_cast<const uint8_t*>(packed_.data_ptr())[0] + packed_.data_ptr<int8_t>()[1];
  }

  float leading_component(int64_t items) {
    load(items);
    auto row = vectors_[0];
    return row.accessor<float, 2>()[0][0] + vectors_.accessor<float, 2>()[0][1]; // BUG: element-type-mismatch
  }

 private:
  torch::Tensor vectors_, packed_;
};

std::vector<int64_t> purchased(const std::vector<float>& history) {
  auto where = torch::tensor(history).nonzero();
  auto read = where.accessor<int64_t, 1>(); // BUG: element-type-mismatch
  std::vector<int64_t> out;
  for (int64_t i = 0; i < read.size(0); ++i) out.push_back(read[i]);
  return out;
}

int64_t first_purchase(const std::vector<float>& history) {
  auto where = torch::tensor(history).nonzero().flatten();
  return where.accessor<int64_t, 1>()[0];
}

int64_t page_of_first(const std::vector<int64_t>& ranks) {
  auto pages = torch::tensor(ranks) / 20;
  return *pages.const_data_ptr<int64_t>(); // BUG: element-type-mismatch
}

int64_t slot_of_first(const std::vector<int>& ranks) {
  auto slots = torch::tensor(ranks).remainder(20);
  return *slots.const_data_ptr<int64_t>();
}

double first_rating(const std::vector<double>& stars) {
  auto ratings = at::tensor(stars);
  return ratings.accessor<double, 1>()[0];
}

double first_price(const torch::Tensor& prices) {
  TORCH_CHECK(prices.scalar_type() == torch::kDouble, "prices are kept in double precision");
  auto taxed = (prices * 1.2f).contiguous();
  return taxed.data_ptr<float>()[0]; // BUG: element-type-mismatch
}

// REQUIRES: torch-2
