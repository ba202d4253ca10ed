//===- Flags.cpp - Reading a compiler's command line ----------------------===//

#include "libtorch-tidy/Project/Flags.h"
#include "CompilerCall.h"
#include "Nvcc.h"
#include "ResponseFiles.h"
#include "libtorch-tidy/Support/Paths.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Option/ArgList.h"
#include "llvm/Support/FileSystem.h"

#if LLVM_VERSION_MAJOR < 22
#include "clang/Driver/Options.h"
using clang::driver::getDriverOptTable;
using namespace clang::driver::options;
#else
#include "clang/Options/Options.h"
using clang::getDriverOptTable;
using namespace clang::options;
#endif

using namespace llvm;

namespace torchtidy::driver {
namespace {

/// Which of Clang's tables of options applies.
enum class Syntax : unsigned {
  Gnu = ClangOption,
  Msvc = CLOption,
  /// What `-Xclang` wraps.
  Frontend = CC1Option,
};

/// A later version makes Clang's omp.h rely on pragmas.
constexpr StringLiteral GccOpenMP = "201511";

/// Whether the option is one of these, or is in one of these groups.
bool isAnyOf(const opt::Arg &A, std::initializer_list<ID> Options) {
  return any_of(Options, [&](ID One) { return A.getOption().matches(One); });
}

/// Flags that both GCC and Clang take and that change what the code means.
bool isLanguageFlag(const opt::Arg &A) {
  return isAnyOf(A, {OPT_std_EQ, OPT_stdlib_EQ, OPT_nostdinc, OPT_nostdincxx,
                     OPT_pthread, OPT_march_EQ, OPT_m_x86_Features_Group}) ||
         isAnyOf(A, {OPT_ftemplate_depth_EQ, OPT_fconstexpr_depth_EQ}) ||
         isAnyOf(A, {OPT_fexceptions,
                     OPT_fno_exceptions,
                     OPT_frtti,
                     OPT_fno_rtti,
                     OPT_fsigned_char,
                     OPT_fno_signed_char,
                     OPT_funsigned_char,
                     OPT_fno_unsigned_char,
                     OPT_fchar8__t,
                     OPT_fno_char8__t,
                     OPT_fms_extensions,
                     OPT_fno_ms_extensions,
                     OPT_faccess_control,
                     OPT_fno_access_control,
                     OPT_foperator_names,
                     OPT_fno_operator_names,
                     OPT_fsized_deallocation,
                     OPT_fno_sized_deallocation,
                     OPT_fdeclspec,
                     OPT_fno_declspec});
}

/// Files, and flags that change only the output. They would split preambles for
/// nothing.
bool isOutputFlag(const opt::Arg &A) {
  return A.getOption().hasFlag(LinkerInput) ||
         isAnyOf(A, {OPT_INPUT, OPT__DASH_DASH, OPT_o, OPT_w, OPT_pipe,
                     OPT_include_pch, OPT_arch, OPT__param, OPT_mllvm,
                     OPT_driver_mode}) ||
         isAnyOf(A, {OPT_Action_Group, OPT_W_Group, OPT_pedantic_Group,
                     OPT_DebugInfo_Group, OPT_M_Group, OPT_Link_Group});
}

/// How the names of the macros begin that a flag for code generation defines.
std::vector<std::string> macrosOf(const opt::Arg &A) {
  if (isAnyOf(A, {OPT_O_Group, OPT_ffast_math, OPT_fno_fast_math,
                  OPT_ffinite_math_only, OPT_fno_finite_math_only}))
    return {"__OPTIMIZE", "__NO_INLINE__", "__FAST_MATH__", "__FINITE_MATH"};
  if (isAnyOf(A, {OPT_fPIC, OPT_fpic, OPT_fPIE, OPT_fpie, OPT_fno_PIC,
                  OPT_fno_pic, OPT_fno_PIE, OPT_fno_pie}))
    return {"__PIC__", "__pic__", "__PIE__", "__pie__"};
  return {};
}

/// With no alias, so that flags which mean the same are spelled the same.
std::string plainSpelling(const opt::Arg &A) {
  return A.getOption().getPrefixedName().str() +
         (A.getNumValues() ? A.getValue() : "");
}

class Reader {
public:
  Reader(Command &C, const BuildMachine &Machine, bool FromUser)
      : C(C), Machine(Machine), FromUser(FromUser) {}

