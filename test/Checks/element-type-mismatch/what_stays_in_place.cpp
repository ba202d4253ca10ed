#include <torch/torch.h>

float inserted_in_vain() {
  std::map<std::string, torch::Tensor> table;
  table["a"] = torch::zeros({2});
  table.insert({"a", torch::arange(3)});
  return *table["a"].data_ptr<float>();
}

float inserted() {
  std::map<std::string, torch::Tensor> table;
  table.insert({"a", torch::arange(3)});
  return *table["a"].data_ptr<float>(); // BUG: element-type-mismatch
}

struct Source {
  virtual torch::Tensor next() const { return torch::zeros({2}); }
};
struct Labels : Source {
  torch::Tensor next() const override { return torch::arange(2); }
};

float of_a_sliced_copy() {
  const Labels labels;
  const Source base = labels;
  const auto t = base.next();
  return *t.data_ptr<float>();
}

float assigned() {
  std::map<std::string, torch::Tensor> table;
  table["a"] = torch::zeros({2});
  table.insert_or_assign("a", torch::arange(3));
  return *table["a"].data_ptr<float>(); // BUG: element-type-mismatch
}
