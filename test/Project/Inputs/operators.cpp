#include <torch/torch.h>

#define APPLY(prefix, x) at::prefix##gamma(x)

using namespace at;

Tensor spellings(Tensor x, Tensor out) {
  x = APPLY(di, x);
  x = erfinv(x);
  at::sinc_out(out, x);
  at::erfc_(out);
  x = at::__and__(x, out);
  x = at::native::cosine_similarity(x, out);
  auto table = torch::randn({512, 512});
  return table[0];
}
