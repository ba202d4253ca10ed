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

bool isFunctionalNamespace(StringRef Scope) {
  return Scope == "torch::nn::functional";
}

bool isInitialiserNamespace(StringRef Scope) {
  return Scope == "torch::nn::init";
}

bool isPrefixNamespace(StringRef Scope) {
  return is_contained({"torch::fft", "torch::linalg", "torch::special"}, Scope);
}

bool isOpenCVNamespace(StringRef Scope) { return Scope == "cv"; }

bool isForgetfulNamespace(StringRef Scope) {
  return isTorchNamespace(Scope) || Scope == "std" || Scope == "fmt";
}

bool isInStandardLibrary(StringRef Name) { return Name.starts_with("std::"); }

bool readsClock(StringRef Name) { return Name.ends_with("::now"); }

bool isInATen(StringRef Name) { return Name.starts_with("at::"); }

std::string runtimeName(StringRef Name) {
  if (!Name.consume_front("cuda") && !Name.consume_front("hip"))
    return {};
  // Macros add these for a default stream in each thread.
  if (!Name.consume_back("_ptsz"))
    Name.consume_back("_ptds");
  return "cuda" + Name.str();
}

bool isInStableABI(StringRef Method) {
  return is_contained({"clone", "to", "copy_"}, Method);
}

bool isArrayRef(StringRef Class) { return Class.ends_with("Ref"); }

bool isIndexClass(StringRef Class) {
  return Class == IndexClass.rsplit("::").second;
}

bool isReferenceWrapper(StringRef Class) {
  return Class == "reference_wrapper";
}

bool isImageParameter(StringRef Class) { return Class.ends_with("Array"); }

bool isImageOutput(StringRef Class) { return Class.contains("Output"); }

int64_t spatialRank(StringRef Layer) {
  int64_t Rank = 0;
  return Layer.consume_back("d") && !Layer.take_back().getAsInteger(10, Rank)
             ? Rank
             : 0;
}

size_t placeholder(StringRef Tag) {
  size_t Position = 0;
  return Tag.consume_front("_") && !Tag.getAsInteger(10, Position) ? Position
                                                                   : 0;
}

bool isHostDeviceString(StringRef Device) { return Device.starts_with("cpu"); }

bool overwrites(StringRef Method) {
  return is_contained({"operator=", "fill_", "copy_"}, Method);
}

bool canZero(StringRef Method) {
  return overwrites(Method) ||
         is_contained({"zero_", "mul_", "operator*="}, Method);
}

std::string callTo(StringRef Type) { return ".to(" + Type.str() + ")"; }

} // namespace torchtidy::names
