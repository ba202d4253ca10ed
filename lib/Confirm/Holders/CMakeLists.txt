torchtidy_library(TorchTidyHolders
  Attribution.cpp Binary.cpp Expression.cpp HolderSearch.cpp LibTorchObjects.cpp Paths.cpp ProcessMemory.cpp
  Reachability.cpp Roots.cpp Rtti.cpp Stacks.cpp Types.cpp Unwinder.cpp Walk.cpp
  DEPS TorchTidyTrace
  PCH ${TORCHTIDY_COMMON_HEADERS} <llvm/DebugInfo/DWARF/DWARFContext.h>)