  void readAs(Dialect Compiler, ArrayRef<std::string> Given) {
    const bool IsMsvc = Compiler == Dialect::Msvc;
    const std::vector<std::string> Words =
        ResponseFiles(C, Machine, IsMsvc || Machine.IsWindows).expand(Given);
    if (IsMsvc || is_contained(Words, "--driver-mode=cl")) {
      C.Language.emplace_back("-fdeclspec");
      read(Words, Syntax::Msvc);
    } else if (Compiler == Dialect::Nvcc || any_of(Words, isOnlyForNvcc)) {
      const NvccFlags Flags = readNvccFlags(Words, C, Machine);
      read(Flags.ForHost, Machine.IsWindows ? Syntax::Msvc : Syntax::Gnu);
      read(Flags.Translated, Syntax::Gnu);
      for (const std::string &Macro : Flags.Implied)
        deferMacro(Macro);
    } else {
      read(Words, Syntax::Gnu);
    }
  }

private:
  void read(ArrayRef<std::string> Words, Syntax Outer) {
    SmallVector<const char *> Pointers;
    for (const std::string &Word : Words)
      Pointers.push_back(Word.c_str());
    const opt::InputArgList List(Pointers.begin(), Pointers.end());
    // Compilers pass these on after their own flags.
    std::vector<std::string> Wrapped, ForFrontend;
    for (unsigned Next = 0; Next < Words.size();) {
      if (addVendorFlag(Words[Next])) {
        ++Next;
        continue;
      }
      const unsigned First = Next;
      const Syntax In = syntaxOf(Words[First], Outer);
      const std::unique_ptr<opt::Arg> A = getDriverOptTable().ParseOneArg(
          List, Next, opt::Visibility(static_cast<unsigned>(In)));
      if (!A) {
        C.Unread.push_back("the flag '" + Words[First] + "' has no value");
        break;
      }
      if (isAnyOf(*A, {OPT_Wp_COMMA, OPT_Xpreprocessor, OPT_Xarch_host,
                       OPT__SLASH_clang}))
        append_range(Wrapped, A->getValues());
      else if (isAnyOf(*A, {OPT_Xclang}))
        append_range(ForFrontend, A->getValues());
      else if (!(In == Syntax::Msvc && addMsvcFlag(*A, Words[First])) &&
               !addFlag(*A, In) && FromUser && In != Syntax::Msvc &&
               !isOutputFlag(*A))
        for (const std::string &Word : Words.slice(First, Next - First))
          addLanguageFlag(Word, In);
    }
    if (!Wrapped.empty())
      read(Wrapped, Syntax::Gnu);
    if (!ForFrontend.empty())
      read(ForFrontend, Syntax::Frontend);
  }

  /// The user may add MSVC's flags to any command.
  Syntax syntaxOf(StringRef Word, Syntax Outer) const {
    return FromUser && Word.starts_with("/") && !sys::fs::exists(Word)
               ? Syntax::Msvc
               : Outer;
  }

  /// Returns whether the flag was dealt with.
  bool addFlag(const opt::Arg &A, Syntax In) {
    const StringRef Value = A.getNumValues() ? A.getValue() : "";
    switch (A.getOption().getID()) {
    case OPT_D:
    case OPT_U:
      C.Macros.push_back(plainSpelling(A));
      return true;
    case OPT_I:
    case OPT_iquote:
    case OPT_isystem:
    case OPT_idirafter:
      addInclude(A.getOption().getPrefixedName(), Value);
      return true;
    case OPT_cxx_isystem:
      addInclude("-isystem", Value);
      return true;
    case OPT_include:
    case OPT_imacros: {
      const std::string Local = Machine.locate(Value, C.Directory);
      C.Forced.push_back(sys::fs::exists(Local) ? Local
                                                : Machine.withSlashes(Value));
      return true;
    }
    case OPT_isysroot:
      addToolchain("--sysroot=", Value);
      return true;
    case OPT__sysroot_EQ:
    case OPT_gcc_toolchain:
    case OPT_gcc_install_dir_EQ:
    case OPT_cuda_path_EQ:
      addToolchain(A.getOption().getPrefixedName(), Value);
      return true;
    case OPT_target:
    case OPT_m32:
    case OPT_m64:
      // Windows' own headers are not here, so its code is parsed for this host.
      if (In != Syntax::Msvc && !Machine.IsWindows)
        addLanguageFlag(plainSpelling(A), In);
      return true;
    case OPT_x:
      C.CompiledAsCuda = Value == "cuda" || Value == "cu" || Value == "hip";
      if (Value == "hip")
        C.Macros.emplace_back("-D__HIP_PLATFORM_AMD__=1");
      return true;
    case OPT_fopenmp:
    case OPT_fopenmp_EQ:
      setOpenMP(GccOpenMP);
      return true;
    case OPT_fno_openmp:
      setOpenMP("");
      return true;
    case OPT_fsanitize_EQ:
      for (const StringRef Name : A.getValues())
        if (Name == "address" || Name == "thread") {
          C.Deferred.push_back(
              {"-fsanitize=" + Name.str(), {Name.str() + "_sanitizer"}});
          deferMacro("__SANITIZE_" + Name.upper() + "__");
        }
      return true;
    default:
      break;
    }
    if (std::vector<std::string> Macros = macrosOf(A); !Macros.empty())
      C.Deferred.push_back({plainSpelling(A), std::move(Macros)});
    else if (isLanguageFlag(A))
      addLanguageFlag(plainSpelling(A), In);
    else
      return false;
    return true;
  }

