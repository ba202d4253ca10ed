// Other ways to reach an image's pixels, and code that knows their order.
#include <cstring>
#include <opencv2/imgproc.hpp>
#include <torch/torch.h>

static torch::Tensor wrap(void *pixels, int height, int width) {
  return torch::from_blob(pixels, {3, height, width}, torch::kByte).clone(); // BUG: blob-layout-mismatch
}
torch::Tensor through_a_helper(cv::Mat *frame) { return wrap(frame->ptr<unsigned char>(), frame->rows, frame->cols); }

torch::Tensor each_frame(const std::vector<cv::Mat> &frames) {
  std::vector<torch::Tensor> all;
  for (const cv::Mat &frame : frames)
    all.push_back(torch::from_blob(frame.data, {frame.size().width, frame.size().height, 3}, torch::kByte).clone()); // BUG: blob-layout-mismatch
  return torch::stack(all);
}

torch::Tensor fixed_input(const cv::Mat &frame) {
  cv::Mat rgb;
  cv::cvtColor(frame, rgb, cv::COLOR_BGR2RGB);
  return torch::from_blob(rgb.data, {1, 3, 224, 224}, torch::kByte).clone(); // BUG: blob-layout-mismatch
}

torch::Tensor copied_in(unsigned char *bytes, int height, int width) {
  cv::Mat image(height, width, CV_8UC3, bytes);
  auto input = torch::empty({3, image.rows, image.cols}, torch::kByte);
  std::memcpy(input.data_ptr(), image.data, input.numel()); // BUG: blob-layout-mismatch
  return input;
}

cv::Mat copied_out(int height, int width) {
  auto planes = torch::randint(255, {3, height, width}, torch::kByte);
  cv::Mat image = cv::Mat::zeros(height, width, CV_8UC3);
  std::memcpy(image.data, planes.data_ptr(), planes.numel()); // BUG: blob-layout-mismatch
  return image;
}

cv::Mat mask_of(const torch::Tensor &mask) {
  return cv::Mat(cv::Size(mask.size(0), mask.size(1)), CV_8UC1, mask.data_ptr()).clone(); // BUG: blob-layout-mismatch
}

cv::Mat upright_mask(const torch::Tensor &mask) {
  return cv::Mat(cv::Size(mask.size(1), mask.size(0)), CV_8UC1, mask.data_ptr()).clone();
}

cv::Mat transposed_view(const torch::Tensor &mask) {
  auto turned = mask.t();
  return cv::Mat(turned.size(1), turned.size(0), CV_8UC1, turned.data_ptr()).clone();
}

torch::Tensor grey(const cv::Mat &frame) {
  cv::Mat plane;
  cv::cvtColor(frame, plane, cv::COLOR_BGR2GRAY);
  return torch::from_blob(plane.data, {plane.channels(), plane.rows, plane.cols}, torch::kByte).clone();
}

torch::Tensor any_channels(const cv::Mat &plane) {
  return torch::from_blob(plane.data, {plane.channels(), plane.rows, plane.cols}, torch::kByte).clone();
}

torch::Tensor network_blob(const cv::Mat &blob) { return torch::from_blob(blob.data, {1, 3, 224, 224}).clone(); }

torch::Tensor square(const cv::Mat &frame, int side) {
  cv::Mat small;
  cv::resize(frame, small, cv::Size(side, side));
  return torch::from_blob(small.data, {small.cols, small.rows, 3}, torch::kByte).clone();
}

torch::Tensor planes_by_hand(const cv::Mat &frame) {
  cv::Mat planes(32, 48, CV_8UC3);
  for (int i = 0; i < 32 * 48; ++i)
    for (int c = 0; c < 3; ++c)
      planes.data[c * 32 * 48 + i] = frame.data[3 * i + c];
  return torch::from_blob(planes.data, {3, 32, 48}, torch::kByte).clone();
}

torch::Tensor plane_by_plane(const cv::Mat &plane) {
  auto input = torch::zeros({3, plane.rows, plane.cols}, torch::kByte);
  std::memcpy(input.data_ptr(), plane.data, plane.total());
  return input;
}

torch::Tensor centre(const cv::Mat &frame) {
  cv::Mat part(frame, cv::Rect(16, 16, 224, 224));
  cv::cvtColor(part, part, cv::COLOR_BGR2GRAY);
  return torch::from_blob(part.data, {224, 224}, torch::kByte).clone();
}

torch::Tensor left_half(const cv::Mat &stereo) {
  cv::Mat left = stereo.colRange(0, stereo.cols / 2);
  return torch::from_blob(left.data, {left.rows, left.cols}, torch::kByte).clone(); // BUG: blob-layout-mismatch
}

torch::Tensor band(const cv::Mat &frame, int top) {
  cv::Mat rows = frame(cv::Rect(0, top, frame.cols, 16));
  return torch::from_blob(rows.data, {rows.rows, rows.cols, 3}, torch::kByte).clone();
}

torch::Tensor packed_if_need_be(const cv::Mat &frame, cv::Rect box) {
  cv::Mat part = frame(box);
  if (!part.isContinuous())
    part = part.clone();
  return torch::from_blob(part.data, {part.rows, part.cols, 3}, torch::kByte).clone();
}

torch::Tensor with_strides(const cv::Mat &frame, cv::Rect box) {
  cv::Mat part = frame(box);
  const int64_t step = part.step1();
  return torch::from_blob(part.data, {part.rows, part.cols, 3}, {step, 3, 1}, torch::kByte).clone();
}

torch::Tensor row_by_row(const cv::Mat &frame, cv::Rect box) {
  cv::Mat part = frame(box);
  auto out = torch::empty({part.rows, part.cols, 3}, torch::kByte);
  const unsigned char *row = part.data;
  for (int y = 0; y < part.rows; ++y, row += part.step)
    std::memcpy(out.data_ptr<unsigned char>() + y * part.cols * 3, row, part.cols * 3);
  return out;
}

// The image's channels are unknown, but it fills all three planes.
torch::Tensor copied_whole(const cv::Mat &frame) {
  auto input = torch::empty({1, 3, frame.rows, frame.cols}, torch::kByte);
  std::memcpy(input.data_ptr(), frame.data, input.nbytes()); // BUG: blob-layout-mismatch
  return input;
}

cv::Mat channels_last(int height, int width) {
  auto t = torch::empty({1, 3, height, width}, torch::dtype(torch::kByte).memory_format(at::MemoryFormat::ChannelsLast));
  return cv::Mat(height, width, CV_8UC3, t.random_(0, 255).data_ptr()).clone();
}

// The memory keeps the image's order, so the flat read is no second fault.
cv::Mat there_and_back() {
  cv::Mat image(48, 64, CV_8UC3);
  auto planes = torch::from_blob(image.data, {3, image.rows, image.cols}, torch::kByte); // BUG: blob-layout-mismatch
  auto pixels = planes.clone().permute({1, 2, 0}).mul(2);
  return cv::Mat(image.rows, image.cols, CV_8UC3, pixels.data_ptr()).clone();
}
