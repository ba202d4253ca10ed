// libcu++, which follows the standard library.
#pragma once
#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <tuple>
#include <type_traits>
#include <utility>

namespace cuda {
namespace std {
using namespace ::std;
}
namespace ptx {}
enum thread_scope {
  thread_scope_system,
  thread_scope_device,
  thread_scope_block,
  thread_scope_thread
};
template <thread_scope, class Completion = void> struct barrier {};
template <thread_scope> struct pipeline {};
template <class T, thread_scope = thread_scope_system> struct atomic {
  T value;
};
template <class T, thread_scope = thread_scope_system> struct atomic_ref {};
} // namespace cuda
