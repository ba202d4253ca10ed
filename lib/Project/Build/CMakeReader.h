//===- CMakeReader.h - From CMake files to their targets --------*- C++ -*-===//
//
// Goes through the commands in order, and acts on the few that lead to a
// source's flags. Nothing is run or written. What another command would have
// computed is undecided, and an `if` that depends on it takes none of its arms.
//
// CMakeReader.cpp follows blocks and files, CMakeVariables.cpp has the commands
// that set variables, and CMakeTargets.cpp those that describe the build.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_LIB_PROJECT_BUILD_CMAKEREADER_H
#define LIBTORCH_TIDY_LIB_PROJECT_BUILD_CMAKEREADER_H

#include "CMakeConditions.h"
#include "CMakeModel.h"
#include "llvm/ADT/StringSet.h"

namespace torchtidy::driver {

/// Outcomes to assume, by the text of a condition or the name of an option.
using CMakeChoices = std::map<std::string, bool>;

/// What all the readings of one project share.
struct CMakeInputs {
  struct Script {
    std::string Text;
    std::vector<CMakeCall> Calls;
  };
  llvm::ArrayRef<CMakeCall> script(const std::string &Path);

  Checkout &Files;
  std::string Source, Binary;
  /// The entries of the build folder's `CMakeCache.txt`.
  llvm::StringMap<std::string> Cache = {};
  std::map<std::string, Script> Scripts = {};
  /// Roughly, the words that may still be read.
  int64_t Steps = 20'000'000;
};

class CMakeReader {
public:
  CMakeReader(CMakeInputs &In, CMakeModel &Model);

  /// Reads the configuration that `Assumed` and the options' defaults give.
  void configure(CMakeChoices Assumed);
  /// Reads every arm that this platform could take. Returns, for each source,
  /// what must hold for the build to have it.
  llvm::StringMap<CMakeChoices> explore();

private:
  using Words = llvm::ArrayRef<std::string>;
  using Block = llvm::ArrayRef<CMakeCall>;
  enum class Flow { Next, Continue, Break, Return };
  struct Function {
    std::vector<std::string> Parameters;
    Block Body;
    bool IsMacro = false;
  };

  Flow run(Block Calls);
  Flow runIf(Block Calls);
  Flow exploreIf(llvm::ArrayRef<Block> Arms);
  Flow runLoop(Words Args, Block Body);
  Flow call(const Function &F, Words Args);
  void runFile(const std::string &Path);
  void include(llvm::StringRef Name);
  void addSubdirectory(Words Args);
  void define(Words Args, Block Body, bool IsMacro);
  void enterFolder(const std::string &Source, const std::string &Binary);
  Truth decide(const CMakeCall &Head);
  /// Marks the variables that a block which may or may not run would first set.
  void doubt(Block Calls);
  void noteSources(Words Paths, bool InTarget);

  std::optional<std::string> lookup(llvm::StringRef Name);
  std::string value(const llvm::Twine &Name) {
    return lookup(Name.str()).value_or("");
  }
  void assign(const llvm::Twine &Name, std::optional<std::string> Value);
  std::vector<std::string> expand(const CMakeCall &Call);
  std::string inSource(llvm::StringRef Path) const;
  /// These return whether they know the command. `Args` is not empty.
  bool setVariables(llvm::StringRef Command, Words Args);
  bool editList(Words Args);
  bool editString(Words Args);
  bool findFiles(llvm::StringRef Command, Words Args);
  void set(llvm::StringRef Name, Words Values);
  void declareProject(Words Args);
  void parseArguments(Words Args);
  void forgetOutputs(llvm::StringRef Command, Words Args);

  bool describeBuild(llvm::StringRef Command, Words Args);
  bool describeFolder(llvm::StringRef Command, Words Args);
  void addTarget(Words Args);
  void addToTarget(llvm::StringRef Property, Words Args);
  void setProperties(llvm::StringRef Kind, Words Args);
  void addProperty(CMakeProperties &To, const llvm::Twine &Property,
                   Words Items, bool AtFront = false);
  void generateHeader(llvm::StringRef Command, Words Args);

  CMakeInputs &In;
  CMakeModel &Model;
  CMakeFolder *Folder = nullptr;
  /// Of folders and functions, outermost first.
  std::vector<llvm::StringMap<std::optional<std::string>>> Scopes{1};
  llvm::StringMap<std::string> Cache;
  llvm::StringMap<Function> Functions;
  /// In upper case, those that `find_package` was asked for.
  llvm::StringSet<> Packages;
  /// The files that are being read.
  llvm::StringSet<> Open;
  unsigned Depth = 0, CallDepth = 0;

  /// While exploring, what leads to the present command.
  CMakeChoices Choices;
  bool Exploring = false;
  llvm::StringMap<CMakeChoices> Needs;
  /// The sources in `Needs` that a target has taken.
  llvm::StringSet<> Taken;
};

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_LIB_PROJECT_BUILD_CMAKEREADER_H
