// Each function gives an element that its author expects to be 7.
#include <Eigen/Core>
#include <cstdio>
#include <opencv2/core.hpp>
#include <torch/torch.h>

static cv::Mat picture() {
  cv::Mat image(6, 8, CV_8UC3, cv::Scalar::all(0));
  image.at<cv::Vec3b>(2, 3)[0] = 7;
  return image;
}

static int planar(bool mended) {
  const cv::Mat image = picture();
  const auto planes =
      mended ? torch::from_blob(image.data, {6, 8, 3}, torch::kByte).permute({2, 0, 1})
             : torch::from_blob(image.data, {3, 6, 8}, torch::kByte);
  return planes[0][2][3].item<int>();
}

static int swapped(bool mended) {
  const cv::Mat image = picture();
  const auto pixels = mended ? torch::from_blob(image.data, {6, 8, 3}, torch::kByte)
                             : torch::from_blob(image.data, {8, 6, 3}, torch::kByte);
  return pixels[2][3][0].item<int>();
}

static int cropped(bool mended) {
  const cv::Mat part = picture()(cv::Rect(2, 1, 5, 5)), packed = part.clone();
  const auto pixels = mended ? torch::from_blob(packed.data, {5, 5, 3}, torch::kByte)
                             : torch::from_blob(part.data, {5, 5, 3}, torch::kByte);
  return pixels[1][1][0].item<int>();
}

static int by_columns(bool mended) {
  Eigen::MatrixXf m = Eigen::MatrixXf::Zero(2, 3);
  m(0, 1) = 7;
  const auto t = mended ? torch::from_blob(m.data(), {3, 2}).t() : torch::from_blob(m.data(), {2, 3});
  return t[0][1].item<int>();
}

int main(int argc, char **) {
  const bool mended = argc > 1;
  std::printf("%d %d %d %d\n", planar(mended), swapped(mended), cropped(mended), by_columns(mended));
}
