//===- Types.cpp - Where objects keep tensors -----------------------------===//

#include "Types.h"
#include "Trace/Dies.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using namespace llvm::dwarf;

namespace torchtidy::confirm {
namespace {

/// Bounds the driver's own stack.
constexpr unsigned MaxTypeDepth = 1000;
/// What `std::function` has room for inside itself.
constexpr uint64_t LocalFunctorBytes = 16;

void markHolding(Type &First) {
  for (SmallVector<Type *> Work{&First}; !Work.empty();)
    if (Type *T = Work.pop_back_val(); !std::exchange(T->MayHold, true))
      append_range(Work, std::exchange(T->Users, {}));
}

void dependOn(Type &User, Type &Used) {
  if (Used.MayHold)
    markHolding(User);
  else if (Used.Kind != Type::Plain)
    Used.Users.push_back(&User);
}

SmallVector<DWARFDie> templateArguments(DWARFDie Class) {
  SmallVector<DWARFDie> Arguments;
  for (const DWARFDie Child : Class.children())
    if (Child.getTag() == DW_TAG_template_type_parameter)
      Arguments.push_back(typeOf(Child));
    else if (Child.getTag() == DW_TAG_GNU_template_parameter_pack)
      append_range(Arguments, templateArguments(Child));
  return Arguments;
}

bool isPart(DWARFDie Child) {
  return Child.getTag() == DW_TAG_inheritance ||
         (Child.getTag() == DW_TAG_member && !Child.find(DW_AT_declaration));
}

/// None for a virtual base, whose place depends on the complete object.
std::optional<uint64_t> placeOf(DWARFDie Part) {
  return toUnsigned(Part.find(DW_AT_data_member_location));
}

/// GCC puts underscores before the name of a lambda's capture.
StringRef memberName(DWARFDie Member) {
  StringRef Name = nameOf(Member);
  Name.consume_front("__");
  return Name == "this" ? "" : Name;
}

} // namespace

DWARFDie TypeTable::define(DWARFDie Die) const {
  if (Die && Die.find(DW_AT_signature))
    if (const DWARFDie Signed =
            Die.getAttributeValueAsReferencedDie(DW_AT_signature))
      return Signed;
  if (!Die || !isClass(Die) || !Die.find(DW_AT_declaration))
    return Die;
  const std::string Name = qualifiedName(Die);
  DWARFDie Found = Die;
  for (Binary *B : reverse(Binaries))
    if (const DWARFDie Definition = B->definitionOf(Name)) {
      if (&B->dwarf() == &Die.getDwarfUnit()->getContext())
        return Definition;
      Found = Definition;
    }
  return Found;
}

const Type *TypeTable::named(StringRef QualifiedName) {
  for (const Binary *B : Binaries)
    if (const DWARFDie Definition = B->definitionOf(QualifiedName))
      return &convert(Definition);
  return nullptr;
}

const Type &TypeTable::builtIn(Type::Shape Kind, const Type *Element) {
  Type *&T = BuiltIn[{Kind, Element}];
  if (!T) {
    T = &All.emplace_back();
    T->Kind = Kind;
    T->Element = Element;
    T->MayHold = T->Owns = Kind != Type::Plain;
    T->IsPolymorphic = Kind == Type::Opaque;
    T->Alignment = WordBytes;
    T->Bytes = Kind == Type::Tensor     ? WordBytes
               : Kind == Type::Value    ? 2 * WordBytes
               : Kind == Type::Function ? 4 * WordBytes
                                        : 0;
  }
  return *T;
}

const Type *TypeTable::managedBy(DWARFDie Manager) {
  const DWARFDie Class = define(declarationOf(Manager).getParent());
  const StringRef Name = nameOf(Class).split('<').first;
  if (!is_contained({"_Function_handler", "_Base_manager", "_Manager_external"},
                    Name))
    return nullptr;
  const SmallVector<DWARFDie> Arguments = templateArguments(Class);
  if (Arguments.size() != (Name == "_Function_handler" ? 2 : 1))
    return nullptr;
  const Type &Managed = convert(Arguments.back());
  return Name == "_Manager_external" || Managed.Owns ||
                 Managed.Bytes > LocalFunctorBytes
             ? &Managed
             : nullptr;
}

std::optional<uint64_t> TypeTable::offsetOf(DWARFDie Class,
                                            StringRef Member) const {
  Class = define(Class);
  if (!Class || !isClass(Class) || !isInLibrary(Class))
    return std::nullopt;
  for (const DWARFDie Part : Class.children())
    if (isPart(Part) && nameOf(Part) == Member)
      return placeOf(Part);
  for (const DWARFDie Part : Class.children())
    if (isPart(Part) && placeOf(Part))
      if (const std::optional<uint64_t> Inner = offsetOf(typeOf(Part), Member))
        return *placeOf(Part) + *Inner;
  return std::nullopt;
}

uint64_t TypeTable::alignmentOf(DWARFDie Die) {
  Die = define(Die);
  if (!Die)
    return 1;
  const auto [It, IsNew] = Alignments.try_emplace(Die.getDebugInfoEntry(), 1);
  if (!IsNew)
    return It->second;
  uint64_t Most = toUnsigned(Die.find(DW_AT_alignment), 1);
  if (Die.getTag() == DW_TAG_array_type)
    Most = std::max(Most, alignmentOf(typeOf(Die)));
  // Of numbers, only `long double` and the 128-bit ones need more than a word.
  else if (Die.getTag() == DW_TAG_base_type &&
           toUnsigned(Die.find(DW_AT_byte_size), 0) > WordBytes &&
           toUnsigned(Die.find(DW_AT_encoding), 0) != DW_ATE_complex_float)
    Most = std::max(Most, 2 * WordBytes);
  for (const DWARFDie Part : Die.children())
    if (isPart(Part))
      Most = std::max({Most, alignmentOf(typeOf(Part)),
                       toUnsigned(Part.find(DW_AT_alignment), 1)});
  return Alignments[Die.getDebugInfoEntry()] = Most;
}

void TypeTable::setElement(Type &T, Type::Shape Kind, Type &Element) {
  T.Kind = Kind;
  T.Element = &Element;
  dependOn(T, Element);
  // A derived class may add anything.
  if (Element.IsPolymorphic && Kind <= Type::Shared)
    markHolding(T);
}

Type &TypeTable::convert(DWARFDie Declared) {
  const SaveAndRestore Deeper(Depth, Depth + 1);
  if (Declared)
    if (Type *Known = ByEntry.lookup(Declared.getDebugInfoEntry()))
      return *Known;
  const DWARFDie Die = define(Declared);
  if (!Die || Depth > MaxTypeDepth)
    return All.emplace_back();
  if (Die != Declared && !Die.find(DW_AT_declaration)) {
    Type &Defined = convert(Die);
    ByEntry[Declared.getDebugInfoEntry()] = &Defined;
    return Defined;
  }

  Type &T = All.emplace_back();
  ByEntry[Die.getDebugInfoEntry()] = &T;
  T.Name = nameOf(Die);
  T.Bytes = toUnsigned(Die.find(DW_AT_byte_size), 0);
  T.Alignment = alignmentOf(Die);
  const Tag Kind = Die.getTag();
  if (Kind == DW_TAG_pointer_type || Kind == DW_TAG_reference_type ||
      Kind == DW_TAG_rvalue_reference_type) {
    T.Bytes = WordBytes;
    T.Kind = Type::Borrowed;
    Type &Target = convert(typeOf(Die));
    setElement(T, Type::Borrowed, Target);
    // A reference to a tensor is another name for it, and holds nothing.
    if (Kind != DW_TAG_pointer_type && Target.Kind == Type::Tensor)
      T.Kind = Type::Plain;
  } else if (Kind == DW_TAG_array_type) {
    describeArray(Die, T);
  } else if (isClass(Die)) {
    // Until it is known, so that a pointer back to it waits for the outcome.
    T.Kind = Type::Record;
    T.IsPolymorphic = Die.find({DW_AT_containing_type, DW_AT_declaration}) &&
                      !StringRef(qualifiedName(Die)).starts_with("std::");
    const std::string Name = isInLibrary(Die) ? qualifiedName(Die) : "";
    if (describeLibTorch(Name, Die, T) || describeStandard(Name, Die, T))
      T.Owns = true;
    else
      describeMembers(Die, T);
  }
  return T;
}

void TypeTable::describeArray(DWARFDie Die, Type &T) {
  T.Kind = Type::Array;
  Type &Element = convert(typeOf(Die));
  T.Bytes = Element.Bytes;
  T.Owns = Element.Owns;
  for (const DWARFDie Range : Die.children())
    if (const auto Last = toUnsigned(Range.find(DW_AT_upper_bound)))
      T.Bytes *= *Last + 1;
    else
      T.Bytes *= toUnsigned(Range.find(DW_AT_count), 0);
  setElement(T, Type::Array, Element);
}

bool TypeTable::describeLibTorch(StringRef Name, DWARFDie Die, Type &T) {
  const StringRef Template = Name.split('<').first;
  const bool IsDeclared = Die.find(DW_AT_declaration).has_value();
  const bool IsCounted =
      Template == "c10::intrusive_ptr" && Name.ends_with(">");
  if (Name == "at::Tensor" || Name == "at::TensorBase" ||
      (IsCounted && Name.starts_with("c10::intrusive_ptr<c10::TensorImpl,"))) {
    T.Kind = Type::Tensor;
    T.Bytes = WordBytes;
  } else if (Name == "c10::IValue") {
    T.Kind = Type::Value;
    T.Bytes = 2 * WordBytes;
  } else if (Name == "torch::nn::Module") {
    T.Kind = Type::Module;
  } else if (Name == "torch::optim::Optimizer") {
    T.Kind = Type::Optimizer;
  } else if (IsCounted || Name == "torch::jit::Module" ||
             Name == "torch::jit::Object") {
    T.Kind = Type::Shared;
    T.Element = &builtIn(Type::Opaque);
  } else if (IsDeclared && (Name.starts_with("torch::nn::") ||
                            Name.starts_with("torch::optim::"))) {
    T.Kind = Type::Opaque;
  } else {
    return false;
  }
  T.IsPolymorphic = T.Kind >= Type::Module;
  markHolding(T);
  return true;
}

bool TypeTable::describeStandard(StringRef Name, DWARFDie Die, Type &T) {
  if (!Name.consume_front("std::") && !Name.starts_with("c10::optional<"))
    return false;
  Name.consume_front("__cxx11::");
  Name.consume_front("__cxx1998::");
  // A class inside a template is not that template.
  if (Name != T.Name && !Name.starts_with("c10::"))
    return false;
  struct Layout {
    Type::Shape Kind = Type::Plain;
    /// The member where its state is, and the argument that is its element.
    StringRef Member;
    size_t Argument = 0;
  };
  const Layout Known =
      StringSwitch<Layout>(T.Name.split('<').first)
          .Case("vector", {Type::Vector, "_M_start"})
          .Case("deque", {Type::Deque, "_M_start"})
          .Case("list", {Type::List, "_M_node"})
          .Case("forward_list", {Type::Chain, "_M_head"})
          .Case("_Hashtable", {Type::Chain, "_M_before_begin", 1})
          .Case("_Rb_tree", {Type::Tree, "_M_header", 1})
          .Case("shared_ptr", {Type::Shared})
          .Case("unique_ptr", {Type::Unique})
          .Case("reference_wrapper", {Type::Borrowed})
          .Case("optional",
                {Type::Optional,
                 Name.starts_with("c10::") ? "init_" : "_M_engaged"})
          .Case("variant", {Type::Variant, "_M_index"})
          .Case("function", {Type::Function})
          .Case("any", {Type::Any})
          .Default({});
  if (Known.Kind == Type::Plain)
    return false;
  if (Known.Kind == Type::Function || Known.Kind == Type::Any) {
    T.Kind = Known.Kind;
    T.Bytes = (Known.Kind == Type::Any ? 2 : 4) * WordBytes;
    markHolding(T);
    return true;
  }

  const SmallVector<DWARFDie> Arguments = templateArguments(Die);
  const std::optional<uint64_t> Offset =
      Known.Member.empty() ? 0 : offsetOf(Die, Known.Member);
  if (!Offset || Arguments.size() <= Known.Argument)
    return true;
  T.Offset = *Offset;
  if (Known.Kind == Type::Optional || Known.Kind == Type::Variant) {
    T.Kind = Known.Kind;
    for (const DWARFDie Argument : Arguments) {
      Type &Alternative = convert(Argument);
      T.Fields.push_back(
          {"",
           Known.Member == "init_" ? offsetOf(Die, "storage_").value_or(0) : 0,
           &Alternative});
      dependOn(T, Alternative);
    }
    return true;
  }
  DWARFDie Element = Arguments[Known.Argument];
  Type::Shape Kind = Known.Kind;
  if (Kind == Type::Unique) {
    // The deleter comes first.
    T.Offset = T.Bytes - WordBytes;
    if (Element && Element.getTag() == DW_TAG_array_type &&
        nameOf(Arguments.back()).starts_with("default_delete<")) {
      Kind = Type::UniqueArray;
      Element = typeOf(Element);
    }
  }
  setElement(T, Kind, convert(Element));
  return true;
}

void TypeTable::describeMembers(DWARFDie Die, Type &T) {
  const bool IsLibrary = isInLibrary(Die);
  T.IsPolymorphic |= Die.find(DW_AT_containing_type).has_value();
  for (const DWARFDie Part : Die.children()) {
    if (!isPart(Part))
      continue;
    const bool IsBase = Part.getTag() == DW_TAG_inheritance;
    const std::optional<uint64_t> Offset = placeOf(Part);
    if (IsBase && !Offset) {
      // Of virtual bases, LibTorch's are found.
      T.Fields.push_back({"", 0, &builtIn(Type::Opaque)});
      T.IsPolymorphic = true;
      markHolding(T);
    }
    if (!Offset)
      continue;
    // A library's raw pointers are iterators, weak references and the like.
    const DWARFDie Declared = typeOf(Part);
    if (IsLibrary && Declared && Declared.getTag() == DW_TAG_pointer_type &&
        !is_contained({"first", "second", "_M_head_impl"}, nameOf(Part)))
      continue;
    Type &Of = convert(Declared);
    T.Owns |= Of.Owns;
    T.IsPolymorphic |= IsBase && Of.IsPolymorphic;
    if (Of.Kind == Type::Plain)
      continue;
    T.Fields.push_back(
        {IsLibrary || IsBase ? "" : memberName(Part), *Offset, &Of});
    dependOn(T, Of);
  }
}

} // namespace torchtidy::confirm
