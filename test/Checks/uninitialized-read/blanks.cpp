#include <torch/torch.h>
using torch::Tensor;
void fillElsewhere(Tensor out);

Tensor runningSum(const std::vector<Tensor> &parts) {
  auto total = torch::empty({8});
  for (const auto &part : parts)
    total += part; // BUG: uninitialized-read
  return total;
}

Tensor legalMask(Tensor values, const std::vector<int> &legal) {
  auto mask = torch::empty({64});
  for (int move : legal)
    mask[move] = 1;
  return values * mask; // BUG: uninitialized-read
}

Tensor oneHot(Tensor labels) {
  auto rows = torch::empty({labels.size(0), 10});
  rows.scatter_(1, labels, 1);
  return rows; // BUG: uninitialized-read
}

Tensor skipsFirstRow(Tensor row) {
  auto table = torch::empty({8, 4});
  for (int i = 1; i < 8; ++i)
    table[i] = row;
  return table.sum(); // BUG: uninitialized-read
}

Tensor allRows(Tensor row, int64_t n) {
  auto table = torch::empty({8, 4}), open = torch::empty({n, 4}), ones = torch::empty({n});
  table[0] = row;
  for (int i = 1; i < 8; ++i)
    table[i] = table[i - 1] * 2;
  for (int64_t i = 0; i < n; ++i) {
    open[i] = row;
    ones[i] = 1;
  }
  return table.sum() + open.sum() + ones.sum();
}

Tensor otherWriters(Tensor x, Tensor order) {
  auto a = torch::empty({4}), b = torch::empty({4}), c = torch::empty({4}), d = torch::empty({4});
  auto e = torch::empty({4}), f = torch::empty({4}), g = torch::empty({4});
  fillElsewhere(a);
  std::fill_n(b.data_ptr<float>(), 4, 1.f);
  torch::nn::init::uniform_(c);
  torch::add_out(d, x, x);
  e.scatter_(0, order, x);
  f.slice(0, 0, 2).zero_();
  f.slice(0, 2).fill_(1);
  for (auto &half : g.chunk(2))
    half.normal_();
  return a + b + c + d + e + f + g + torch::zeros_like(torch::empty({4}));
}

Tensor room(int64_t n) { return torch::empty({n}); }

Tensor sameColumnTwice(Tensor x) {
  auto corners = torch::empty({x.size(0), 2});
  corners.select(1, 0) = x.select(1, 0);
  corners.select(1, 0) = x.select(1, 1);
  return corners; // BUG: uninitialized-read
}

Tensor noElements(Tensor rows, int64_t width) { return torch::empty({0, width}).sum() + rows; }
Tensor oneColumn(Tensor zeros) { return torch::empty({6, 1}).scatter_(1, zeros, 1) * 2; }

Tensor noRows(Tensor rows) { return torch::empty_like(rows.slice(0, 0, 0)).sum(0); }

Tensor histogram(const std::vector<int> &labels) {
  auto counts = torch::empty({10}, torch::kLong);
  auto at = counts.accessor<int64_t, 1>();
  for (int label : labels)
    at[label] += 1; // BUG: uninitialized-read
  return counts;
}
Tensor clearedByHand(const std::vector<int> &labels) {
  auto counts = torch::empty({10}, torch::kLong);
  auto *at = counts.data_ptr<int64_t>();
  std::fill_n(at, 10, 0);
  for (int label : labels)
    at[label] += 1;
  return counts;
}

Tensor namedValue(const std::vector<int> &legal) {
  const float allowed = 1.5f;
  auto mask = torch::empty({64});
  for (int move : legal)
    mask[move] = allowed;
  return mask; // BUG: uninitialized-read
}
Tensor ranks(const std::vector<int> &order) {
  auto place = torch::empty({64});
  int next = 0;
  for (int item : order) {
    place[item] = next;
    ++next;
  }
  return place;
}
