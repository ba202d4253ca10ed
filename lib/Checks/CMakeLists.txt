file(GLOB sources CONFIGURE_DEPENDS *.cpp)
torchtidy_library(TorchTidyChecks ${sources} DEPS TorchTidyAnalysis PCH Context.h)
