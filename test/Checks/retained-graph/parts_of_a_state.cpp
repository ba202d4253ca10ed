#include <torch/torch.h>

using State = std::tuple<torch::Tensor, torch::Tensor>;

void onlyHidden(torch::nn::LSTM lstm, State state) {
  for (int i = 0; i < 100; ++i) {
    torch::Tensor out;
    std::tie(out, state) = lstm(torch::rand({5, 1, 8}), state); // BUG: retained-graph
    out.sum().backward();
    std::get<0>(state) = std::get<0>(state).detach();
  }
}

void bothNowAndThen(torch::nn::LSTM lstm, State state, int every) {
  for (int i = 0; i < 100; ++i) {
    torch::Tensor out;
    std::tie(out, state) = lstm(torch::rand({5, 1, 8}), state);
    out.sum().backward({}, true);
    if (i % every == 0) {
      std::get<0>(state) = std::get<0>(state).detach();
      std::get<1>(state).detach_();
    }
  }
}

void appliedToEach(torch::nn::LSTM lstm) {
  State cut{torch::zeros({1, 1, 8}), torch::zeros({1, 1, 8})}, kept = cut;
  for (int i = 0; i < 100; ++i) {
    torch::Tensor first, second;
    cut = std::apply([](auto... part) { return std::make_tuple(part.detach()...); }, cut);
    kept = std::apply([](auto... part) { return std::make_tuple(part.clone()...); }, kept);
    std::tie(first, cut) = lstm(torch::rand({5, 1, 8}), cut);
    std::tie(second, kept) = lstm(torch::rand({5, 1, 8}), kept); // BUG: retained-graph
    (first + second).sum().backward();
  }
}
