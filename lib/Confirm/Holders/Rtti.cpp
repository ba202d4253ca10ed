//===- Rtti.cpp - What a polymorphic object really is ---------------------===//

#include "Rtti.h"
#include "Trace/Dies.h"
#include "llvm/Demangle/Demangle.h"

using namespace llvm;

namespace torchtidy::confirm {
namespace {

constexpr size_t MaxBases = 64;
constexpr uint64_t MaxVirtualFunctions = 64;

/// `Impl` for `app::Impl<std::pair<int, int>>`.
StringRef lastComponent(StringRef Name) {
  for (int Depth = 0; Name.ends_with(">") || (Depth && !Name.empty());
       Name = Name.drop_back())
    Depth += (Name.back() == '>') - (Name.back() == '<');
  return Name.substr(Name.rfind(':') + 1);
}

} // namespace

std::string RttiReader::nameIn(uint64_t TypeInfo) {
  // A star marks a type that is local to its source file.
  return StringRef(Memory.text(Memory.word(TypeInfo + WordBytes)))
      .ltrim('*')
      .str();
}

void RttiReader::addBases(uint64_t TypeInfo, uint64_t Complete, int64_t Offset,
                          DynamicClass &Into) {
  // The type information's own class says what follows the name.
  const std::string Form =
      nameIn(Memory.word(Memory.word(TypeInfo) - WordBytes));
  if (!StringRef(Form).starts_with("N10__cxxabiv1") ||
      Into.Bases.size() >= MaxBases)
    return;
  Into.Bases.push_back({nameIn(TypeInfo), Offset});
  const uint64_t Rest = TypeInfo + 2 * WordBytes;
  if (StringRef(Form).contains("__si_class"))
    return addBases(Memory.word(Rest), Complete, Offset, Into);
  if (!StringRef(Form).contains("__vmi_class"))
    return;
  const uint64_t Count =
      std::min<uint64_t>(Memory.get<uint32_t>(Rest + 4), MaxBases);
  for (uint64_t I = 0; I < Count; ++I) {
    const uint64_t Entry = Rest + (1 + 2 * I) * WordBytes;
    const auto Flags = Memory.get<int64_t>(Entry + WordBytes);
    int64_t Distance = Flags >> 8;
    // A virtual base's distance is kept in the virtual table.
    if (Flags & 1)
      Distance = Memory.get<int64_t>(Memory.word(Complete + Offset) + Distance);
    addBases(Memory.word(Entry), Complete, Offset + Distance, Into);
  }
}

const Type *RttiReader::describe(uint64_t Table, const std::string &Mangled) {
  const std::string Demangled = demangle("_ZTS" + Mangled);
  StringRef Name = Demangled;
  if (!Name.consume_front("typeinfo name for "))
    return nullptr;
  // Compilers spell template arguments and local classes in their own ways, so
  // the class is found through a function of its own.
  const bool IsTemplate = Name.ends_with(">");
  for (uint64_t I = 0; I < MaxVirtualFunctions; ++I) {
    const uint64_t Code = Memory.word(Table + I * WordBytes);
    if (const Mapping *In = Memory.mappingAt(Code); !In || !In->Executable)
      break;
    const LoadedBinary *B = binaryAt(Code, Binaries, Memory);
    const DWARFDie Function =
        B ? B->File->functionAt(Code - B->Image.Bias) : DWARFDie();
    const DWARFDie Class =
        Function ? declarationOf(Function).getParent() : DWARFDie();
    if (!Class || !isClass(Class) ||
        nameOf(Class).split('<').first != lastComponent(Name))
      continue;
    // A base class may have the same name in another namespace.
    const std::string Found = qualifiedName(Class);
    if (IsTemplate || Found.empty() || Found == Name ||
        StringRef(Found).contains('@') || StringRef(Found).contains('<'))
      return &Types.get(Class);
  }
  return Types.named(Name);
}

const DynamicClass *RttiReader::classOf(uint64_t Object) {
  const uint64_t Table = Memory.word(Object);
  const auto [It, IsNew] = ByTable.try_emplace(Table);
  DynamicClass &Class = It->second;
  if (IsNew) {
    Class.ToComplete = Memory.get<int64_t>(Table - 2 * WordBytes);
    const uint64_t Complete = Object + Class.ToComplete;
    addBases(Memory.word(Table - WordBytes), Complete, 0, Class);
    if (!Class.Bases.empty())
      Class.Described = describe(Memory.word(Complete), Class.Bases[0].Mangled);
  }
  return Class.Bases.empty() ? nullptr : &Class;
}

} // namespace torchtidy::confirm
