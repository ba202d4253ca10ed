//===- Matrices.cpp - Eigen's matrices and maps ---------------------------===//

#include "Analysis/Library/Grids/Grid.h"

using namespace llvm;

namespace torchtidy::analysis {

/// Lowering adds what the matrix's type says to the arguments.
static void applyType(const Call &C, Grid &G) {
  if (C.integer(parameters::FixedRows) > 0)
    G.Rows = C.named(parameters::FixedRows);
  if (C.integer(parameters::FixedColumns) > 0)
    G.Columns = C.named(parameters::FixedColumns);
  G.ByColumns = C.operand(parameters::ByColumns)
                    ? C.named(parameters::ByColumns)
                    : Value();
}

/// With the sizes in `Args`, if those are two integers.
static Grid sized(ArrayRef<Operand> Args) {
  Grid G;
  if (Args.size() == 2 && Args[0].kind() == Kind::Int &&
      Args[1].kind() == Kind::Int) {
    G.Rows = Args[0].Val;
    G.Columns = Args[1].Val;
  }
  return G;
}

Value makeMatrix(Machine &I, const Call &C) {
  Call Written = C;
  erase_if(Written.Args,
           [](const Operand &O) { return O.At->is(ir::Implicit); });
  const bool IsMap = C.At.is(ir::Borrows);
  Grid G = sized(IsMap ? Written.rest() : ArrayRef(Written.Args));
  if (!IsMap && Written.Args.size() == 1 && C[0].as<Record>()) {
    G.Rows = Grid(C[0]).Rows;
    G.Columns = Grid(C[0]).Columns;
  }
  applyType(C, G);
  if (IsMap && (C[0].as<RawData>() || C[0].as<Pointer>()))
    G.Data = C[0];

  const Value Made = G.record(Kind::Buffer);
  if (!G.Data.as<RawData>()) {
    if (any_of(Written.Args,
               [](const Operand &O) { return !isScalar(O.kind()); }))
      I.opaque(Written);
  } else if (!G.ByColumns.isUnknown()) {
    // With strides of its own, a map may match a strided tensor.
    I.OnLibrary.PointersPassed(C, /*OnHost=*/false);
    I.OnLibrary.Wrapped(C, Made);
  }
  return Made;
}

std::optional<Value> actOnMatrix(Machine &I, const Call &C, Action Does) {
  if (Does == Action::NewMatrix)
    return sized(ArrayRef(C.Args).take_front(2)).record(Kind::Buffer);
  if (Does != Action::GridData)
    return std::nullopt;
  Grid G = measure(I, C.Args[0]);
  applyType(C, G);
  if (!C.Args[0].At->is(ir::Borrows))
    G.Data = step(I.placeOf(C.Args[0]), {Key::Rest});
  return G.describedData(Kind::Buffer);
}

void mayResize(Machine &I, const Call &C, std::optional<Action> Does) {
  const Operand &Self = C.Args[0];
  if (!Self.At->is(ir::Mutable) || Self.At->is(ir::Borrows) ||
      Does == Action::UseGrid ||
      (Does == Action::FillMatrix && C.Args.size() == 1))
    return;
  I.write(Self.Place, Does == Action::FillMatrix
                          ? sized(C.rest()).record(Kind::Buffer)
                          : Value());
}

} // namespace torchtidy::analysis
