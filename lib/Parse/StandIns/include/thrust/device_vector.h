// Thrust's containers, iterators and commonest algorithms. None derives from
// the standard library's, which the analysis knows to read the host's memory.
#pragma once
#include <cstddef>
#include <cuda_runtime.h>
#include <functional>
#include <initializer_list>
#include <tuple>
#include <utility>

#define THRUST_VERSION 200700

namespace thrust {
using std::divides, std::equal_to, std::greater, std::greater_equal, std::less,
    std::less_equal, std::logical_and, std::logical_not, std::logical_or,
    std::minus, std::multiplies, std::negate, std::not_equal_to, std::plus;
using std::get, std::make_pair, std::make_tuple, std::pair, std::swap, std::tie,
    std::tuple, std::tuple_element, std::tuple_size;
template <class T = void> struct maximum {};
template <class T = void> struct minimum {};
template <class T = void> struct identity {};
template <class A, class R> struct unary_function {};
template <class A, class B, class R> struct binary_function {};

struct policy {
  policy on(cudaStream_t) const;
  template <class Allocator> policy operator()(Allocator &&) const;
};
extern const policy device, host, seq;
namespace cuda {
extern const policy par, par_nosync;
}

template <class T> struct device_ptr {
  using value_type = T;
  device_ptr();
  template <class U> explicit device_ptr(U *);
  template <class U> device_ptr(const device_ptr<U> &);
  T *get() const;
  T &operator*() const, &operator[](std::ptrdiff_t) const;
  device_ptr operator+(std::ptrdiff_t) const, operator-(std::ptrdiff_t) const,
      &operator+=(std::ptrdiff_t), &operator++();
  std::ptrdiff_t operator-(const device_ptr &) const;
  bool operator==(const device_ptr &) const,
  operator!=(const device_ptr &) const;
};
template <class T> device_ptr<T> device_pointer_cast(T *);
template <class T> T *raw_pointer_cast(device_ptr<T>);
template <class T> T *raw_pointer_cast(T *);

template <class T, class Pointer> struct vector_base {
  using value_type = T;
  using iterator = Pointer;
  template <class... A> vector_base(const A &...);
  vector_base(std::initializer_list<T>);
  Pointer data() const, begin() const, end() const;
  T &operator[](size_t) const, &front() const, &back() const;
  size_t size() const;
  bool empty() const;
  void resize(size_t, const T & = T()), reserve(size_t), push_back(const T &),
      clear(), shrink_to_fit();
};
template <class T, class Allocator = void>
struct device_vector : vector_base<T, device_ptr<T>> {
  using vector_base<T, device_ptr<T>>::vector_base;
};
template <class T, class Allocator = void>
struct host_vector : vector_base<T, T *> {
  using vector_base<T, T *>::vector_base;
};

#define LIBTORCH_TIDY_ITERATOR(Name)                                           \
  template <class... T> struct Name {                                          \
    template <class... A> Name(const A &...);                                  \
    Name operator+(std::ptrdiff_t) const;                                      \
    std::ptrdiff_t operator-(const Name &) const;                              \
  };                                                                           \
  template <class... T, class... A> Name<T...> make_##Name(const A &...);
LIBTORCH_TIDY_ITERATOR(counting_iterator)
LIBTORCH_TIDY_ITERATOR(constant_iterator)
LIBTORCH_TIDY_ITERATOR(discard_iterator)
LIBTORCH_TIDY_ITERATOR(transform_iterator)
LIBTORCH_TIDY_ITERATOR(permutation_iterator)
LIBTORCH_TIDY_ITERATOR(reverse_iterator)
LIBTORCH_TIDY_ITERATOR(zip_iterator)
#undef LIBTORCH_TIDY_ITERATOR

#define LIBTORCH_TIDY_ALGORITHM(Name)                                          \
  template <class... A> void Name(const A &...);
LIBTORCH_TIDY_ALGORITHM(sort)
LIBTORCH_TIDY_ALGORITHM(stable_sort)
LIBTORCH_TIDY_ALGORITHM(sort_by_key)
LIBTORCH_TIDY_ALGORITHM(stable_sort_by_key)
LIBTORCH_TIDY_ALGORITHM(fill)
LIBTORCH_TIDY_ALGORITHM(sequence)
LIBTORCH_TIDY_ALGORITHM(for_each)
LIBTORCH_TIDY_ALGORITHM(reverse)
LIBTORCH_TIDY_ALGORITHM(scatter)
#undef LIBTORCH_TIDY_ALGORITHM
} // namespace thrust
