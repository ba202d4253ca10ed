// A PyTorch extension with faults, for utils/test_wheel.py. A comment that
// names a verdict marks each line that should be reported.

#include <torch/extension.h>

class Trainer {
public:
  double fit(const torch::Tensor &Weight, int Steps) {
    for (int Step = 0; Step < Steps; ++Step) {
      torch::Tensor Loss = torch::randn({32, 8}).matmul(Weight).square().mean();
      Loss.backward();
      History.push_back(Loss); // confirmed: retained-graph
    }
    return History.back().item<double>();
  }

private:
  std::vector<torch::Tensor> History;
};

static std::vector<torch::Tensor> Previews;

static void preview(int Count) {
  for (int I = 0; I < Count; ++I) {
    torch::Tensor Frames = torch::rand({1024, 1024});
    Previews.push_back(Frames[0]); // not-reached: retained-view
  }
}

static torch::Tensor lookup(const torch::Tensor &Table,
                            const torch::Tensor &Rows) {
  return Table.index_select(0, Rows); // suspected: index-out-of-range
}

PYBIND11_MODULE(TORCH_EXTENSION_NAME, Module) {
  py::class_<Trainer>(Module, "Trainer")
      .def(py::init())
      .def("fit", &Trainer::fit, py::call_guard<py::gil_scoped_release>());
  Module.def("preview", preview);
  Module.def("lookup", lookup);
}
