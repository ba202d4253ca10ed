target_sources(TorchTidyProject PRIVATE
  Build/Builds.cpp Build/Checkout.cpp Build/ConfiguredBuild.cpp Build/Modules.cpp
  Build/CMakeConditions.cpp Build/CMakeModel.cpp Build/CMakeProject.cpp Build/CMakeReader.cpp
  Build/CMakeSyntax.cpp Build/CMakeTargets.cpp Build/CMakeTemplates.cpp Build/CMakeVariables.cpp
  Build/PythonSyntax.cpp Build/PythonTokens.cpp Build/PythonValue.cpp
  Build/SetupReader.cpp Build/SetupScript.cpp Build/Imports.cpp)
