//===- Facts.cpp - What tests have shown of a tensor ----------------------===//
//
// An unknown dtype, device, layout, rank or size is a quantity that belongs to
// the tensor's identity. A test narrows the quantity, and each later read of
// any handle with that identity sees the result.
//
//===----------------------------------------------------------------------===//

#include "Analysis/Engine/Execution.h"

using namespace llvm;

namespace torchtidy::analysis {

/// LibTorch's own limit.
static constexpr int64_t MaxRank = 64;

namespace {
struct Shown {
  int64_t Is = 0;
  Site From;
};
} // namespace

static std::optional<Shown> shown(const Execution &X, Quantity::Form Property,
                                  Id Of, int64_t Dim = 0) {
  if (!Of || !X.Numbers.wasAsked(Property, Of, Dim))
    return std::nullopt;
  const Quantity &Q = X.Numbers.property(Property, Of, Dim);
  const std::optional<int64_t> Is = X.Now.Facts.range(Number(Q)).constant();
  for (const Bound &B : reverse(X.Now.Facts.bounds()))
    if (Is && B.Sum.scaleOf(&Q))
      return Shown{*Is, B.From};
  return std::nullopt;
}

static bool isOpen(Device Place) {
  return Place == Device::Unknown || Place == Device::Either;
}

static Device deviceOf(const Shown &OnHost) {
  return OnHost.Is ? Device::Host : Device::Accelerator;
}

/// The name under which dimension `Dim` of `Rank` was first asked for.
static int64_t nameOf(const Execution &X, Id Shape, int64_t Dim, int64_t Rank) {
  return !X.Numbers.wasAsked(Quantity::Size, Shape, Dim) &&
                 X.Numbers.wasAsked(Quantity::Size, Shape, Dim - Rank)
             ? Dim - Rank
             : Dim;
}

static std::optional<Tensor> refineTensor(const Execution &X, const Tensor &T) {
  std::optional<Tensor> New;
  const auto Change = [&]() -> Tensor & { return New ? *New : New.emplace(T); };
  if (T.Type == DType::Unknown)
    if (const auto Type = shown(X, Quantity::Type, T.Identity))
      Change().part<Element>() = {static_cast<DType>(Type->Is), Type->From};
  if (isOpen(T.Place))
    if (const auto OnHost = shown(X, Quantity::OnHost, T.Identity))
      Change().part<Placement>() = {deviceOf(*OnHost), OnHost->From};
  if (T.Contiguous != Tri::Yes)
    if (const auto Dense = shown(X, Quantity::Contiguous, T.Identity);
        Dense && Dense->Is) {
      Change().Contiguous = Tri::Yes;
      Change().Permuted = false;
    }

  const Id Name = T.shapeName();
  if (!T.Sizes) {
    const auto Rank = shown(X, Quantity::Rank, Name);
    if (!Rank || Rank->Is > MaxRank) {
      if (const auto Last = shown(X, Quantity::Size, Name, -1))
        Change().trailing(1)->back() = Last->Is;
      return New;
    }
    Change().fixRank(Rank->Is);
  }
  const int64_t Rank = static_cast<int64_t>((New ? *New : T).Sizes->size());
  for (int64_t Dim = 0; Dim < Rank; ++Dim) {
    const Size &Old = (*(New ? *New : T).Sizes)[Dim];
    if (Old.constant())
      continue;
    if (Old.number()) {
      if (const auto Is = X.Now.Facts.range(*Old.number()).constant(); Is >= 0)
        (*Change().Sizes)[Dim] = *Is;
    } else if (const auto Length =
                   shown(X, Quantity::Size, Name, nameOf(X, Name, Dim, Rank))) {
      (*Change().Sizes)[Dim] = Length->Is;
    }
  }
  return New;
}

Value Execution::refine(const Value &V) const {
  if (Now.Facts.bounds().empty())
    return V;
  if (const auto *T = V.as<Tensor>()) {
    std::optional<Tensor> New = refineTensor(*this, *T);
    return New ? V.with(std::move(*New)) : V;
  }
  if (const auto *Tag = V.as<TypeTag>(); Tag && Tag->Type == DType::Unknown)
    if (const auto Type = shown(*this, Quantity::Type, Tag->Identity))
      return Value::of(TypeTag{static_cast<DType>(Type->Is)});
  if (const auto *Tag = V.as<DeviceTag>(); Tag && isOpen(Tag->Place))
    if (const auto OnHost = shown(*this, Quantity::OnHost, Tag->Identity))
      return Value::device(deviceOf(*OnHost));
  return V;
}

template <class Named>
static Id identityOf(Execution &X, const Named &Given, const Value &Place) {
  if (Given.Identity)
    return Given.Identity;
  // An element of a container may stand for its neighbours too.
  const Address *At = onlyTarget(Place);
  const Value Old = At && none_of(At->Path, std::mem_fn(&Key::isElement))
                        ? X.read(Place)
                        : Value();
  if (!Old.as<Named>())
    return X.tick();
  Named Known = *Old.as<Named>();
  if (!Known.Identity) {
    Known.Identity = X.tick();
    X.write(Place, Old.with(Known));
  }
  return Known.Identity;
}

Id Execution::identify(const Operand &Of) {
  if (const auto *T = Of.Val.as<Tensor>())
    return identityOf(*this, *T, Of.Place);
  const auto *Tag = Of.Val.as<DeviceTag>();
  return Tag ? identityOf(*this, *Tag, Of.Place) : tick();
}

Size Execution::sizeOf(const Tensor &T, std::optional<int64_t> Dim) const {
  const std::optional<size_t> At = axis(T.Sizes, Dim);
  if (!Dim || (T.Sizes && !At))
    return {};
  Size Known = At ? (*T.Sizes)[*At] : *Dim < 0 ? T.fromEnd(-*Dim) : Size();
  const Id Name = T.shapeName();
  if (Known.number() || !Name)
    return Known;
  const Number Length(
      Numbers.property(Quantity::Size, Name,
                       At ? nameOf(*this, Name, static_cast<int64_t>(*At),
                                   static_cast<int64_t>(T.Sizes->size()))
                          : *Dim));
  const std::optional<int64_t> Is = Now.Facts.range(Length).constant();
  return {Is ? Number(*Is) : Length, Known.isVariable()};
}

Geometry Execution::geometryOf(const Tensor &T) const {
  Geometry G = T;
  G.ShapeName = T.shapeName();
  for (size_t Dim = 0; G.Sizes && Dim < G.Sizes->size(); ++Dim)
    if (!(*G.Sizes)[Dim].number())
      (*G.Sizes)[Dim] = sizeOf(T, Dim);
  return G;
}

bool Execution::mayBeAccelerator(Device Place) const {
  if (Now.StayedOnHost || Place < Device::Accelerator)
    return false;
  const auto ChoseHost = [](const Bound &B) {
    return B.pinned() && B.pinned()->Is == Quantity::OnHost && B.Range.Low;
  };
  return Place == Device::Accelerator ||
         (!flags() && none_of(Now.Facts.bounds(), ChoseHost));
}

static bool dependsOn(const Quantity *Q, const Quantity *Counter,
                      unsigned Depth = 8) {
  return Q == Counter || (Q->Born >= Counter->Born &&
                          (!Depth || any_of(Q->From, [&](const Quantity *Part) {
                            return dependsOn(Part, Counter, Depth - 1);
                          })));
}

/// Whether a test in the body has bounded a quantity that `IsWanted`.
static bool isBounded(const Constraints &Facts, const Loop &L,
                      function_ref<bool(const Quantity *)> IsWanted) {
  return L.Counter && any_of(Facts.bounds(), [&](const Bound &B) {
           return any_of(B.Sum.terms(),
                         [&](const Term &T) { return IsWanted(T.Of); }) &&
                  !is_contained(L.AtTop.bounds(), B) &&
                  (B.Not ||
                   meet(L.AtTop.range(B.Sum), B.Range) != L.AtTop.range(B.Sum));
         });
}

bool Execution::isNarrowed(const Loop &L) const {
  return isBounded(Now.Facts, L,
                   [&](const Quantity *Q) { return dependsOn(Q, L.Counter); });
}

bool Execution::fitsCounter(const Loop &L) const {
  if (!L.Gone || !isNarrowed(L))
    return true;
  const std::optional<int64_t> Exact = L.StandsFor.constant();
  if (!Exact)
    return !meet(Now.Facts.range(*L.Gone), L.StandsFor).isEmpty();
  // What `i % 2` is for this very value is not worked out.
  const std::optional<Number> Gap = L.Gone->minus(*Exact);
  return Gap && !Now.Facts.isNonZero(*Gap) &&
         !isBounded(Now.Facts, L, [&](const Quantity *Q) {
           return Q != L.Counter && dependsOn(Q, L.Counter);
         });
}

bool Execution::isOneIterationOf(const Loop &L) const {
  return L.Counter && any_of(Now.Facts.bounds(), [&](const Bound &B) {
           return B.Range.constant() && B.Sum.scaleOf(L.Counter) &&
                  B.Sum.born() == L.Counter->Born;
         });
}

} // namespace torchtidy::analysis
