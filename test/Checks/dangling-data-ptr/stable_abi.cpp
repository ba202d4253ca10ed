#include <torch/csrc/stable/library.h>
#include <torch/csrc/stable/ops.h>
#include <torch/csrc/stable/tensor.h>
#include <vector>

using torch::headeronly::ScalarType;
using torch::stable::Tensor;

void consume(const float *data, int64_t count);

void pointer_into_a_temporary(const Tensor &x) {
  const float *data = torch::stable::clone(x).const_data_ptr<float>(); // BUG: dangling-data-ptr
  consume(data, 1);
}

void result_dropped(const Tensor &x) {
  torch::stable::transpose(x, 0, 1); // BUG: discarded-result
}

Tensor wraps_a_local() {
  std::vector<float> values(6);
  const torch::stable::Device cpu(torch::headeronly::DeviceType::CPU);
  return torch::stable::from_blob(values.data(), {6}, {1}, cpu, ScalarType::Float); // BUG: dangling-blob
  // FIXED: return torch::stable::clone(torch::stable::from_blob(values.data(), {6}, {1}, cpu, ScalarType::Float));
}

void wraps_another_type(std::vector<double> &values) {
  const torch::stable::Device cpu(torch::headeronly::DeviceType::CPU);
  Tensor all = torch::stable::from_blob(values.data(), {6}, {1}, cpu, ScalarType::Float); // BUG: blob-type-mismatch
  torch::stable::zero_(all);
}

void reads_another_type() {
  const Tensor counts = torch::stable::full({4}, 0, ScalarType::Long);
  consume(counts.const_data_ptr<float>(), 4); // BUG: element-type-mismatch
}

void reads_a_transpose() {
  const Tensor columns = torch::stable::transpose(torch::stable::full({2, 3}, 1), 0, 1);
  consume(columns.const_data_ptr<float>(), 6); // BUG: noncontiguous-data-ptr
}

Tensor multiplies() {
  return torch::stable::matmul(torch::stable::full({2, 3}, 1), torch::stable::full({2, 3}, 1)); // BUG: shape-mismatch
}

Tensor mixes_types() {
  const Tensor weights = torch::stable::full({2, 2}, 1), precise = torch::stable::full({2, 2}, 1, ScalarType::Double);
  return torch::stable::matmul(precise, weights); // BUG: input-dtype-mismatch
  // FIXED: return torch::stable::matmul({{.*}}torch::stable::to({{.*}}, torch::headeronly::ScalarType::{{.*}});
}

Tensor assigns_to_a_row(const Tensor &values) {
  Tensor all = torch::stable::full({4, 3}, 0), row = torch::stable::select(all, 0, 1);
  row = values; // BUG: rebind-not-write
  // FIXED: torch::stable::copy_(row, values);
  return all;
}

std::vector<Tensor> keeps_first_rows() {
  std::vector<Tensor> kept;
  for (int i = 0; i < 1000; ++i)
    kept.push_back(torch::stable::select(torch::stable::full({4096, 4096}, i), 0, 0)); // BUG: retained-view
  return kept;
}

void trusts(const Tensor &x) {
  consume(x.const_data_ptr<float>(), x.numel()); // BUG: unchecked-layout
}

void packs(const Tensor &x) {
  const Tensor packed = torch::stable::contiguous(x);
  consume(packed.const_data_ptr<float>(), packed.numel());
}

STABLE_TORCH_LIBRARY_IMPL(samples, CPU, m) {
  m.impl("trusts", TORCH_BOX(&trusts));
  m.impl("packs", TORCH_BOX(&packs));
}

// REQUIRES: stable-abi
