// A store that ends its loop, or sets the flag that it tests, keeps one row of many.
#include <torch/torch.h>
#include <vector>

using Rows = std::vector<torch::Tensor>;

void before_a_break(Rows &out) {
  auto table = torch::randn({512, 4096});
  for (int row = 0; row < 512; ++row)
    if (table[row].sum().item<float>() > 0) {
      out.push_back(table[row]); // BUG: retained-view
      break;
    }
}

void behind_a_flag(Rows &out) {
  auto table = torch::randn({512, 4096});
  bool found = false;
  for (int row = 0; row < 512; ++row)
    if (table[row].sum().item<float>() > 0 && !found) {
      out.push_back(table[row]); // BUG: retained-view
      found = true;
    }
}

void flag_is_cleared(Rows &out) {
  auto table = torch::randn({512, 4096});
  bool found = false;
  for (int row = 0; row < 512; ++row) {
    if (!found) {
      out.push_back(table[row]);
      found = true;
    }
    if (table[row].sum().item<float>() > 0)
      found = false;
  }
}

void flag_of_one_iteration(Rows &out) {
  auto table = torch::randn({512, 4096});
  for (int row = 0; row < 512; ++row) {
    bool found = table[row].sum().item<float>() > 0;
    if (!found) {
      out.push_back(table[row]);
      found = true;
    }
  }
}

void break_leaves_a_switch(Rows &out, int mode) {
  auto table = torch::randn({512, 4096});
  for (int row = 0; row < 512; ++row)
    switch (mode) {
    case 0:
      if (table[row].sum().item<float>() > 0) {
        out.push_back(table[row]);
        break;
      }
      [[fallthrough]];
    default:
      break;
    }
}

void drain(bool &full);

void flag_is_handed_out(Rows &out) {
  auto table = torch::randn({512, 4096});
  bool full = false;
  for (int row = 0; row < 512; ++row) {
    if (!full) {
      out.push_back(table[row]);
      full = true;
    }
    drain(full);
  }
}
