#include <torch/script.h>
#include <torch/torch.h>

#include <Eigen/Dense>
#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>

#include <iostream>
#include <vector>

torch::Tensor to_tensor(const cv::Mat &image, cv::Size size) {
  cv::Mat scaled;
  cv::resize(image, scaled, size);
  cv::cvtColor(scaled, scaled, cv::COLOR_BGR2RGB);
  scaled.convertTo(scaled, CV_32FC3, 1.0 / 255);
  return torch::from_blob(scaled.data, {1, size.height, size.width, 3})
      .permute({0, 3, 1, 2})
      .clone();
}

Eigen::Matrix3f fit(const torch::Tensor &from, const torch::Tensor &to) {
  using Points = Eigen::Matrix<float, Eigen::Dynamic, 3, Eigen::RowMajor>;
  const auto a = from.contiguous(), b = to.contiguous();
  const Eigen::Map<const Points> source(a.data_ptr<float>(), a.size(0), 3);
  const Eigen::Map<const Points> target(b.data_ptr<float>(), b.size(0), 3);
  const Eigen::JacobiSVD<Eigen::Matrix3f> parts(
      source.transpose() * target, Eigen::ComputeFullU | Eigen::ComputeFullV);
  return parts.matrixV() * parts.matrixU().transpose();
}

std::vector<Eigen::Matrix3f> track(const std::vector<cv::Mat> &frames) {
  const c10::InferenceMode inference;
  auto model = torch::jit::load("keypoints.pt");
  model.eval();
  std::vector<Eigen::Matrix3f> turns;
  torch::Tensor last;
  for (const cv::Mat &frame : frames) {
    auto points = model.forward({to_tensor(frame, {320, 240})}).toTensor()[0];
    if (last.defined())
      turns.push_back(fit(last, points));
    std::cout << points.sizes() << '\n';
    last = points;
  }
  return turns;
}
