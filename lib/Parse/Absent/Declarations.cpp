//===- Declarations.cpp - Writing the header of guesses -------------------===//
//
// Each name is declared once in a namespace of ours, and brought to where the
// code looks for it. So `Image` and `lib::Image` are one type, and no guess can
// be mistaken for a function that the model knows.
//
//===----------------------------------------------------------------------===//

#include "Uses.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace torchtidy::driver::absent {
namespace {

enum class Form : uint8_t {
  Namespace,
  Type,
  /// A type that only shares its name with a base class of another library.
  Namesake,
  Function,
  Value,
  Label,
};

bool hasBaseClass(const Entity &Scope, const std::string &Name) {
  return any_of(Scope.Inner, [&](const auto &One) {
    return (One.first == Name && One.second.is(Entity::BaseClass)) ||
           hasBaseClass(One.second, Name);
  });
}

Form formOf(const Entity &E, bool InClass) {
  if (E.is(Entity::Type | Entity::BaseClass) ||
      (!E.Inner.empty() &&
       (InClass || E.Arguments || E.is(Entity::Function | Entity::Value))))
    return Form::Type;
  if (!E.Inner.empty() || E.is(Entity::Namespace))
    return InClass ? Form::Type : Form::Namespace;
  if (E.is(Entity::Label))
    return Form::Label;
  return E.Arguments || E.Roles == Entity::Function ? Form::Function
                                                    : Form::Value;
}

void merge(Entity &Into, const Entity &Other) {
  Into.Roles |= Other.Roles;
  if (!Into.Arguments)
    Into.Arguments = Other.Arguments;
  for (const auto &[Name, One] : Other.Inner)
    merge(Into.Inner[Name], One);
}

class Writer {
public:
  Writer(raw_ostream &OS, const Entity &Global) : OS(OS), Global(Global) {}

  /// Returns the `using` declarations for what is in `Scope`.
  std::string gather(const Entity &Scope, const Entity *Library = nullptr) {
    std::string Text;
    for (const auto &[Name, One] : Scope.Inner) {
      Form Is = One.Exists ? Form::Namespace : formOf(One, false);
      if (Is == Form::Type && Library && !hasBaseClass(*Library, Name) &&
          any_of(make_second_range(Global.Inner),
                 [&Name = Name](const Entity &Other) {
                   return hasBaseClass(Other, Name);
                 }))
        Is = Form::Namesake;
      if (Is == Form::Namespace) {
        Text += "namespace " + Name + " {\n" +
                gather(One, Library ? Library : &One) + "}\n";
      } else if (One.Roles || !One.Inner.empty()) {
        merge(Shared[{Is, Name}], One);
        Text += formatv("using ::libtorch_tidy::{0}::{1};\n", folder(Is), Name);
      }
    }
    return Text;
  }

  void writeShared() {
    for (const auto &[Key, One] : Shared) {
      OS << "namespace " << folder(Key.first) << " { ";
      write(Key.first, Key.second, One, /*InClass=*/false);
      OS << "}\n";
    }
  }

private:
  static StringRef folder(Form Is) {
    return Is == Form::Type       ? "types"
           : Is == Form::Namesake ? "namesakes"
           : Is == Form::Function ? "functions"
           : Is == Form::Label    ? "labels"
                                  : "values";
  }

  void write(Form Is, StringRef Name, const Entity &E, bool InClass) {
    if (Is == Form::Function)
      OS << formatv("LIBTORCH_TIDY_FUNCTION({0}, {1}, ) ",
                    InClass ? "static" : "", Name);
    else if (Is == Form::Value)
      OS << formatv("{0} ::libtorch_tidy::Unknown {1}; ",
                    InClass ? "static" : "extern", Name);
    else if (Is == Form::Label)
      OS << formatv("enum : int {{ {0} = {1} }; ", Name, NextLabel++);
    if (Is != Form::Type && Is != Form::Namesake)
      return;
    // Clang would try to deduce the pack from the argument for a real template.
    if (E.is(Entity::PackParameter) && !E.is(Entity::BaseClass) &&
        E.Inner.empty() && !is_contained(*E.Arguments, true)) {
      write(Is, (Name + "_any").str(), {}, InClass);
      OS << formatv("template <class...> using {0} = {0}_any; ", Name);
      return;
    }
    if (E.Arguments) {
      OS << "template <";
      for (const bool IsValue : *E.Arguments)
        OS << (IsValue ? "auto = 0, " : "class = void, ");
      OS << "class...> ";
    }
    OS << formatv("struct {0} : ::libtorch_tidy::{1} {{ "
                  "LIBTORCH_TIDY_CONSTRUCTORS({0}) ",
                  Name, E.is(Entity::BaseClass) ? "Base" : "Unknown");
    for (const auto &[Member, One] : E.Inner)
      if (Member != Name)
        write(formOf(One, true), Member, One, /*InClass=*/true);
    OS << "}; ";
  }

  raw_ostream &OS;
  const Entity &Global;
  std::map<std::pair<Form, std::string>, Entity> Shared;
  /// Far from the labels that are known. Lowering never takes it for a number.
  unsigned NextLabel = 1 << 20;
};

} // namespace

std::string declare(const Entity &Global, const Guesses &Rest) {
  std::string Text;
  raw_string_ostream OS(Text);
  OS << "#pragma clang system_header\n";
  for (const StringRef Header : Rest.Headers)
    OS << formatv("#if __has_include({0})\n#include {0}\n#endif\n", Header);
  OS << "#include <libtorch-tidy/unknown.h>\nnamespace libtorch_tidy {\n"
        "struct Base { LIBTORCH_TIDY_CONSTRUCTORS(Base) virtual ~Base();\n";
  for (const StringRef Name : Rest.Inherited) {
    const auto Form = Rest.Members.find(Name.str());
    OS << formatv("LIBTORCH_TIDY_{0}({1})\n",
                  Form == Rest.Members.end() ? "FIELD" : Form->second, Name);
  }
  OS << "};\n";
  Writer Out(OS, Global);
  const std::string Usings = Out.gather(Global);
  Out.writeShared();
  OS << "}\n" << Usings;
  for (const StringRef Whole : Rest.Undefined) {
    const StringRef Name = Whole.substr(Whole.rfind(':') + 1),
                    Scope = Whole.drop_back(Name.size()).rtrim(':');
    const std::string Class = formatv(
        "struct [[clang::annotate(\"{1}\")]] {0} : ::libtorch_tidy::Unknown {{ "
        "LIBTORCH_TIDY_CONSTRUCTORS({0}) };\n",
        Name, GuessedNamespace);
    OS << (Scope.empty()
               ? Class
               : formatv("namespace {0} {{ {1} }\n", Scope, Class).str());
  }
  for (const auto &[Name, Definition] : Rest.Macros)
    OS << "#define " << Name << Definition << '\n';
  return Text;
}

} // namespace torchtidy::driver::absent

std::string torchtidy::driver::Guesses::memberText() const {
  std::string Text;
  for (const auto &[Name, Form] : Members)
    Text +=
        formatv("#ifndef {0}\nLIBTORCH_TIDY_{1}({0})\n#endif\n", Name, Form);
  return Text;
}