  /// Intel's, NVIDIA's and IBM's, which Clang's tables lack.
  bool addVendorFlag(StringRef Word) {
    if (is_contained({"-qopenmp", "-fiopenmp", "/Qopenmp", "/Qiopenmp",
                      "-Qopenmp", "-Qiopenmp", "-mp"},
                     Word.split('=').first) ||
        Word == "-qsmp=omp")
      setOpenMP(GccOpenMP);
    else if (is_contained({"-qno-openmp", "-fno-iopenmp", "/Qopenmp-"}, Word))
      setOpenMP("");
    else
      return false;
    return true;
  }

  /// Those that are not simply another name for one of GCC's.
  bool addMsvcFlag(const opt::Arg &A, StringRef Word) {
    const StringRef Value = A.getNumValues() ? A.getValue() : "";
    if (Word.substr(1).starts_with("openmp")) {
      setOpenMP(Word.ends_with("-") ? "" : "200203");
      return true;
    }
    switch (A.getOption().getID()) {
    case OPT_D: {
      // `/DNAME#value` is `/DNAME=value`.
      std::string &Flag = C.Macros.emplace_back(plainSpelling(A));
      if (const size_t At = Flag.find_first_of("#="); At != std::string::npos)
        Flag[At] = '=';
      return true;
    }
    case OPT__SLASH_imsvc:
      addInclude("-isystem", Value);
      return true;
    case OPT__SLASH_std:
      C.Language.push_back("-std=" +
                           (Value == "c++latest" || Value == "c++23preview"
                                ? "c++23"
                                : Value.str()));
      return true;
    case OPT__SLASH_arch:
      if (const StringRef Processor = StringSwitch<StringRef>(Value)
                                          .Case("AVX", "sandybridge")
                                          .Case("AVX2", "haswell")
                                          .Case("AVX512", "skylake-avx512")
                                          .Default("");
          !Processor.empty())
        C.Language.push_back("-march=" + Processor.str());
      return true;
    case OPT__SLASH_MDd:
    case OPT__SLASH_MTd:
      deferMacro("_DEBUG");
      return true;
    default:
      return false;
    }
  }

  void addLanguageFlag(StringRef Flag, Syntax In) {
    if (In == Syntax::Frontend && !Flag.starts_with("-std="))
      C.Language.emplace_back("-Xclang");
    C.Language.push_back(Flag.str());
  }

  void addInclude(StringRef Flag, StringRef Dir) {
    // A leading `=` stands for the system's root.
    std::string Root;
    if (Dir.consume_front("="))
      for (StringRef Earlier : C.Language)
        if (Earlier.consume_front("--sysroot="))
          Root = Earlier.str();
    C.addInclude(Flag, Root + Machine.locate(Dir, C.Directory));
  }

  /// If only the build's machine has the folder, this one's own must serve.
  void addToolchain(StringRef Flag, StringRef Dir) {
    const std::string Local = Machine.locate(Dir, C.Directory);
    if (!Dir.empty() && (!Machine.isElsewhere() || sys::fs::exists(Local)))
      C.Language.push_back(Flag.str() + Local);
  }

  /// Only the macro: the analysis follows a parallel loop as a plain one.
  void setOpenMP(StringRef Version) {
    erase_if(C.Macros,
             [](StringRef Flag) { return Flag.starts_with("-D_OPENMP="); });
    if (!Version.empty())
      C.Macros.insert(C.Macros.begin(), "-D_OPENMP=" + Version.str());
  }

  void deferMacro(const std::string &Name) {
    C.Deferred.push_back({"-D" + Name, {Name}});
  }

  Command &C;
  const BuildMachine &Machine;
  bool FromUser;
};

} // namespace

void addBuildFlags(Command &C, ArrayRef<std::string> CommandLine,
                   const BuildMachine &Machine) {
  const auto Fail = [&](const std::string &Why) {
    C.Unread.push_back("cannot read the command for '" + displayPath(C.File) +
                       "' in the compile database: " + Why);
  };
  const std::optional<CompilerCall> Call =
      findCompilerCall(CommandLine, Machine.IsWindows);
  if (!Call)
    return Fail("no compiler was found in it");
  if (!Call->Unexpanded.empty())
    Fail("only a shell can expand '" + Call->Unexpanded + "'");
  for (const std::string &Folder : Call->Folders)
    C.Directory = Machine.locate(Folder, C.Directory);
  Reader(C, Machine, /*FromUser=*/false).readAs(Call->Compiler, Call->Flags);
}

void addUserFlags(Command &C, ArrayRef<std::string> Flags) {
  Reader(C, BuildMachine(), /*FromUser=*/true).readAs(Dialect::Gnu, Flags);
}

} // namespace torchtidy::driver
