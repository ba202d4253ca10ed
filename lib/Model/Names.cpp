//===- Names.cpp - How the libraries spell things -------------------------===//

#include "libtorch-tidy/Model/Names.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace torchtidy::names {

bool isTorchNamespace(StringRef Scope) {
  return is_contained({"torch", "at", "c10", "caffe2"}, Scope);
}

bool isOperatorNamespace(StringRef Scope) {
  return Scope == "torch" || Scope == "at";
}

bool isOpenCVNamespace(StringRef Scope) { return Scope == "cv"; }

bool overwrites(StringRef Method) {
  return is_contained({"operator=", "fill_", "copy_"}, Method);
}

bool canZero(StringRef Method) {
  return overwrites(Method) ||
         is_contained({"zero_", "mul_", "operator*="}, Method);
}

std::string callTo(StringRef Type) { return ".to(" + Type.str() + ")"; }

} // namespace torchtidy::names
