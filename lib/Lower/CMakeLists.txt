torchtidy_library(TorchTidyLower
  Calls.cpp Construction.cpp Discards.cpp Expressions.cpp Functions.cpp Grids.cpp Guards.cpp
  Insertions.cpp Launches.cpp Loops.cpp Lower.cpp
  Sources.cpp Statements.cpp Syntax.cpp Tests.cpp Types.cpp
  Proof/FlowCalls.cpp Proof/FlowExpressions.cpp Proof/FlowOperators.cpp Proof/FlowPlaces.cpp
  Proof/FlowStatements.cpp Proof/Proof.cpp Proof/Text.cpp Proof/Visibility.cpp
  Recovery/Damage.cpp Recovery/Deductions.cpp Recovery/Gaps.cpp Recovery/Havoc.cpp
  Recovery/Losses.cpp Recovery/ParseRecord.cpp Recovery/PossibleGuards.cpp Recovery/Words.cpp
  DEPS TorchTidyIR TorchTidyLex ClangLibraries
  PCH Clang.h)
