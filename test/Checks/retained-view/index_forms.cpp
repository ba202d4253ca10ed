// Integer and slice indices give views; tensor and mask indices give copies.
#include <torch/torch.h>

using torch::indexing::Ellipsis;
using torch::indexing::None;
using torch::indexing::Slice;

enum class Pick { Plane, Band, Listed, Bright, Strided };

torch::Tensor inspect_volume(Pick how) {
  torch::Tensor volume = torch::rand({256, 256, 256});
  switch (how) {
    case Pick::Plane:
      return volume.index({Ellipsis, 128}); // BUG: retained-view
    case Pick::Band:
      return volume.index({Slice(None, 2)}).reshape({-1}); // BUG: retained-view
    case Pick::Listed:
      return volume.index({torch::tensor({3, 5, 8})});
    case Pick::Bright:
      return volume.index({volume > 0.9999});
    case Pick::Strided:
      return volume.slice(2, 0, 2).flatten();
  }
  return volume.permute({2, 0, 1});
}
