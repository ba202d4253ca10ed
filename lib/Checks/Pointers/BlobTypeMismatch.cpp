//===- BlobTypeMismatch.cpp - torch-blob-type-mismatch --------------------===//

#include "Analysis/Library/Grids/Grid.h"
#include "Checks/Pointers/Uses.h"

using namespace llvm;
using torchtidy::ir::Node;
using torchtidy::ir::Op;

namespace torchtidy::checks {

/// Bytes may be any type's, unless they are counted or shaped like pixels.
static bool holdsPixels(const Call &C, const Tensor &T) {
  const bool Shaped = T.Sizes && T.Sizes->size() >= 3 &&
                      (T.Sizes->back().is(3) || T.Sizes->back().is(4));
  bool Counted = false, Divided = false;
  ir::walk(*C.Args[1].At, [&](const Node &N) {
    Counted |=
        N.Code == Op::Library && N.On == Kind::List && N.Name == names::Size;
    Divided |= N.Code == Op::Binary;
  });
  return C.Args[0].At->On == Kind::List && (Shaped || (Counted && !Divided));
}

/// Whether `Data` is the address of one pointer, and `T` is more than that.
static bool overrunsPointer(const Machine &X, const Value &Data,
                            const Tensor &T) {
  const Address *At = onlyTarget(Data);
  if (!At || any_of(At->Path, std::mem_fn(&Key::isElement)) || !T.Sizes)
    return false;
  const Node *Variable = At->Base->Decl;
  const bool IsPointer = At->Path.empty()
                             ? Variable && Variable->Type == Kind::Pointer
                             : X.read(Data).as<Pointer>() != nullptr;
  // An element that was read through `&p` may be the first of several members.
  const std::optional<int64_t> Count = elementCount(T.Sizes);
  return IsPointer && (isFloating(T.Type) || At->Path.empty()) &&
         (!Count || *Count * elementBytes(T.Type) > 8 || isFloating(T.Type));
}

static void examine(Watch &W, const Call &C, const Tensor &T) {
  const Node &Source = *C.Args[0].At;
  const Site At = W.X.site(C.At);
  if (Source.is(ir::Reallocates))
    return W.report(Draft(At, nullptr,
                          "this buffer holds vectors, so 'from_blob' reads "
                          "their pointers as numbers")
                        .advise("copy the rows into one flat vector first"));
  if (overrunsPointer(W.X, C[0], T))
    return W.report(Draft(At, nullptr,
                          "'from_blob' gets the address of a pointer, so it "
                          "reads that pointer as numbers, and what follows it")
                        .advise("pass the pointer itself"));
  const auto *Pixels = C.Args[0].Val.as<Pointer>();
  TypeTag Given{Pixels && Source.Element == DType::Unknown ? Pixels->Element
                                                           : Source.Element};
  const auto *Holds = Pixels ? Pixels->Holds.as<Record>() : nullptr;
  const bool IsImage = Holds && Holds->Is == Kind::Image;
  if (IsImage && Source.Element <= DType::Int8)
    Given = Grid(Pixels->Holds).depth();
  else if (elementBytes(Given.Type) == 1 && Given.Type != DType::Bool &&
           (Given.Type == DType::Int8 || requestOf(C.Args).Type ||
            !holdsPixels(C, T)))
    return;
  // Any buffer can be viewed as bytes, and C++ has no half-precision type.
  if (Given.Type == DType::Unknown || T.Type == DType::Unknown ||
      Given.Type == T.Type ||
      (T.Type >= DType::UInt8 && T.Type <= DType::Int8 && !IsImage) ||
      (elementBytes(T.Type) == elementBytes(Given.Type) &&
       elementBytes(T.Type) <= 2))
    return;
  std::vector<Edit> Fix;
  if (C.At.is(ir::Editable) && C.At.Children.back()->is(ir::Implicit) &&
      !C.isGiven(parameters::Type))
    Fix = replace(C.At, C.At.Where.End - 1, C.At.Where.End - 1,
                  ", " + constantFor(Given.Type, At));
  W.report(Draft(At, nullptr,
                 "'from_blob' reads a buffer of " + dtypeName(Given.Type) +
                     " as " + dtypeName(T.Type) + ", so the values are garbage")
               .noteDType(Given.From, "the buffer", Given.Type)
               .fix(Fix, "wrap it as " + dtypeName(Given.Type) +
                             ", and convert afterwards if need be"));
}

void blobTypeMismatch(Watch &W) {
  W.OnLibrary.Produced += [&W](const Product &P, const Tensor &T, Marks &) {
    if (wrapsBuffer(P) && W.X.answersForValues())
      examine(W, P.By, T);
  };
}

} // namespace torchtidy::checks
