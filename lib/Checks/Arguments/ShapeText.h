//===- ShapeText.h - Shapes in messages -------------------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_CHECKS_ARGUMENTS_SHAPETEXT_H
#define LIBTORCH_TIDY_LIB_CHECKS_ARGUMENTS_SHAPETEXT_H

#include "Checks/Watch.h"

namespace torchtidy::checks {

/// Writes the shapes of one finding, with a letter for each unknown quantity.
class ShapeText {
public:
  std::string operator()(const Size &One) {
    if (!One.number())
      return "?";
    std::string Text;
    const auto Add = [&](int64_t Scale, const std::string &Letter) {
      Text += Scale < 0 ? "-" : Text.empty() ? "" : "+";
      if (std::abs(Scale) != 1 || Letter.empty())
        Text += std::to_string(std::abs(Scale));
      Text += Letter;
    };
    for (const Term &T : One.number()->terms())
      Add(T.Scale, letterOf(*T.Of));
    if (Text.empty() || One.number()->offset())
      Add(One.number()->offset(), "");
    return Text;
  }

  /// Such as `[N, 64]` or `[..., 3]`.
  std::string operator()(const Geometry &G) {
    std::string Text = G.Sizes ? "" : "...";
    for (const Size &One : G.last())
      Text += (Text.empty() ? "" : ", ") + (*this)(One);
    return "[" + Text + "]";
  }

private:
  std::string letterOf(const Quantity &Q) {
    constexpr llvm::StringLiteral Letters = "NMKLPQRSTUVW";
    Named.insert(&Q);
    return Letters.substr(llvm::find(Named, &Q) - Named.begin(), 1).str();
  }

  llvm::SmallSetVector<const Quantity *, 4> Named;
};

} // namespace torchtidy::checks

#endif // LIBTORCH_TIDY_LIB_CHECKS_ARGUMENTS_SHAPETEXT_H
