// pybind11's NumPy arrays.
#pragma once
#include <libtorch-tidy/pybind11/objects.h>

namespace pybind11 {
namespace detail {
struct extents {
  extents();
  template <class... T> extents(const T &...);
};
template <class T> struct unchecked_reference {
  template <class... I> T &operator()(I...) const;
  T &operator[](ssize_t) const;
  template <class... I> const T *data(I...) const;
  template <class... I> T *mutable_data(I...) const;
  ssize_t shape(ssize_t) const, ndim() const, size() const;
};
} // namespace detail

class dtype : public object {
  LIBTORCH_TIDY_WRAPPER(dtype)
  template <class T> static dtype of();
  ssize_t itemsize() const;
  char kind() const;
};

class array : public buffer {
  LIBTORCH_TIDY_WRAPPER(array)
  enum { c_style = 1, f_style = 2, forcecast = 16 };
  template <class... A>
  array(detail::extents shape, const void *, const A &...);
  template <class... A>
  array(detail::extents shape, detail::extents strides, const void *,
        const A &...);
  template <class... A>
  array(pybind11::dtype, detail::extents shape, detail::extents strides = {},
        const A &...);
  static array ensure(handle, int = 0);
  pybind11::dtype dtype() const;
  const ssize_t *shape() const, *strides() const;
  ssize_t shape(ssize_t) const, strides(ssize_t) const, ndim() const,
      size() const, itemsize() const, nbytes() const;
  int flags() const;
  template <class... I> const void *data(I...) const;
  template <class... I> void *mutable_data(I...);
  void resize(detail::extents);
  array reshape(detail::extents);
};

template <class T, int Flags = array::forcecast> class array_t : public array {
  LIBTORCH_TIDY_WRAPPER(array_t)
  template <class... A> array_t(detail::extents shape, const T *, const A &...);
  template <class... A>
  array_t(detail::extents shape, detail::extents strides, const T *,
          const A &...);
  static array_t ensure(handle);
  template <class... I> const T *data(I...) const;
  template <class... I> T *mutable_data(I...);
  template <class... I> const T &at(I...) const;
  template <class... I> T &mutable_at(I...);
  template <ssize_t Rank = -1>
  detail::unchecked_reference<const T> unchecked() const;
  template <ssize_t Rank = -1>
  detail::unchecked_reference<T> mutable_unchecked();
};
} // namespace pybind11
