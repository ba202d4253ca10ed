// Images on their way into a network, and its results on their way out.
#include <opencv2/imgproc.hpp>
#include <torch/torch.h>

torch::Tensor channels_first(const cv::Mat &frame) {
  cv::Mat image;
  cv::cvtColor(frame, image, cv::COLOR_BGR2RGB);
  image.convertTo(image, CV_32F, 1.0 / 255);
  return torch::from_blob(image.data, {1, image.channels(), image.rows, image.cols}).clone(); // BUG: blob-layout-mismatch
}

torch::Tensor permuted(const cv::Mat &frame) {
  cv::Mat image;
  cv::cvtColor(frame, image, cv::COLOR_BGR2RGB);
  image.convertTo(image, CV_32F, 1.0 / 255);
  return torch::from_blob(image.data, {1, image.rows, image.cols, image.channels()}).permute({0, 3, 1, 2}).clone();
}

torch::Tensor viewed_as_planes(const cv::Mat &frame) {
  auto pixels = torch::from_blob(frame.data, {frame.rows, frame.cols, 3}, torch::kByte).to(torch::kFloat) / 255;
  return pixels.view({3, frame.rows, frame.cols}); // BUG: blob-layout-mismatch
}

torch::Tensor resized_and_swapped(const cv::Mat &frame, int width, int height) {
  cv::Mat small;
  cv::resize(frame, small, cv::Size(width, height));
  return torch::from_blob(small.data, {width, height, 3}, torch::kByte).clone(); // BUG: blob-layout-mismatch
}

torch::Tensor resized(const cv::Mat &frame, int width, int height) {
  cv::Mat small;
  cv::resize(frame, small, cv::Size(width, height));
  return torch::from_blob(small.data, {height, width, 3}, torch::kByte).clone();
}

torch::Tensor face(const cv::Mat &frame, cv::Rect box) {
  cv::Mat part = frame(box);
  return torch::from_blob(part.data, {part.rows, part.cols, 3}, torch::kByte).clone(); // BUG: blob-layout-mismatch
}

torch::Tensor packed_face(const cv::Mat &frame, cv::Rect box) {
  cv::Mat part = frame(box).clone();
  return torch::from_blob(part.data, {part.rows, part.cols, 3}, torch::kByte).clone();
}

cv::Mat picture(const torch::Tensor &noise) {
  auto planes = noise.reshape({3, 48, 64}).mul(255).to(torch::kByte).contiguous();
  return cv::Mat(48, 64, CV_8UC3, planes.data_ptr()).clone(); // BUG: blob-layout-mismatch
}

cv::Mat interleaved_picture(const torch::Tensor &noise) {
  auto pixels = noise.reshape({3, 48, 64}).mul(255).to(torch::kByte).permute({1, 2, 0}).contiguous();
  return cv::Mat(48, 64, CV_8UC3, pixels.data_ptr()).clone();
}
