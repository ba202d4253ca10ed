cmake_minimum_required(VERSION 3.20)
project(trainer CXX)

find_package(Torch REQUIRED)
find_package(libtorch-tidy 0.1 REQUIRED)
if(TIDY)
  set(CMAKE_CXX_CLANG_TIDY ${LIBTORCH_TIDY_CLANG_TIDY})
endif()

libtorch_tidy_add_lint(lint)

add_executable(train train.cpp)
# A CUDA build of `torch` would need its own NCCL to be found at link time.
target_link_libraries(train PRIVATE torch_cpu)
# conda-forge's LibTorch needs the libstdc++ that lies beside it.
target_link_directories(train PRIVATE ${TORCH_INSTALL_PREFIX}/lib)
target_compile_features(train PRIVATE $<IF:$<VERSION_LESS:${Torch_VERSION},2.10>,cxx_std_17,cxx_std_20>)
target_compile_definitions(train PRIVATE ROWS=512)
if(LINK_RUNTIME)
  libtorch_tidy_link_runtime(train)
endif()
