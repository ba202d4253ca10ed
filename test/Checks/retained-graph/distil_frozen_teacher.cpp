// A frozen teacher's outputs can be cached freely; the student's cannot.
#include <torch/torch.h>
#include <list>

int main() {
  using namespace torch::nn;
  Sequential teacher(Linear(50, 400), ReLU(), Linear(400, 10));
  Sequential student(Linear(50, 20), ReLU(), Linear(20, 10));
  for (auto& p : teacher->parameters()) {
    p.set_requires_grad(false);
  }
  torch::optim::Adam opt(student->parameters(), 1e-3);

  std::list<torch::Tensor> teacher_seen, student_seen, student_votes;
  int64_t step = 0;
  do {
    auto x = torch::randn({64, 50});
    auto soft = teacher->forward(x).softmax(1);
    auto guess = student->forward(x).log_softmax(1);
    opt.zero_grad();
    (-(soft * guess).sum(1).mean()).backward();
    opt.step();

    teacher_seen.push_back(soft);
    student_seen.push_front(guess.exp()); // BUG: retained-graph
    student_votes.push_back(std::get<1>(guess.topk(3, 1)));
  } while (++step < 500);

  return teacher_seen.size() == student_seen.size() ? 0 : 1;
}
