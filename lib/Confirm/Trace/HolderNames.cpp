//===- HolderNames.cpp - Name the container that a tensor is kept in ------===//
//
// The shim records chains of offsets that lead to a tensor, knowing nothing of
// types. Stale stack slots and neighbouring objects give false ones. A chain is
// believed if it starts at a variable in scope and follows that variable's
// type to a container of tensors.
//
//===----------------------------------------------------------------------===//

#include "DebugInfo.h"
#include "Dies.h"
#include "llvm/DebugInfo/DWARF/DWARFCompileUnit.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/LEB128.h"

using namespace llvm;
using namespace llvm::dwarf;

namespace torchtidy::confirm {
namespace {

/// Types may be recursive, and the standard library's nest about ten deep.
constexpr int MaxTypeDepth = 24;
constexpr int MaxElementDepth = 8;
constexpr int64_t PointerBytes = 8;

bool isPointer(DWARFDie Type) {
  return is_contained({DW_TAG_pointer_type, DW_TAG_reference_type,
                       DW_TAG_rvalue_reference_type},
                      Type.getTag());
}

bool isLibraryType(DWARFDie Type) {
  while (Type.getParent() && Type.getParent().getParent())
    Type = Type.getParent();
  return Type.getTag() == DW_TAG_namespace &&
         is_contained({"std", "__gnu_cxx", "c10", "at", "torch"}, nameOf(Type));
}

bool isContainer(DWARFDie Type) {
  return isLibraryType(Type) &&
         is_contained({"vector", "deque", "list", "forward_list", "map",
                       "multimap", "unordered_map", "unordered_multimap"},
                      nameOf(Type).split('<').first);
}

bool mayHoldTensors(DWARFDie Type, int Depth = 0) {
  if (!Type || Depth > MaxElementDepth)
    return false;
  StringRef Name = nameOf(Type);
  if (Name == "Tensor" || Name.contains("at::Tensor"))
    return true;
  if (isPointer(Type) || Type.getTag() == DW_TAG_array_type)
    return mayHoldTensors(typeOf(Type), Depth + 1);
  // A library template holds its arguments, and the user's class its members.
  bool IsLibrary = isLibraryType(Type);
  return any_of(Type.children(), [&](DWARFDie Child) {
    Tag Kind = Child.getTag();
    return (IsLibrary ? Kind == DW_TAG_template_type_parameter
                      : Kind == DW_TAG_member || Kind == DW_TAG_inheritance) &&
           !nameOf(typeOf(Child)).starts_with("allocator<") &&
           mayHoldTensors(typeOf(Child), Depth + 1);
  });
}

/// Follows `Offset` into an object of `Type` and `Rest` through its pointers.
/// Returns the members on the way to a container, such as ".memory.items".
std::optional<std::string> follow(DWARFDie Type, int64_t Offset,
                                  ArrayRef<int64_t> Rest, int Depth = 0) {
  if (!Type || Depth > MaxTypeDepth || Offset < 0 ||
      static_cast<uint64_t>(Offset) >=
          Type.getTypeSize(PointerBytes).value_or(0))
    return std::nullopt;
  if (isContainer(Type))
    return !Rest.empty() && mayHoldTensors(Type) ? std::optional("")
                                                 : std::nullopt;
  if (Type.getTag() == DW_TAG_array_type)
    return mayHoldTensors(Type) ? std::optional("") : std::nullopt;
  if (isPointer(Type))
    return Rest.empty()
               ? std::nullopt
               : follow(typeOf(Type), Rest[0], Rest.drop_front(), Depth + 1);

  for (DWARFDie Member : Type.children()) {
    auto Start = toUnsigned(Member.find(DW_AT_data_member_location));
    if (!Start)
      continue;
    if (auto Tail = follow(typeOf(Member), Offset - *Start, Rest, Depth + 1))
      return isLibraryType(Type) || nameOf(Member).empty()
                 ? *Tail
                 : ("." + nameOf(Member) + *Tail).str();
  }
  return std::nullopt;
}

std::string describe(DWARFDie Variable, int64_t Offset,
                     ArrayRef<int64_t> Rest) {
  auto Members = follow(typeOf(Variable), Offset, Rest);
  if (!Members || nameOf(Variable).empty() || nameOf(Variable).starts_with("_"))
    return "";
  if (nameOf(Variable) != "this")
    return nameOf(Variable).str() + *Members;
  // A container's own `this` has no name that the user would know.
  return Members->empty() ? "" : Members->substr(1);
}

/// Where the variables of one x86-64 frame are, as offsets from its bottom.
class FrameLayout {
public:
  FrameLayout(DWARFDie Function, uint64_t Address, int64_t Bytes)
      : Address(Address), FramePointer(Bytes - 2 * PointerBytes) {
    auto Base = toBlock(Function.find(DW_AT_frame_base));
    uint8_t Op = Base && Base->size() == 1 ? Base->front() : 0;
    FrameBase = Op == DW_OP_reg7 ? 0 : Op == DW_OP_reg6 ? FramePointer : Bytes;
  }

