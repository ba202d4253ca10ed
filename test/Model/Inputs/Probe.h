// Prints what is true of a tensor, in the words that `--probe` uses for claims.
#pragma once
#include <iostream>
#include <map>
#include <torch/torch.h>

namespace F = torch::nn::functional;
namespace nn = torch::nn;
using torch::indexing::Ellipsis;
using torch::indexing::None;
using torch::indexing::Slice;

/// The inputs of the current example, by the line that allocated them.
inline std::map<int, const void *> Inputs;

inline void input(const torch::Tensor &T, int Line) {
  Inputs[Line] = T.storage().unsafeGetStorageImpl();
}

inline void probe(const torch::Tensor &T, int Line) {
  static const std::map<torch::Dtype, const char *> Names = {
      {torch::kBool, "bool"},     {torch::kByte, "uint8"},
      {torch::kInt, "int32"},     {torch::kLong, "int64"},
      {torch::kHalf, "float16"},  {torch::kFloat, "float32"},
      {torch::kDouble, "float64"}};
  // A sparse tensor has neither one storage nor strides.
  const bool Dense = T.layout() == torch::kStrided;
  int Storage = Line;
  for (const auto &[Allocated, Impl] : Inputs)
    if (Dense && Impl == T.storage().unsafeGetStorageImpl())
      Storage = Allocated;
  const auto Name = Names.find(T.scalar_type());
  std::cout << Line
            << ": dtype=" << (Name == Names.end() ? "other" : Name->second)
            << " device=" << (T.is_cpu() ? "cpu" : "gpu")
            << " grad=" << T.requires_grad()
            << " contiguous=" << (Dense && T.is_contiguous())
            << " storage=" << Storage
            << " owns-buffer=" << (Dense && T.storage().nbytes() > T.nbytes())
            << " sizes=" << c10::Join(",", T.sizes().vec()) << '\n';
}

template <class Compute> void outcome(int Line, Compute Loss) {
  const char *Stage = "forward";
  try {
    const torch::Tensor Result = Loss();
    Stage = "backward";
    Result.sum().backward();
    Stage = "silent";
  } catch (const c10::Error &) { // NOLINT(bugprone-empty-catch)
  }
  std::cout << Line << ": outcome=" << Stage << '\n';
}

/// Whether a second backward pass finds the saved tensors freed.
inline void twice(const torch::Tensor &Result, int Line) {
  Result.sum().backward();
  bool Throws = false;
  try {
    Result.sum().backward();
  } catch (const c10::Error &Error) {
    Throws = Error.msg().find("a second time") != std::string::npos;
  }
  std::cout << Line << ": saves=" << Throws << '\n';
}

template <class Compute> void accepts(int Line, Compute Call) {
  bool Accepted = true;
  try {
    Call();
  } catch (const c10::Error &) {
    Accepted = false;
  }
  std::cout << Line << ": accepts=" << Accepted << '\n';
}

/// Whether `Call` throws with these words.
template <class Compute> void fails(int Line, const char *Words, Compute Call) {
  bool Throws = false;
  try {
    Call();
  } catch (const c10::Error &Error) {
    Throws = Error.msg().find(Words) != std::string::npos;
  }
  std::cout << Line << ": fails=" << Throws << '\n';
}

inline void holds(int Line, bool Condition) {
  std::cout << Line << ": holds=" << Condition << '\n';
}
