//===- Mentions.cpp - LibTorch's names in a file's text -------------------===//

#include "libtorch-tidy/Project/Mentions.h"
#include "libtorch-tidy/Lex/RawTokens.h"
#include "llvm/ADT/STLExtras.h"
#include <utility>

using namespace llvm;

namespace torchtidy::driver {

static bool isTorchNamespace(StringRef Word) {
  return is_contained({"torch", "at", "c10"}, Word);
}

/// Libraries whose `Tensor` is never LibTorch's.
static bool hasItsOwnTensor(StringRef Namespace) {
  return is_contained({"tensorflow", "tf", "tflite", "onnx", "onnxruntime",
                       "Ort", "ov", "paddle", "phi", "MNN", "mxnet", "tvm"},
                      Namespace);
}

Mentions mentionsIn(StringRef Text) {
  Mentions Found;
  StringRef Last;
  // The library of a qualified name: `tvm` in `tvm::te::Tensor`.
  StringRef Owner;
  // What `Last` sets, unless arguments follow.
  bool *Use = nullptr;
  bool HasAlias = false;
  // Within `using namespace other;` or `namespace name = other;`.
  bool AfterNamespace = false;
  forEachToken(Text, [&](const RawToken &T) {
    const StringRef Word = T.Text;
    if (Found.Torch || (Word == "::" && isTorchNamespace(Last)) ||
        (Word == ";" && AfterNamespace && isTorchNamespace(Last)) ||
        is_contained({"TORCH_CHECK", "TORCH_LIBRARY", "TORCH_MODULE"}, Word)) {
      Found.Torch = true;
      return;
    }
    AfterNamespace =
        Word == "namespace" || (AfterNamespace && Word != ";" && Word != "{");
    if (bool *Flag = std::exchange(Use, nullptr);
        Flag && Word != "<" && Word != "(")
      *Flag = true;
    if (Word != "::" && (Last != "::" || hasItsOwnTensor(Word)))
      Owner = Word;
    if (Word == "Tensor") {
      if (Last == "::" && !hasItsOwnTensor(Owner))
        Use = &Found.QualifiedTensor;
      else if (!is_contained({"::", ".", "->"}, Last))
        Use = &Found.BareTensor;
      Found.DefinesTensor |= Last == "class" || Last == "struct";
    }
    HasAlias |= (Word == "Tensor" && Last == "using") ||
                (Word == ";" && Last == "Tensor");
    Found.DeclaresTensor |= AfterNamespace && hasItsOwnTensor(Word);
    Last = Word;
  });
  Found.DefinesTensor |= HasAlias && !Found.QualifiedTensor;
  Found.DeclaresTensor |= HasAlias || Found.DefinesTensor;
  return Found;
}

} // namespace torchtidy::driver
