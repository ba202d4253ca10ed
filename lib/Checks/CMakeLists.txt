file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
torchtidy_library(TorchTidyChecks ${sources} DEPS TorchTidyEntry PCH Watch.h)
