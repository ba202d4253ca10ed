// Eigen is column-major unless it is told otherwise, and a tensor is row-major.
#include <Eigen/Core>
#include <cstring>
#include <torch/torch.h>

using RowMatrix = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

torch::Tensor from_matrix(Eigen::MatrixXf &m) {
  return torch::from_blob(m.data(), {m.rows(), m.cols()}).clone(); // BUG: blob-layout-mismatch
}

torch::Tensor from_row_major(RowMatrix &m) { return torch::from_blob(m.data(), {m.rows(), m.cols()}).clone(); }

torch::Tensor turned_back(Eigen::MatrixXf &m) { return torch::from_blob(m.data(), {m.cols(), m.rows()}).t().clone(); }

torch::Tensor with_strides(Eigen::MatrixXf &m) {
  return torch::from_blob(m.data(), {m.rows(), m.cols()}, {1, m.rows()}).clone();
}

torch::Tensor points(int count) {
  Eigen::MatrixXd cloud = Eigen::MatrixXd::Random(count, 3);
  cloud(0, 0) = 1;
  return torch::from_blob(cloud.data(), {1, count, 3}, torch::kDouble).clone(); // BUG: blob-layout-mismatch
}

torch::Tensor projection(Eigen::Matrix<float, 3, 4> &camera) {
  auto t = torch::empty({3, 4});
  std::memcpy(t.data_ptr(), camera.data(), sizeof(float) * 12); // BUG: blob-layout-mismatch
  return t;
}

torch::Tensor column(Eigen::VectorXf &v) { return torch::from_blob(v.data(), {v.rows(), v.cols()}).clone(); }

// A renderer may want the transpose.
torch::Tensor view_matrix(Eigen::Matrix4f &pose) { return torch::from_blob(pose.data(), {4, 4}).clone(); }

torch::Tensor resized(int rows, int columns) {
  Eigen::MatrixXf m(rows, columns);
  m.resize(columns, rows);
  return torch::from_blob(m.data(), {rows, columns}).clone();
}

Eigen::MatrixXf to_matrix(const torch::Tensor &t) {
  return Eigen::Map<Eigen::MatrixXf>(t.data_ptr<float>(), t.size(0), t.size(1)); // BUG: blob-layout-mismatch
}

Eigen::MatrixXf to_row_major(const torch::Tensor &t) {
  return Eigen::Map<RowMatrix>(t.data_ptr<float>(), t.size(0), t.size(1));
}

Eigen::MatrixXf to_transpose(const torch::Tensor &t) {
  return Eigen::Map<Eigen::MatrixXf>(t.data_ptr<float>(), t.size(1), t.size(0));
}

Eigen::MatrixXf square_pose() {
  auto pose = torch::rand({4, 4});
  return Eigen::Map<Eigen::MatrixXf>(pose.data_ptr<float>(), pose.size(0), pose.size(1)); // BUG: blob-layout-mismatch
}

Eigen::MatrixXf square_pose_turned_first() {
  auto pose = torch::rand({4, 4}).t().contiguous();
  return Eigen::Map<Eigen::MatrixXf>(pose.data_ptr<float>(), pose.size(0), pose.size(1));
}

float strided_map(const torch::Tensor &t) {
  using Steps = Eigen::Stride<Eigen::Dynamic, Eigen::Dynamic>;
  Eigen::Map<Eigen::MatrixXf, 0, Steps> m(t.data_ptr<float>(), t.size(0), t.size(1), Steps(1, t.size(1)));
  return m(0, 1);
}

// A transpose has the same norm, and its inverse is the inverse's transpose.
float norm_of(int rows, int columns) {
  auto x = torch::rand({rows, columns});
  return Eigen::Map<Eigen::MatrixXf>(x.data_ptr<float>(), x.size(0), x.size(1)).norm();
}

torch::Tensor there_and_back(torch::Tensor x) {
  Eigen::MatrixXf doubled = 2 * Eigen::Map<Eigen::MatrixXf>(x.data_ptr<float>(), x.size(0), x.size(1));
  return torch::from_blob(doubled.data(), {doubled.rows(), doubled.cols()}).clone();
}

torch::Tensor column_major(const Eigen::MatrixXf &m) {
  auto t = torch::empty_strided({m.rows(), m.cols()}, {1, m.rows()});
  Eigen::Map<Eigen::MatrixXf>(t.data_ptr<float>(), t.size(0), t.size(1)) = m;
  return t;
}

// Both maps misplace each element in the same way.
void element_by_element(torch::Tensor x, torch::Tensor y) {
  Eigen::Map<Eigen::ArrayXXf> in(x.data_ptr<float>(), x.size(0), x.size(1));
  Eigen::Map<Eigen::ArrayXXf> out(y.data_ptr<float>(), y.size(0), y.size(1));
  out = in.max(0.f) * 2;
}

void row_by_row(torch::Tensor x, torch::Tensor y) {
  Eigen::Map<Eigen::ArrayXXf> in(x.data_ptr<float>(), x.size(0), x.size(1));  // BUG: blob-layout-mismatch
  Eigen::Map<Eigen::ArrayXXf> out(y.data_ptr<float>(), y.size(0), y.size(1)); // BUG: blob-layout-mismatch
  out = in.rowwise().reverse();
}

Eigen::MatrixXf copiedByCount() {
  auto points = torch::rand({5, 3});
  Eigen::MatrixXf matrix(5, 3);
  std::copy_n(points.data_ptr<float>(), 15, matrix.data()); // BUG: blob-layout-mismatch
  return matrix;
}
