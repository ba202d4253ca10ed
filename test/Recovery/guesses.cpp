// The driver declares what absent headers would have, so that the calls to LibTorch around their names resolve.
// RUN: %marks %s %tidy %s -- | FileCheck %s
// CHECK: 1 file analysed, 0 partly
// CHECK: read (100.0%)
#include "generated/config.h"
#include <robot/robot.h>
#include <torch/torch.h>
using torch::Tensor;
using namespace torch::indexing;
using namespace robot;

ROBOT_BEGIN_NAMESPACE

class ROBOT_API Planner : public robot::Node<Planner, 3> {
public:
  ROBOT_DECLARE_NODE(Planner)
  void plan(const Scan::ConstPtr &scan) override {
    auto points = torch::from_blob(scan->ranges.data(), {scan->count, 3});
    points.to(torch::kDouble); // BUG: discarded-result
    error->raise("no plan");
    this->publish(points.data_ptr<float>(), LENGTH_OF(points));
  }

private:
  std::mutex lock;
  Tensor last ROBOT_GUARDED_BY(lock);
};

ROBOT_API Tensor view(const settings::Config &c) {
  std::vector<float> v(4);
  return torch::from_blob(v.data(), {c.rows}); // BUG: dangling-blob
}

// Each of these calls is ambiguous, or needs two conversions, until its argument is cast.
void chained(Tensor t, settings::Config c) {
  auto part = t.narrow(0, c.start(), c.length);
  auto row = part[c.row];
  auto window = row.index({Slice(c.from, c.to), c.column});
  auto filled = torch::full({std::max(c.rows, 1)}, c.value) + window;
  auto moved = filled.to(c.device, torch::kHalf);
  moved.relu(); // BUG: discarded-result
}

struct Stem : torch::nn::Module {
  torch::nn::Conv2d conv{nullptr};
  explicit Stem(const Table &options) {
    conv = torch::nn::Conv2d( // BUG: unregistered-module
        torch::nn::Conv2dOptions(3, options["width"].as<int>(), options.kernel).stride(options.stride));
  }
  Tensor forward(Tensor x) { return conv(x); }
};

void descend(torch::nn::Linear net, settings::Config c) {
  torch::optim::SGD optimizer(net->parameters(), c.rate);
  for (auto &batch : robot::batches()) {
    Tensor x = batch.data;
    net(x).sum().backward(); // BUG: missing-zero-grad
    optimizer.step();
  }
}

// The type that a cast gives is no fact about the value.
Tensor targets(Tensor logits, settings::Config c) {
  return torch::binary_cross_entropy(torch::rand({2}), torch::tensor({c.first, c.second})) +
         torch::binary_cross_entropy(torch::rand({2}), torch::full({2}, c.label));
}

// A guess may be all the options, a whole shape, or either a device or a dtype.
double whole(settings::Config c, std::vector<double> &v, Tensor x) {
  torch::nn::Linear layer(2, 2);
  layer->to(c.dtype);
  layer(torch::zeros({2}, torch::kDouble)).sum().backward();
  const auto wrapped = torch::from_blob(v.data(), {4}, c.options).clone();
  const auto moved = torch::zeros({3}, c.device) + torch::zeros({3}, torch::kCUDA);
  const auto turned = x.reshape(c.shape).permute({0, 2, 1});
  return torch::zeros({3}, c.options).data_ptr<double>()[0] + torch::randn(c.shape).size(1);
}

void wrappedOptimizer(torch::nn::Linear net, Tensor x) {
  torch::optim::SGD optimizer(net->parameters(), 0.1);
  robot::Stepper stepper(optimizer);
  for (int i = 0; i < 10; ++i) {
    stepper.zero_grad();
    net(x).sum().backward();
    optimizer.step();
  }
}

float guardBehindPointer(torch::nn::Linear net, Tensor x) {
  net->eval();
  auto scope = std::make_unique<robot::InferenceScope>();
  return net(x).sum().item<float>();
}

float guardAroundBlock(torch::nn::Linear net, Tensor x) {
  float result = 0;
  net->eval();
  WITHOUT_GRADIENTS { result = net(x).sum().item<float>(); }
  return result;
}

robot::Status blocks(IN Tensor x) {
  ROBOT_TRY {
    x.contiguous(); // BUG: discarded-result
  } ROBOT_CATCH(std::exception &e) {}
  ON_SCOPE_EXIT {
    x.contiguous(); // BUG: discarded-result
  };
  ROBOT_TIMED("step", {
    torch::zeros({2}).size(3); // BUG: index-out-of-range
  });
  ASSIGN_OR_RETURN(Tensor loaded, robot::load(1));
  loaded.contiguous(); // BUG: discarded-result
  forever {
    x.contiguous(); // BUG: discarded-result
  }
}

ROBOT_HANDLER(scan, Tensor x, int count) {
  x.contiguous(); // BUG: discarded-result
}

ROBOT_REGISTER(size, [](Tensor x) {
  return torch::zeros({2}).size(3); // BUG: index-out-of-range
});

class Viewer : public QObject {
  Q_OBJECT
  Q_PROPERTY(int level READ level NOTIFY changed)
public slots:
  void show(Tensor x) {
    x.contiguous(); // BUG: discarded-result
  }
signals:
  void changed();
};

// Nor is the value that a label gets.
void modes(Tensor x, settings::Mode mode) {
  switch (mode) {
  case settings::Fast:
    torch::zeros({4})[settings::Fast].zero_();
    break;
  case settings::Exact:
    x.contiguous(); // BUG: discarded-result
    break;
  }
}

ROBOT_SCENARIO("a body that a macro makes", "[" ROBOT_TAG "]") {
  auto t = torch::ones({2});
  ROBOT_STEP("inside") {
    t.to(torch::kLong); // BUG: discarded-result
  }
}

// The absent header would have included this one.
void save(Tensor t) {
  std::regex name("a.*");
  std::ofstream out("t.bin");
  t.narrow(0, out.tellp(), std::regex_match("a", name)); // BUG: discarded-result
}

struct Pose {
  double angle;
};
Tensor toTensor(const Pose &pose);

// A guessed result is passed where a class of the program's is wanted.
void locate() {
  toTensor(robot::currentPose()).to(torch::kDouble); // BUG: discarded-result
}

ROBOT_END_NAMESPACE
