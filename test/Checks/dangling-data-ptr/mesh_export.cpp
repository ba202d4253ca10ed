// Hands reconstructed meshes to a renderer that takes raw pointers.
#include <torch/torch.h>
#include <cstdio>
#include <vector>

void upload(const float* data, int64_t count);

struct DrawCall {
  const float* vertices = nullptr;
  int64_t count = 0;
};

static torch::Tensor centred(const torch::Tensor& vertices) { return vertices - vertices.mean(0); }

class Mesh {
 public:
  explicit Mesh(int64_t n) : vertices_(torch::rand({n, 3})), faces_(torch::zeros({n, 3}, torch::kLong)) {}
  const torch::Tensor& vertices() const { return vertices_; }
  torch::Tensor faces() const { return faces_; }

  DrawCall centred_call() const {
    DrawCall call;
    call.vertices = centred(vertices_).data_ptr<float>(); // BUG: dangling-data-ptr
    call.count = vertices_.numel();
    return call;
  }

  DrawCall plain_call() const {
    DrawCall call;
    call.vertices = vertices().data_ptr<float>();
    call.count = vertices_.numel();
    return call;
  }

  void draw_now() const { upload(centred(vertices_).data_ptr<float>(), vertices_.numel()); }

  void write_faces(std::FILE* out) const {
    const int* ids = faces_.to(torch::kInt).data_ptr<int>(); // BUG: dangling-data-ptr
    std::fwrite(ids, sizeof(int), faces_.numel(), out);
  }

  void write_faces_wide(std::FILE* out) const {
    const int64_t* ids = faces().view({-1}).data_ptr<int64_t>();
    std::fwrite(ids, sizeof(int64_t), faces_.numel(), out);
  }

  int64_t corner_count() const {
    auto shape = vertices_.index({faces_}).sizes(); // BUG: dangling-data-ptr
    return shape[0] * shape[1];
  }

  int64_t corner_count_copied() const {
    auto shape = vertices_.index({faces_}).sizes().vec();
    return shape[0] * shape[1];
  }

  void draw_levels() const {
    std::vector<const float*> levels;
    for (int level = 1; level <= 3; ++level) {
      auto scaled = vertices_ / level;
      levels.push_back(scaled.data_ptr<float>()); // BUG: dangling-data-ptr
    }
    for (const float* p : levels) upload(p, vertices_.numel());
  }

  void draw_levels_kept() const {
    std::vector<const float*> levels;
    std::vector<torch::Tensor> alive;
    for (int level = 1; level <= 3; ++level) {
      auto scaled = vertices_ / level;
      levels.push_back(scaled.data_ptr<float>());
      alive.push_back(scaled);
    }
    for (const float* p : levels) upload(p, vertices_.numel());
  }

 private:
  torch::Tensor vertices_, faces_;
};
