// Custom autograd functions stash different things for their backward pass.
#include <torch/torch.h>

namespace ag = torch::autograd;

class StableSoftmax : public ag::Function<StableSoftmax> {
 public:
  static ag::variable_list forward(ag::AutogradContext* context, const ag::Variable& logits, int64_t dim) {
    auto shifted = (logits - logits.amax(dim, true)).exp();
    auto probs = shifted / shifted.sum(dim, true);
    context->saved_data["dim"] = dim;
    context->saved_data["probs"] = probs; // BUG: retained-graph
    return {probs};
  }
  static ag::variable_list backward(ag::AutogradContext* context, ag::variable_list g) {
    auto p = context->saved_data["probs"].toTensor();
    auto dim = context->saved_data["dim"].toInt();
    return {p * (g[0] - (g[0] * p).sum(dim, true)), ag::Variable()};
  }
};

class Swish : public ag::Function<Swish> {
 public:
  static torch::Tensor forward(ag::AutogradContext* context, const torch::Tensor& x) {
    auto gate = x.sigmoid();
    auto result = x * gate;
    context->saved_data["gate"] = gate;
    context->saved_data["result"] = result.clone();
    return result;
  }
  static ag::variable_list backward(ag::AutogradContext* context, ag::variable_list g) {
    auto gate = context->saved_data["gate"].toTensor();
    auto result = context->saved_data["result"].toTensor();
    return {g[0] * (result + gate * (1 - result))};
  }
};

torch::Tensor activate(const torch::Tensor& x) { return StableSoftmax::apply(Swish::apply(x), 1)[0]; }
