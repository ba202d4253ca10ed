#include <torch/torch.h>
#include <torch/library.h>

void scale_rows(float *data, int64_t rows, int64_t columns, int64_t row_stride);

void trusts(torch::Tensor x) {
  scale_rows(x.data_ptr<float>(), x.size(0), x.size(1), x.size(1)); // BUG: unchecked-layout
}

void checks(torch::Tensor x) {
  TORCH_CHECK(x.is_contiguous());
  scale_rows(x.data_ptr<float>(), x.size(0), x.size(1), x.size(1));
}

void uses_the_stride(torch::Tensor x) { scale_rows(x.data_ptr<float>(), x.size(0), x.size(1), x.stride(0)); }

torch::Tensor copies(torch::Tensor x) {
  x = x.contiguous();
  scale_rows(x.data_ptr<float>(), x.size(0), x.size(1), x.size(1));
  return x;
}

double reads_one_number(torch::Tensor factor) { return factor.data_ptr<float>()[0]; }

torch::Tensor output_like_the_argument(const torch::Tensor &x) {
  const torch::Tensor input = x.contiguous();
  torch::Tensor output = torch::empty_like(x);
  std::copy_n(input.data_ptr<float>(), input.numel(), output.data_ptr<float>()); // BUG: unchecked-layout
  return output;
}

torch::Tensor output_like_the_copy(const torch::Tensor &x) {
  const torch::Tensor input = x.contiguous();
  torch::Tensor output = torch::empty_like(input);
  std::copy_n(input.data_ptr<float>(), input.numel(), output.data_ptr<float>());
  return output;
}

torch::Tensor output_in_a_chosen_format(const torch::Tensor &x) {
  const torch::Tensor input = x.contiguous();
  torch::Tensor output = torch::empty_like(x, torch::MemoryFormat::Contiguous);
  std::copy_n(input.data_ptr<float>(), input.numel(), output.data_ptr<float>());
  return output;
}

double last_of_a_pose(torch::Tensor pose) {
  float values[12];
  std::memcpy(values, pose.data_ptr(), sizeof values); // BUG: unchecked-layout
  return values[11];
}

// Its callers are in C++, and may all pass contiguous tensors.
void not_bound(torch::Tensor x) { scale_rows(x.data_ptr<float>(), x.size(0), x.size(1), x.size(1)); }

TORCH_LIBRARY(rows, m) {
  m.def("trusts", trusts).def("checks", checks).def("uses_the_stride", uses_the_stride).def("copies", copies);
  m.def("reads_one_number", reads_one_number).def("last_of_a_pose", last_of_a_pose);
  m.def("output_in_a_chosen_format", output_in_a_chosen_format);
  m.def("output_like_the_argument", output_like_the_argument).def("output_like_the_copy", output_like_the_copy);
}

void gets_new_memory(torch::Tensor out, int64_t n) {
  out.set_(torch::empty({n}));
  scale_rows(out.data_ptr<float>(), out.numel(), 1, 1);
}
TORCH_LIBRARY_FRAGMENT(rows, m) { m.def("gets_new_memory", gets_new_memory); }
