// The plain cases are safe, in the driver and in the plugin.
//
// RUN: rm -rf %t && mkdir %t && cd %t && grep -v '^ *//' %s > driver.cpp && cp driver.cpp plugin.cpp
// RUN: %status 1 %tidy --fix driver.cpp | grep '12 findings, 12 fixed'
// RUN: FileCheck %s < driver.cpp
// RUN: clang-tidy --load=%plugin --checks=-*,torch-* --fix plugin.cpp -- -include-pch %pch %torch_flags
// RUN: diff driver.cpp plugin.cpp
#include <iostream>
#include <torch/torch.h>

torch::Tensor first_row() {
  auto table = torch::zeros({512, 512});
  table.normal_();
  // CHECK: return table[0].clone();
  return table[0];
}

torch::Tensor ones() {
  std::vector<float> buffer(16, 1.f);
  // CHECK: return torch::from_blob(buffer.data(), {16}).clone();
  return torch::from_blob(buffer.data(), {16});
}

struct Meter {
  void add(const torch::Tensor &value) {
    // CHECK: sum += value.detach();
    sum += value;
  }
  torch::Tensor sum = torch::zeros({});
};

static torch::Tensor error(const torch::Tensor &output) { return output.square().mean(); }

static void report(const std::vector<torch::Tensor> &history) {
  for (const auto &one : history)
    std::cout << one.item<float>() << '\n';
}

static void warm_up(torch::nn::Linear &net) {
  std::vector<torch::Tensor> errors;
  for (int step = 0; step < 100; ++step) {
#ifdef VERBOSE
    std::cout << step << '\n';
#endif
    auto last = net(torch::randn({8, 4})).sum();
    last.backward();
    // CHECK: errors.emplace_back(last.detach());
    errors.emplace_back(std::move(last));
  }
  std::cout << torch::stack(errors).mean();
}

#ifdef VERBOSE
#define LOG_STEP(step) std::cout << step
#else
#define LOG_STEP(step)
#endif
#ifndef BATCH
#define BATCH 8
#endif

template <class Model> void train(Model &model) {
  auto total = torch::zeros({});
  for (int step = 0; step < 100; ++step) {
    LOG_STEP(step);
    auto miss = model(torch::randn({BATCH, 4})).sum();
    miss.backward();
    // CHECK: total += miss.detach();
    total += miss;
  }
  TORCH_CHECK(total.item<float>() < 1e9, "diverged: ", total);
}

static double tune(torch::nn::Linear &net) {
  std::vector<torch::Tensor> scores;
  torch::Tensor score;
  for (int step = 0; step < 100; ++step) {
    score = net(torch::randn({BATCH, 4})).sum();
    score.backward();
    // CHECK: scores.push_back(score.detach());
    scores.push_back(score);
  }
  return std::accumulate(scores.begin(), scores.end(), 0.0,
                         [](double so_far, const torch::Tensor &one) { return so_far + one.item<double>(); });
}

int main() {
  torch::nn::Linear net(4, 1);
  torch::nn::MSELoss criterion;
  std::vector<torch::Tensor> history, rows;
  std::map<int, torch::Tensor> by_step;
  auto total = torch::zeros({});
  Meter meter;
  for (int step = 0; step < 100; ++step) {
    auto loss = error(net(torch::randn({8, 4})));
    loss += net->weight.abs().sum();
    loss.backward();
    // CHECK: history.push_back(loss.detach());
    history.push_back(loss);
    // CHECK: total = total + loss.detach();
    total = total + loss;
    meter.add(loss);
  }
  for (int step = 0; step < 100; ++step) {
    auto fit = criterion(net(torch::randn({8, 4})), torch::zeros({8, 1}));
    fit.backward();
    // CHECK: by_step[step] = fit.detach().clone();
    by_step[step] = fit;
    auto table = torch::rand({512, 512});
    // CHECK: rows.push_back(table.narrow(0, 1, 2).clone());
    rows.push_back(table.narrow(0, 1, 2));
  }
  warm_up(net);
  train(net);
  tune(net);
  report(history);
  std::cout << (total / 100).item<float>() << meter.sum << by_step.at(3) << torch::cat(rows).sum() << first_row().sum() << ones();
}

void never_works() {
  // CHECK: torch::zeros({2}, torch::kInt).to(torch::kLong)
  std::cout << torch::one_hot(torch::zeros({2}, torch::kInt), 3);
  auto target = torch::rand({4}, torch::kDouble);
  // CHECK: target.to(torch::kFloat32)
  std::cout << torch::binary_cross_entropy(torch::rand({4}).sigmoid(), target);
}
