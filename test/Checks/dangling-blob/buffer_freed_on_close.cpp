// An object is not read after it is closed.
#include <cstdlib>
#include <torch/torch.h>

class Page {
public:
  void open() {
    memory = static_cast<float *>(std::malloc(4096));
    values = torch::from_blob(memory, {1024});
  }
  void close() { std::free(memory); }
  float total() const { return values.sum().item<float>(); }

private:
  float *memory = nullptr;
  torch::Tensor values;
};

class Hasty {
public:
  void open() {
    auto *memory = static_cast<float *>(std::malloc(4096));
    values = torch::from_blob(memory, {1024}); // BUG: dangling-blob
    std::free(memory);
  }
  float total() const { return values.sum().item<float>(); }

private:
  torch::Tensor values;
};

void wait_until(const std::function<bool()> &done);

struct Writer {
  void stop() {
    wait_until([this] { return idle; });
  }
  torch::Tensor pending;
  bool idle = false;
};

void flush() {
  Writer writer;
  void *memory = std::malloc(4096);
  writer.pending = torch::from_blob(memory, {1024});
  std::cout << writer.pending;
  std::free(memory);
  writer.stop();
}
