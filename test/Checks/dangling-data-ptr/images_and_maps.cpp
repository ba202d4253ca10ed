// An image or a map that is made over a tensor keeps the pointer, and not the tensor.
#include <Eigen/Core>
#include <opencv2/imgproc.hpp>
#include <torch/torch.h>

float element(const torch::Tensor &t) {
  cv::Mat m(3, 3, CV_32FC1, (t * 2).data_ptr<float>()); // BUG: dangling-data-ptr
  return m.at<float>(0, 0);
}

float member(const torch::Tensor &t) {
  cv::Mat m(3, 3, CV_8UC1, (t * 2).data_ptr()); // BUG: dangling-data-ptr
  return m.data[0];
}

cv::Mat cloned_too_late(const torch::Tensor &t) {
  cv::Mat m(3, 3, CV_32FC1, t.cpu().data_ptr<float>()); // BUG: dangling-data-ptr
  return m.clone();
}

cv::Mat cloned_at_once(const torch::Tensor &t) { return cv::Mat(3, 3, CV_32FC1, t.cpu().data_ptr<float>()).clone(); }

cv::Mat returned(const torch::Tensor &t) {
  auto bytes = (t * 255).to(torch::kByte);
  return cv::Mat(8, 8, CV_8UC1, bytes.data_ptr()); // BUG: dangling-data-ptr
}

cv::Mat over_the_callers(const torch::Tensor &t) { return cv::Mat(8, 8, CV_32FC1, t.data_ptr()); }

cv::Mat converted(const torch::Tensor &t) {
  auto scaled = t * 255;
  cv::Mat m(8, 8, CV_32FC1, scaled.data_ptr());
  m.convertTo(m, CV_8U);
  return m;
}

int only_sizes(const torch::Tensor &t) {
  cv::Mat m(3, 3, CV_32FC1, (t * 2).data_ptr<float>());
  return m.rows * m.channels();
}

struct Preview {
  void show(const torch::Tensor &t) {
    auto scaled = t * 255;
    frame = cv::Mat(8, 8, CV_32FC1, scaled.data_ptr()); // BUG: dangling-data-ptr
  }
  cv::Mat frame;
};
float corner(const torch::Tensor &t) {
  Preview preview;
  preview.show(t);
  return preview.frame.at<float>(0, 0);
}

struct OwningPreview {
  void show(const torch::Tensor &t) {
    pixels = t * 255;
    frame = cv::Mat(8, 8, CV_32FC1, pixels.data_ptr());
  }
  torch::Tensor pixels;
  cv::Mat frame;
};
float kept_corner(const torch::Tensor &t) {
  OwningPreview preview;
  preview.show(t);
  return preview.frame.at<float>(0, 0);
}

float mapped(const torch::Tensor &t) {
  Eigen::Map<Eigen::VectorXf> v(t.contiguous().data_ptr<float>(), t.numel()); // BUG: dangling-data-ptr
  return v.sum();
}

Eigen::VectorXf copied(const torch::Tensor &t) {
  auto packed = t.contiguous();
  Eigen::Map<Eigen::VectorXf> v(packed.data_ptr<float>(), t.numel());
  return v;
}

cv::Mat floats_as_bytes() {
  auto pixels = torch::rand({8, 8, 3});
  return cv::Mat(8, 8, CV_8UC3, pixels.data_ptr()).clone(); // BUG: element-type-mismatch
}

cv::Mat packed_pixels() {
  auto pixels = torch::zeros({8, 8}, torch::kInt);
  return cv::Mat(8, 8, CV_8UC4, pixels.data_ptr()).clone();
}

float column_as_vector() {
  auto column = torch::rand({8, 4}).select(1, 0);
  return Eigen::Map<Eigen::VectorXf>(column.data_ptr<float>(), 8).sum(); // BUG: noncontiguous-data-ptr
}

float column_with_its_stride() {
  auto column = torch::rand({8, 4}).select(1, 0);
  return Eigen::Map<Eigen::VectorXf, 0, Eigen::InnerStride<4>>(column.data_ptr<float>(), 8).sum();
}

float device_memory() {
  auto scores = torch::rand({8}, torch::kCUDA);
  Eigen::Map<Eigen::VectorXf> v(scores.data_ptr<float>(), 8); // BUG: host-access-to-device
  return v(0);
}

void on_one_path(const torch::Tensor &t, cv::Mat &frame, bool masked) {
  cv::Mat mask;
  if (masked) {
    auto bytes = t.gt(0.5).to(torch::kByte).contiguous();
    mask = cv::Mat(3, 3, CV_8UC1, bytes.data_ptr()); // BUG: dangling-data-ptr
  }
  frame.setTo(0, mask);
}