  std::string search(DWARFDie Scope, ArrayRef<int64_t> Offsets) const {
    for (DWARFDie Child : Scope.children()) {
      std::string Name;
      Tag Kind = Child.getTag();
      if (Kind == DW_TAG_variable || Kind == DW_TAG_formal_parameter) {
        if (std::optional<int64_t> Start = startOf(Child))
          Name = describe(Child, Offsets[0] - *Start, Offsets.drop_front());
      } else if (Kind != DW_TAG_subprogram &&
                 Child.addressRangeContainsAddress(Address)) {
        Name = search(Child, Offsets);
      }
      if (!Name.empty())
        return Name;
    }
    return "";
  }

private:
  /// Of a variable in pieces, where its first piece is.
  std::optional<int64_t> startOf(DWARFDie Variable) const {
    if (!Variable.find(DW_AT_location))
      return std::nullopt;
    for (const DWARFLocationExpression &L :
         expectedToOptional(Variable.getLocations(DW_AT_location))
             .value_or(DWARFLocationExpressionsVector())) {
      if (L.Expr.size() < 2 ||
          (L.Range && (Address < L.Range->LowPC || Address >= L.Range->HighPC)))
        continue;
      unsigned Length = 0;
      int64_t Offset = decodeSLEB128(L.Expr.begin() + 1, &Length, L.Expr.end());
      if (1 + Length < L.Expr.size() && L.Expr[1 + Length] != DW_OP_piece)
        continue;
      if (L.Expr[0] == DW_OP_fbreg)
        return FrameBase + Offset;
      if (L.Expr[0] == DW_OP_breg6)
        return FramePointer + Offset;
      if (L.Expr[0] == DW_OP_breg7)
        return Offset;
    }
    return std::nullopt;
  }

  uint64_t Address;
  int64_t FramePointer;
  int64_t FrameBase;
};

} // namespace

std::string DebugInfo::holderName(const HolderPath &Path) {
  if (File.getBinary()->getArch() != Triple::x86_64)
    return "";
  ArrayRef<int64_t> Offsets = Path.Offsets;
  if (Path.FrameBytes) {
    uint64_t Call = Path.Address - 1;
    DWARFDie Function = concreteFunction(functionAt(Call));
    return Function ? FrameLayout(Function, Call, Path.FrameBytes)
                          .search(Function, Offsets)
                    : "";
  }

  uint64_t Address = Path.Address + Offsets[0];
  for (object::ELFSymbolRef Symbol : File.getBinary()->symbols()) {
    uint64_t Start = expectedToOptional(Symbol.getAddress()).value_or(0);
    if (Address - Start >= Symbol.getSize())
      continue;
    if (DWARFCompileUnit *Unit = Dwarf->getCompileUnitForDataAddress(Start))
      if (DWARFDie Variable = Unit->getVariableForAddress(Start))
        return describe(Variable, Address - Start, Offsets.drop_front());
  }
  return "";
}

} // namespace torchtidy::confirm
