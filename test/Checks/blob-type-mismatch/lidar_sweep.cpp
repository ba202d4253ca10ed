// Turns the channels of a lidar sweep into network inputs.
#include <torch/torch.h>
#include <array>
#include <cstdint>
#include <vector>

struct Point {
  float x, y, z;
};

struct Sweep {
  std::vector<Point> points;
  std::vector<double> stamps;
  std::vector<int16_t> rings;
  std::vector<float> intensity;
  std::vector<std::vector<float>> range_image;
  std::array<std::array<float, 4>, 4> pose;
};

template <typename T>
torch::Tensor column(std::vector<T>& values) {
  return torch::from_blob(values.data(), {static_cast<int64_t>(values.size()), 1}).clone(); // BUG: blob-type-mismatch
}

template <typename T>
torch::Tensor typed_column(std::vector<T>& values) {
  const auto options = torch::dtype(c10::CppTypeToScalarType<T>::value);
  return torch::from_blob(values.data(), {static_cast<int64_t>(values.size()), 1}, options).clone();
}

class SweepEncoder {
 public:
  torch::Tensor coordinates(Sweep& s) const {
    return torch::from_blob(s.points.data(), {count(s), 3}, real_).clone();
  }

  torch::Tensor times(Sweep& s) const { return column(s.stamps); }

  torch::Tensor features(Sweep& s) const {
    return torch::cat({typed_column(s.intensity), typed_column(s.stamps).to(torch::kFloat)}, 1);
  }

  torch::Tensor ring_ids(Sweep& s) const {
    return torch::from_blob(s.rings.data(), {count(s)}, integer_).to(torch::kLong); // BUG: blob-type-mismatch
  }

  torch::Tensor ring_ids_short(Sweep& s) const {
    return torch::from_blob(s.rings.data(), {count(s)}, integer_.dtype(torch::kInt16)).to(torch::kLong);
  }

  torch::Tensor ranges(Sweep& s) const {
    return torch::from_blob(s.range_image.data(), {64, 1024}, torch::kFloat).clone(); // BUG: blob-type-mismatch
  }

  torch::Tensor ranges_by_row(Sweep& s) const {
    std::vector<torch::Tensor> rows;
    for (auto& row : s.range_image) rows.push_back(torch::from_blob(row.data(), {1024}));
    return torch::stack(rows);
  }

  torch::Tensor pose(Sweep& s) const { return torch::from_blob(s.pose.data(), {4, 4}).clone(); }

  torch::Tensor start_time(Sweep& s) const {
    void* first = &s.stamps.front();
    return torch::from_blob(first, {1}, torch::device(torch::kCPU)).clone(); // BUG: blob-type-mismatch
  }

 private:
  static int64_t count(const Sweep& s) { return static_cast<int64_t>(s.points.size()); }
  const torch::TensorOptions real_ = torch::dtype(torch::kFloat32);
  const torch::TensorOptions integer_ = torch::dtype(torch::kInt32);
};
