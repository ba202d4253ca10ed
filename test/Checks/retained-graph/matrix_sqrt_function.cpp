// A two-output autograd function keeps one of its outputs in saved_data.
#include <torch/torch.h>

using namespace torch::autograd;

struct RootAndTrace : public Function<RootAndTrace> {
  static variable_list forward(AutogradContext* ctx, Variable input) {
    Variable root = input.sqrt();
    Variable trace = root.trace();
    ctx->saved_data["rows"] = input.size(0);
    ctx->saved_data["root"] = root; // BUG: retained-graph
    return {root, trace};
  }
  static variable_list backward(AutogradContext* ctx, variable_list grad) {
    auto eye = torch::eye(ctx->saved_data["rows"].toInt());
    return {(grad[0] + grad[1] * eye) / (2 * ctx->saved_data["root"].toTensor())};
  }
};

struct Root : public Function<Root> {
  static Variable forward(AutogradContext* ctx, Variable input) {
    Variable root = input.sqrt();
    ctx->save_for_backward({root});
    ctx->saved_data["positive"] = root > 0;
    return root;
  }
  static variable_list backward(AutogradContext* ctx, variable_list grad) {
    return {grad[0] * ctx->saved_data["positive"].toTensor() / (2 * ctx->get_saved_variables()[0])};
  }
};

int main() {
  auto m = torch::rand({300, 300}, torch::requires_grad());
  RootAndTrace::apply(Root::apply(m))[1].backward();
}
