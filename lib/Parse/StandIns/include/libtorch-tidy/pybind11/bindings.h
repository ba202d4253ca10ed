// pybind11's modules, classes and casters.
#pragma once
#include <algorithm>
#include <array>
#include <cstring>
#include <functional>
#include <libtorch-tidy/pybind11/arrays.h>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <tuple>
#include <unordered_map>
#include <unordered_set>

#define LIBTORCH_TIDY_STAND_IN
#define PYBIND11_VERSION_MAJOR 2
#define PYBIND11_VERSION_MINOR 13
#define PYBIND11_VERSION_PATCH 6
#define PYBIND11_VERSION_HEX 0x020D0600
#define PYBIND11_NAMESPACE pybind11
#define PYBIND11_NAMESPACE_BEGIN(Name) namespace Name {
#define PYBIND11_NAMESPACE_END(Name) }
#define PYBIND11_EXPORT
#define PYBIND11_TYPE(...) __VA_ARGS__
#define PYBIND11_DECLARE_HOLDER_TYPE(...)
#define PYBIND11_MAKE_OPAQUE(...)
#define PYBIND11_CONCAT(A, B) A##B
#define PYBIND11_MODULE(Name, Variable, ...)                                   \
  static void PYBIND11_CONCAT(pybind11_init_, Name)(::pybind11::module_ &);    \
  extern "C" void PYBIND11_CONCAT(PyInit_, Name)(::pybind11::module_ & m) {    \
    PYBIND11_CONCAT(pybind11_init_, Name)(m);                                  \
  }                                                                            \
  void PYBIND11_CONCAT(pybind11_init_, Name)(::pybind11::module_ & Variable)
#define PYBIND11_EMBEDDED_MODULE PYBIND11_MODULE

#define PYBIND11_OVERRIDE_PURE(Result, Class, Method, ...)                     \
  return ::pybind11::cast<Result>(                                             \
      ::pybind11::get_override(this, #Method)(__VA_ARGS__))
#define PYBIND11_OVERRIDE(Result, Class, Method, ...)                          \
  do {                                                                         \
    if (::pybind11::get_override(this, #Method))                               \
      PYBIND11_OVERRIDE_PURE(PYBIND11_TYPE(Result), , Method, __VA_ARGS__);    \
    return Class::Method(__VA_ARGS__);                                         \
  } while (false)
#define PYBIND11_OVERLOAD PYBIND11_OVERRIDE
#define PYBIND11_OVERLOAD_PURE PYBIND11_OVERRIDE_PURE

#define PYBIND11_TYPE_CASTER(Type, ...)                                        \
protected:                                                                     \
  Type value;                                                                  \
                                                                               \
public:                                                                        \
  operator Type &()

namespace pybind11 {
namespace detail {
template <class T> struct type_caster_base {
  void *value;
  bool load(handle, bool);
  static handle cast(const T &, return_value_policy, handle);
  operator T &();
};
template <class T, class = void> struct type_caster : type_caster_base<T> {};
template <class T> using make_caster = type_caster<std::decay_t<T>>;
template <class T, class... U> struct optional_caster : type_caster_base<T> {};
template <class T, class... U> struct variant_caster : type_caster_base<T> {};
template <class T, class... U> struct list_caster : type_caster_base<T> {};
template <class T, class... U> struct map_caster : type_caster_base<T> {};
template <class T> struct void_caster : type_caster_base<T> {};

template <class... A> struct constructor {};
template <class T> T &&any_value();
template <class... A> struct overload {
  template <class R> auto operator()(R (*f)(A...)) const -> decltype(f);
  template <class R, class C>
  auto operator()(R (C::*f)(A...)) const -> decltype(f);
  template <class R, class C>
  auto operator()(R (C::*f)(A...) const, std::true_type) const -> decltype(f);
};
} // namespace detail

struct arg {
  explicit arg(const char * = nullptr);
  template <class T> arg operator=(T &&) const;
  arg &noconvert(bool = true), &none(bool = true);
};
struct arg_v {
  template <class... A> arg_v(A &&...);
};
inline namespace literals {
arg operator""_a(const char *, size_t);
}
template <class... Guards> struct call_guard {};
template <size_t Nurse, size_t Patient> struct keep_alive {};
struct is_method {
  is_method(const handle &);
};
struct module_local {
  explicit module_local(bool = true);
};
struct kw_only {};
struct pos_only {};
struct is_operator {};
struct is_final {};
struct arithmetic {};
struct dynamic_attr {};
struct buffer_protocol {};
struct multiple_inheritance {};
struct mod_gil_not_used {};
struct nodelete {
  void operator()(const void *) const;
};
constexpr std::true_type const_;
template <class... A> constexpr detail::overload<A...> overload_cast{};

template <class... A> detail::constructor<A...> init();
template <class F, class... G> cpp_function init(F &&, G &&...);
template <class Get, class Set> cpp_function pickle(Get &&, Set &&);
template <class T> function get_override(const T *, const char *);
template <class From, class To> void implicitly_convertible();
template <class... A> iterator make_iterator(A &&...);
template <class E> object register_exception(handle, const char *, handle = {});

#define LIBTORCH_TIDY_DEFINES(Self, Name)                                      \
  template <class... A> Self &Name(A &&...);

class module_ : public object {
  LIBTORCH_TIDY_WRAPPER(module_)
  LIBTORCH_TIDY_DEFINES(module_, def)
  module_ def_submodule(const char *, const char * = nullptr);
  static module_ import(const char *);
  void add_object(const char *, handle, bool = false);
};
using module = module_;

template <class T, class... Options> class class_ : public object {
public:
  template <class... A> class_(const A &...);
  // The body instantiates the constructor of a class template.
  template <class... P, class... A>
  class_ &def(detail::constructor<P...> &&, A &&...) {
    if constexpr (std::is_constructible_v<T, P...>)
      (void)new T(detail::any_value<P>()...);
    return *this;
  }
  LIBTORCH_TIDY_DEFINES(class_, def)
  LIBTORCH_TIDY_DEFINES(class_, def_static)
  LIBTORCH_TIDY_DEFINES(class_, def_buffer)
  LIBTORCH_TIDY_DEFINES(class_, def_readonly)
  LIBTORCH_TIDY_DEFINES(class_, def_readwrite)
  LIBTORCH_TIDY_DEFINES(class_, def_readonly_static)
  LIBTORCH_TIDY_DEFINES(class_, def_readwrite_static)
  LIBTORCH_TIDY_DEFINES(class_, def_property)
  LIBTORCH_TIDY_DEFINES(class_, def_property_readonly)
  LIBTORCH_TIDY_DEFINES(class_, def_property_static)
  LIBTORCH_TIDY_DEFINES(class_, def_property_readonly_static)
};
template <class T> class enum_ : public class_<T> {
public:
  using class_<T>::class_;
  enum_ &value(const char *, T, const char * = nullptr), &export_values();
};
template <class T, class... A> class_<T> bind_vector(handle, const A &...);
template <class T, class... A> class_<T> bind_map(handle, const A &...);
} // namespace pybind11

#undef LIBTORCH_TIDY_DEFINES
#undef LIBTORCH_TIDY_WRAPPER
