// Augmentations and batching for speech spectrograms.
#include <torch/torch.h>
#include <torch/script.h>
#include <memory>
#include <vector>

using torch::indexing::Slice;

struct Masking : torch::data::transforms::TensorTransform<> {
  torch::Tensor operator()(torch::Tensor input) override {
    input = input.clone();
    input.index({Slice(10, 20)}).fill_(0);
    input.narrow(1, 0, 4).zero_();
    if (reverse) input.flip({1}); // BUG: discarded-result
    return input;
  }
  bool reverse = false;
};

class RunningMean {
 public:
  void update(const torch::Tensor& frame) {
    mean_.lerp(frame, 0.01); // BUG: discarded-result
    ++count_;
  }
  void reset() { mean_.resize_({80}).zero_(); }
  torch::Tensor flush() {
    auto out = mean_.clone();
    reset();
    return out;
  }

 private:
  torch::Tensor mean_ = torch::zeros({80});
  int64_t count_ = 0;
};

static torch::Tensor normalise(torch::Tensor x) { return x.sub_(x.mean()).div_(x.std()); }

torch::Tensor collate(std::vector<torch::Tensor>& clips, RunningMean& stats) {
  stats.flush();
  auto batch = clips.at(0).unsqueeze(0);
  for (size_t i = 1; i < clips.size(); ++i) {
    normalise(clips[i]);
    torch::cat({batch, clips[i].unsqueeze(0)}, 0); // BUG: discarded-result
  }
  return batch;
}

template <typename Batch>
void to_accelerator(Batch& batch) {
  batch.data = batch.data.cuda();
  batch.target.cuda(); // BUG: discarded-result
}

void warm_up(std::shared_ptr<torch::jit::Module> model, torch::data::Example<> batch) {
  torch::NoGradGuard no_grad;
  to_accelerator(batch);
  model->to(torch::kCUDA);
  for (int i = 0; i < 3; ++i) model->forward({batch.data});
}

void time_major(c10::IValue& value) {
  auto clip = value.toTensor();
  clip.squeeze_(0);
  clip.permute({1, 0}).contiguous(); // BUG: discarded-result
  value = clip;
}
