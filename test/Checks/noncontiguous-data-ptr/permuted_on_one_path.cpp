// Only some paths reorder the tensor, and element-wise results keep that order.
#include <torch/torch.h>

void write_png(const uint8_t *, int, int);

void save(torch::Tensor image) {
  image = image.cpu().contiguous();
  if (image.size(0) <= 4)
    image = image.permute({1, 2, 0});
  auto bytes = (image * 255).to(torch::kUInt8);
  write_png(bytes.data_ptr<uint8_t>(), image.size(1), image.size(0)); // BUG: noncontiguous-data-ptr
}

void save_packed(torch::Tensor image) {
  image = image.cpu().contiguous();
  if (image.size(0) <= 4)
    image = image.permute({1, 2, 0});
  auto bytes = (image * 255).to(torch::kUInt8).contiguous();
  write_png(bytes.data_ptr<uint8_t>(), image.size(1), image.size(0));
}

void save_tested(bool turn) {
  auto image = torch::rand({32, 48});
  if (turn)
    image = image.t();
  if (!image.is_contiguous())
    image = image.contiguous();
  auto bytes = (image * 255).to(torch::kUInt8);
  write_png(bytes.data_ptr<uint8_t>(), image.size(1), image.size(0));
}
