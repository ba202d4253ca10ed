//===- JoinerTest.cpp - The laws of join, for whole values ----------------===//

#include "Samples.h"

using namespace llvm;
using namespace torchtidy;
using namespace torchtidy::analysis;

namespace {

class Values : public Samples {
protected:
  Values() {
    for (Id I = 0; I < Objects.size(); ++I)
      Objects[I].Born = Exposures[I].Born = I + 1;
  }

  Value scalar() {
    switch (between(0, 6)) {
    case 0:
      return {};
    case 1:
      return Value::empty();
    case 2:
      return Value::of(number());
    case 3:
      return Value::of(Text{coin() ? "a" : "b"});
    case 4:
      return Value::of(TypeTag{type(), id(), {}, coin()});
    case 5:
      return Value::of(DeviceTag{device(), id()});
    default:
      RawData Raw;
      for (const Id I : ids())
        Raw.Sources.push_back(&Exposures[I - 1]);
      return Value::of(Raw);
    }
  }

  Value pointer() {
    Pointer P{{}, coin(), type()};
    for (const Id I : ids())
      P.Targets.push_back({&Objects[I - 1], {}});
    return Value::of(P);
  }

  /// A tensor, or what a variable of that type may hold instead.
  Value handle() {
    return between(0, 3) ? Value::of(tensor())
                         : oneOf({Value(), Value::empty()});
  }

  Value record(std::initializer_list<Key> Keys) {
    Record R;
    R.Open = coin();
    for (const Key &K : Keys)
      if (coin())
        R.set(K, handle());
    return Value::of(R);
  }
  Value structure() { return record({Key::field("a"), Key::field("b")}); }
  Value container() {
    return record({Key::index(0), Key::index(1), {Key::Rest}});
  }

  /// Values have no equality, so this says all that the samples vary.
  std::string describe(const Value &V) {
    std::string Words;
    raw_string_ostream OS(Words);
    if (const auto *N = V.as<Number>()) {
      N->print(OS);
    } else if (const auto *S = V.as<Text>()) {
      OS << S->Chars;
    } else if (const auto *Tag = V.as<TypeTag>()) {
      OS << "type " << int(Tag->Type) << ' ' << Tag->Identity << Tag->Presumed;
    } else if (const auto *On = V.as<DeviceTag>()) {
      OS << "device " << int(On->Place) << ' ' << On->Identity;
    } else if (const auto *Raw = V.as<RawData>()) {
      OS << "data";
      for (const Exposure *E : Raw->Sources)
        OS << ' ' << E->Born;
    } else if (const auto *P = V.as<Pointer>()) {
      OS << "pointer " << P->Unowned << int(P->Element) << " to";
      for (const Object &O : Objects)
        OS << ' ' << count(P->Targets, Address{&O, {}});
    } else if (const auto *T = V.as<Tensor>()) {
      if (!is_contained(Seen, *T))
        Seen.push_back(*T);
      T->describe(OS << "tensor#" << find(Seen, *T) - Seen.begin());
    } else if (const auto *R = V.as<Record>()) {
      OS << (R->Open ? "open {" : "{");
      for (const auto &[K, Part] : R->Slots)
        OS << (K.Is == Key::Rest    ? "rest"
               : K.Is == Key::Field ? K.Name.str()
                                    : std::to_string(K.Number))
           << ": " << describe(Part) << "; ";
      OS << '}';
    } else {
      OS << (V.isEmpty() ? "empty" : "unknown");
    }
    return Words;
  }

  bool same(const Value &A, const Value &B) {
    Seen.clear();
    return describe(A) == describe(B);
  }

  /// Equal contents in another payload, which a join cannot pass over.
  static Value rebuilt(const Value &V) {
    return rebuiltAs<Number, Text, TypeTag, DeviceTag, RawData, Pointer, Tensor,
                     Record>(V);
  }

  template <class Make> void obeys(Make Sample) {
    obeysLaws(
        Sample,
        [&](const Value &A, const Value &B) { return Join(A, rebuilt(B)); },
        [&](const Value &A, const Value &B) { return same(A, B); },
        [&](const Value &V) { return describe(V); });
  }

  Value any() {
    return oneOf({scalar(), pointer(), handle(), structure(), container()});
  }

  const Joiner Join{Merge};

private:
  template <class... Forms> static Value rebuiltAs(Value V) {
    ((V = V.as<Forms>() ? Value::of(*V.as<Forms>()) : V), ...);
    return V;
  }

  std::array<Object, 3> Objects;
  std::array<Exposure, 3> Exposures;
  std::vector<Tensor> Seen;
};

} // namespace

TEST_F(Values, EmptyIsTheIdentity) {
  for (unsigned Round = 0; Round < Rounds; ++Round) {
    const Value V = any();
    ASSERT_TRUE(same(Join(V, Value::empty()), V)) << describe(V);
    ASSERT_TRUE(same(Join(Value::empty(), V), V)) << describe(V);
  }
}

TEST_F(Values, AnyTwoFormsCommute) {
  for (unsigned Round = 0; Round < Rounds; ++Round) {
    const Value A = any(), B = any();
    ASSERT_TRUE(same(Join(A, B), Join(B, A))) << describe(A) << '\n'
                                              << describe(B);
  }
}

TEST_F(Values, Scalars) {
  obeys([&] { return scalar(); });
}
TEST_F(Values, Pointers) {
  obeys([&] { return between(0, 2) ? pointer() : scalar(); });
}
TEST_F(Values, Tensors) {
  obeys([&] { return oneOf({handle(), handle(), scalar(), pointer()}); });
}
TEST_F(Values, Structures) {
  obeys([&] { return between(0, 2) ? structure() : scalar(); });
}
TEST_F(Values, Containers) {
  obeys([&] { return between(0, 2) ? container() : scalar(); });
}
// A script's result is a tensor that may meet a tuple or a list. Such a join
// has several forms, which must give the same elements.
TEST_F(Values, ContainersAndTensors) {
  obeysLaws([&] { return coin() ? container() : handle(); },
            [&](const Value &A, const Value &B) { return Join(A, rebuilt(B)); },
            [&](const Value &A, const Value &B) {
              return all_of(std::array{0, 1, 2}, [&](int64_t I) {
                return same(Join.part(A, Key::index(I)),
                            Join.part(B, Key::index(I)));
              });
            },
            [&](const Value &V) { return describe(V); });
}
