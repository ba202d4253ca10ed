//===- TensorWords.cpp - Telling tensor code by its words -----------------===//

#include "TensorWords.h"

using namespace llvm;

namespace torchtidy::driver {

/// An alias of an alias takes a round for each step that goes against the
/// files' order.
static constexpr unsigned MaxRounds = 4;

/// What LibTorch has in the place of the standard library's, or of a number.
static bool isUtility(StringRef Name) {
  return Name.starts_with("Float8") ||
         is_contained({"optional", "nullopt", "make_optional", "irange", "str",
                       "string_view", "ArrayRef", "IntArrayRef", "SmallVector",
                       "Half", "BFloat16", "complex", "acc_type", "opmath_type",
                       "Error", "detail", "guts", "util"},
                      Name);
}

static bool isClassHead(const TextDeclaration &D, const FileText &File) {
  const ArrayRef<TextDeclaration> All = File.Code.Declarations;
  return &D != &All.back() && !(&D)[1].Owners.empty() &&
         &All[(&D)[1].Owners.back()] == &D;
}

TensorWords::TensorWords(ArrayRef<const FileText *> Files) {
  for (const FileText *File : Files)
    learnOfTensor(*File);
  bool Grew = true;
  for (unsigned Round = 0; Round < MaxRounds && std::exchange(Grew, false);
       ++Round)
    for (const FileText *File : Files) {
      Grew |= learnMacros(*File);
      for (const TextDeclaration &D : File->Code.Declarations)
        Grew |= learn(D, *File);
    }
}

void TensorWords::learnOfTensor(const FileText &File) {
  for (const TextDeclaration &D : File.Code.Declarations) {
    HasOtherTensor |= D.Class == "Tensor";
    for (const auto &[T, Next] : zip(D.Tokens, drop_begin(D.Tokens)))
      if (T == "namespace" || Next == "::") {
        const StringRef Name = Next == "::" ? T.Text : Next.Text;
        if (Name == "torch" || Name == "at")
          NameTorch.insert(&File);
        HasOtherTensor |= T == "namespace" &&
                          is_contained({"tensorflow", "cute", "paddle", "phi",
                                        "ov", "MNN", "tvm", "Eigen"},
                                       Name);
      }
  }
}

bool TensorWords::definesTensorCode(ArrayRef<TextToken> Line,
                                    const FileText &File) const {
  return Line[0] == "define" && Line.size() > 2 &&
         signOf(Line.drop_front(2), File) == Sign::Strong;
}

bool TensorWords::learnMacros(const FileText &File) {
  bool Grew = false;
  for (const ArrayRef<TextToken> Line : File.Code.Directives) {
    if (Line[0].Text != "define" || Line.size() < 3)
      continue;
    if (definesTensorCode(Line, File))
      Grew |= Strong.insert(Line[1].Text).second;
    for (StringSet<> *Side : {&OnDevice, &OnHost})
      if (any_of(Line.drop_front(2),
                 [&](const TextToken &T) { return Side->contains(T.Text); }))
        Grew |= Side->insert(Line[1].Text).second;
  }
  return Grew;
}

bool TensorWords::learn(const TextDeclaration &D, const FileText &File) {
  const ArrayRef<TextToken> Head = D.head();
  if (Head.size() < 3)
    return false;
  if (Head[0] == "namespace")
    return Head.size() > 3 && Head[2] == "=" &&
           Namespaces.contains(Head[3].Text) &&
           Namespaces.insert(Head[1].Text).second;
  if (Head[0] == "TORCH_MODULE")
    return Strong.insert(Head[2].Text).second;
  const Sign Found = signOf(Head, File);
  if (Found == Sign::None || Head[1] == "namespace" || runsOnlyOnDevice(Head))
    return false;
  bool Grew = false;
  if (isClassHead(D, File)) {
    StringSet<> &Own = Members[(&D)[1].Class];
    for (const TextToken &T : Head)
      if (const auto Base = Members.find(T.Text);
          Base != Members.end() && &Base->second != &Own)
        for (const StringRef Name : Base->second.keys())
          Grew |= Own.insert(Name).second;
    return Weak.insert((&D)[1].Class).second || Grew;
  }
  const bool IsAlias =
      is_contained(Head, "using") || is_contained(Head, "typedef");
  const bool IsFunction = !IsAlias && is_contained(Head, "(");
  // Whatever takes an object that holds a tensor would be too much.
  if (IsFunction && Found == Sign::Weak)
    return false;
  const StringRef Class = classOf(D);
  const bool IsMember = !D.Class.empty() || Members.contains(Class);
  if (!D.Class.empty() && !IsFunction && !IsAlias)
    Grew |= Weak.insert(D.Class).second;
  for (const StringRef Name : D.names())
    if (Name != "operator" && Name != "Tensor")
      Grew |= (IsMember                           ? Members[Class]
               : IsAlias && Found == Sign::Strong ? Strong
                                                  : Weak)
                  .insert(Name)
                  .second;
  return Grew;
}

Sign TensorWords::signAt(ArrayRef<TextToken> Tokens, size_t I,
                         const FileText &File, const StringSet<> *Own) const {
  const auto Near = [&](int Step) {
    return I + Step < Tokens.size() ? Tokens[I + Step].Text : StringRef();
  };
  const StringRef Word = Tokens[I].Text, Before = Near(-1);
  if (!Tokens[I].IsWord)
    return Word == "<<" && Near(1) == "<" && Before != "operator" ? Sign::Weak
                                                                  : Sign::None;
  if (Before == "." ||
      (Before == "->" && Near(-2) != "this" && Near(1) != "::"))
    return Sign::None;
  if (Near(1) == "::" && Namespaces.contains(Word))
    return isUtility(Near(2)) ? Sign::None : Sign::Strong;
  if (Word == "Tensor")
    return Before != "::" && Near(1) != "<" &&
                   (Before != ">" || Near(1) != "(") &&
                   (!HasOtherTensor || NameTorch.contains(&File))
               ? Sign::Strong
               : Sign::None;
  if (Before == "::" && Near(-2) == "std")
    return Sign::None;
  if (Strong.contains(Word))
    return Before == "::" ? Sign::Weak : Sign::Strong;
  return Weak.contains(Word) || (Own && Own->contains(Word)) ? Sign::Weak
                                                             : Sign::None;
}

Sign TensorWords::signOf(ArrayRef<TextToken> Tokens,
                         const FileText &File) const {
  Sign Most = Sign::None;
  for (size_t I = 0; I < Tokens.size() && Most != Sign::Strong; ++I)
    Most = std::max(Most, signAt(Tokens, I, File, nullptr));
  return Most;
}

bool TensorWords::runsOnlyOnDevice(ArrayRef<TextToken> Head) const {
  bool Device = false, Host = false;
  for (const TextToken &T : Head) {
    if (T.Depth != Head[0].Depth)
      continue;
    // A library's macro, such as CUTLASS_DEVICE or C10_HOST_DEVICE.
    const bool IsMarker = T.Text.contains("_DEVICE") &&
                          T.Text == T.Text.upper() &&
                          (&T == &Head.back() || (&T)[1].IsWord);
    Device |= IsMarker || OnDevice.contains(T.Text);
    Host |= (IsMarker && T.Text.contains("HOST")) || OnHost.contains(T.Text);
  }
  return Device && !Host;
}

/// Adds the variables that `Statement` declares.
static void addLocals(ArrayRef<TextToken> Statement, StringSet<> &Locals) {
  for (size_t I = 1; I + 1 < Statement.size(); ++I)
    if (const TextToken &Type = Statement[I - 1];
        Statement[I].IsWord &&
        (Type.IsWord || is_contained({"&", "&&", "*", ">", ">>"}, Type.Text)) &&
        !is_contained({"int", "int64_t", "size_t", "bool", "float", "double",
                       "return", "void"},
                      Type.Text) &&
        is_contained({"=", "(", "{", ",", ")", ";", ":"},
                     Statement[I + 1].Text))
      Locals.insert(Statement[I].Text);
}

SignsByArm TensorWords::signsOf(const TextDeclaration &D,
                                const FileText &File) const {
  SignsByArm Signs;
  if (runsOnlyOnDevice(D.head()))
    return Signs;
  const auto Class = Members.find(classOf(D));
  const StringSet<> *Own = Class == Members.end() ? nullptr : &Class->second;
  const bool HasArms = any_of(File.Arms, [&](const Arm &A) {
    return File.beginOf(D) < A.End && A.End < File.endOf(D);
  });
  // In `#ifdef X  y.relu();  #endif`, only the declaration of `y` tells.
  StringSet<> Locals;
  size_t Start = 0;
  bool InTensorStatement = false;
  for (const auto [I, T] : enumerate(D.Tokens)) {
    Sign Here = signAt(D.Tokens, I, File, Own);
    if (Here == Sign::None && Locals.contains(T.Text))
      Here = Sign::Weak;
    if (Here != Sign::None)
      if (const Arm *In = File.armOf(T); !In || !In->isDead()) {
        Signs[In] = std::max(Signs[In], Here);
        InTensorStatement = true;
      }
    if (HasArms && is_contained({";", "{", "}"}, T.Text)) {
      if (std::exchange(InTensorStatement, false))
        addLocals(ArrayRef(D.Tokens).slice(Start, I + 1 - Start), Locals);
      Start = I + 1;
    }
  }
  return Signs;
}

} // namespace torchtidy::driver
