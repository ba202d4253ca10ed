// In each function but the last, code that is easy to take for dead
// differentiates the terms.
#include <cstdio>
#include <getopt.h>
#include <torch/torch.h>

using Terms = std::vector<torch::Tensor>;

static torch::Tensor weights() { return torch::randn({4}, torch::requires_grad()); }

void flag_from_sscanf(const char *text) {
  auto w = weights();
  int train = 0;
  std::sscanf(text, "%d", &train);
  Terms terms;
  for (int i = 0; i < 5; ++i)
    terms.push_back((w * i).sin().sum());
  if (train)
    torch::stack(terms).sum().backward();
}

void flag_in_a_table_of_options(int argc, char **argv) {
  auto w = weights();
  int train = 0;
  const option options[] = {{"train", 0, &train, 1}, {}};
  while (getopt_long(argc, argv, "", options, nullptr) != -1) {
  }
  Terms terms;
  for (int i = 0; i < 5; ++i)
    terms.push_back((w * i).sin().sum());
  if (train)
    torch::stack(terms).sum().backward();
}

struct Settings {
  bool train = false;
};

void settings_from_a_file(std::FILE *file) {
  auto w = weights();
  Settings settings;
  std::fread(&settings, sizeof settings, 1, file);
  Terms terms;
  for (int i = 0; i < 5; ++i)
    terms.push_back((w * i).sin().sum());
  if (settings.train)
    torch::stack(terms).sum().backward();
}

struct Parser {
  void add(const char *name, bool *flag);
  void parse();
};

void flag_that_a_parser_sets_later() {
  auto w = weights();
  bool train;
  Parser parser;
  parser.add("--train", &train);
  train = false;
  parser.parse();
  Terms terms;
  for (int i = 0; i < 5; ++i)
    terms.push_back((w * i).sin().sum());
  if (train)
    torch::stack(terms).sum().backward();
}

enum class Phase { Reset, Warmup, Collect, Score, Update, Done };

void late_state() {
  auto w = weights();
  Terms terms;
  for (Phase phase = Phase::Reset; phase != Phase::Done;) {
    terms.push_back(w.sin().sum());
    switch (phase) {
    case Phase::Reset: phase = Phase::Warmup; break;
    case Phase::Warmup: phase = Phase::Collect; break;
    case Phase::Collect: phase = Phase::Score; break;
    case Phase::Score: phase = Phase::Update; break;
    default:
      torch::stack(terms).sum().backward();
      phase = Phase::Done;
    }
  }
}

struct Machine {
  Phase phase = Phase::Reset;
};

void late_state_in_a_member() {
  auto w = weights();
  Terms terms;
  Machine machine;
  while (machine.phase != Phase::Done) {
    terms.push_back(w.sin().sum());
    if (machine.phase == Phase::Reset)
      machine.phase = Phase::Warmup;
    else if (machine.phase == Phase::Warmup)
      machine.phase = Phase::Collect;
    else if (machine.phase == Phase::Collect)
      machine.phase = Phase::Score;
    else if (machine.phase == Phase::Score)
      machine.phase = Phase::Update;
    else {
      torch::stack(terms).sum().backward();
      machine.phase = Phase::Done;
    }
  }
}

void after_a_jump_backwards() {
  auto w = weights();
  Terms terms;
  goto collect;
update:
  torch::stack(terms).sum().backward();
  return;
collect:
  for (int i = 0; i < 5; ++i)
    terms.push_back((w * i).sin().sum());
  goto update;
}

struct Update {
  Terms &terms;
  ~Update() { torch::stack(terms).sum().backward(); }
};

void in_a_destructor() {
  auto w = weights();
  Terms terms;
  Update update{terms};
  for (int i = 0; i < 5; ++i)
    terms.push_back((w * i).sin().sum());
}

struct Session {
  Update update;
};

void in_the_destructor_of_a_member() {
  auto w = weights();
  Terms terms;
  Session session{{terms}};
  for (int i = 0; i < 5; ++i)
    terms.push_back((w * i).sin().sum());
}

void in_the_destructor_of_a_temporary() {
  auto w = weights();
  Terms terms;
  for (int i = 0; i < 5; ++i)
    terms.push_back((w * i).sin().sum());
  Update{terms};
}

void in_the_destructor_of_an_owned_object() {
  auto w = weights();
  Terms terms;
  std::unique_ptr<Update> update(new Update{terms});
  for (int i = 0; i < 5; ++i)
    terms.push_back((w * i).sin().sum());
}

template <class F> struct AtExit {
  F run;
  ~AtExit() { run(); }
};
template <class F> AtExit<F> at_exit(F run) { return {run}; }

void in_a_scope_guard() {
  auto w = weights();
  Terms terms;
  auto guard = at_exit([&] { torch::stack(terms).sum().backward(); });
  for (int i = 0; i < 5; ++i)
    terms.push_back((w * i).sin().sum());
}

void in_a_deleter() {
  auto w = weights();
  Terms terms;
  std::shared_ptr<void> guard(nullptr, [&](void *) { torch::stack(terms).sum().backward(); });
  for (int i = 0; i < 5; ++i)
    terms.push_back((w * i).sin().sum());
}

void flag_that_stays_off() {
  auto w = weights();
  int train = 0;
  std::printf("%d\n", train);
  Terms terms;
  for (int i = 0; i < 5; ++i)
    terms.push_back((w * i).sin().sum()); // BUG: retained-graph
  if (train)
    torch::stack(terms).sum().backward();
}
