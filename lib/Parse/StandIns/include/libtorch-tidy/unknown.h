// A value of a type that no header declares. It accepts whatever is done to it.
// Nothing that LibTorch's own headers include may include this, because its
// members differ from file to file.
#pragma once
#pragma clang system_header
#include <initializer_list>
#include <string>
#include <type_traits>
#include <vector>

namespace at {
class Tensor;
}
namespace c10 {
template <typename T> class ArrayRef;
struct Device;
class Scalar;
struct TensorOptions;
} // namespace c10

namespace libtorch_tidy {

struct Unknown;

template <bool B> using If = std::enable_if_t<B, int>;
template <class T, class = void> constexpr bool tagged = false;
template <class T> constexpr bool tagged<T, typename T::unknown_tag> = true;
template <class T> constexpr bool unknown = tagged<std::decay_t<T>>;
template <class T>
constexpr bool tensor = std::is_same<std::decay_t<T>, at::Tensor>::value;
template <class T, class = void> constexpr bool container = false;
template <class T>
constexpr bool container<T, std::void_t<typename T::allocator_type>> = true;
template <class T, class = void> constexpr bool owner = false;
template <class T>
constexpr bool owner<T, std::void_t<typename T::element_type>> = true;
/// Such as the `dim3` of a launch.
template <class T, class = void> constexpr bool triple = false;
template <class T>
constexpr bool triple<T, std::void_t<decltype(T::x), decltype(T::z)>> = true;
// More targets would make more calls ambiguous.
template <class T>
constexpr bool target =
    !unknown<T> && !std::is_same<T, char>::value &&
    !std::is_same<T, const char *>::value &&
    (std::is_arithmetic<T>::value || std::is_pointer<T>::value || tensor<T> ||
     owner<T> || triple<T>);

/// Takes a braced list, which a template's parameter cannot.
struct Argument {
  template <class... A> Argument(A &&...);
  Argument(std::initializer_list<Argument>);
};

#define LIBTORCH_TIDY_FUNCTION(Before, Name, After)                            \
  template <class... T, class... A>                                            \
  Before ::libtorch_tidy::Unknown &Name(A &&...) After;                        \
  template <auto V, auto... W, class... A>                                     \
  Before ::libtorch_tidy::Unknown &Name(A &&...) After;                        \
  template <auto V, class T, class... U, class... A>                           \
  Before ::libtorch_tidy::Unknown &Name(A &&...) After;                        \
  template <class... T>                                                        \
  Before ::libtorch_tidy::Unknown &Name(                                       \
      ::libtorch_tidy::Argument, ::libtorch_tidy::Argument = {},               \
      ::libtorch_tidy::Argument = {}, ::libtorch_tidy::Argument = {},          \
      ::libtorch_tidy::Argument = {}, ::libtorch_tidy::Argument = {},          \
      ::libtorch_tidy::Argument = {}, ::libtorch_tidy::Argument = {}) After;

#define LIBTORCH_TIDY_METHOD(Name) LIBTORCH_TIDY_FUNCTION(, Name, const)
#define LIBTORCH_TIDY_TEMPLATE(Name) LIBTORCH_TIDY_METHOD(Name)
#define LIBTORCH_TIDY_FIELD(Name) ::libtorch_tidy::Unknown &Name;
#define LIBTORCH_TIDY_CONSTRUCTORS(Class)                                      \
  Class();                                                                     \
  template <class... A> Class(A &&...);                                        \
  template <class = void>                                                      \
  Class(::libtorch_tidy::Argument, ::libtorch_tidy::Argument,                  \
        ::libtorch_tidy::Argument = {}, ::libtorch_tidy::Argument = {},        \
        ::libtorch_tidy::Argument = {}, ::libtorch_tidy::Argument = {});       \
  Class &operator=(const Class &) const;                                       \
  template <class T> Class &operator=(T &&) const;
#define LIBTORCH_TIDY_JOIN(Number) block_##Number
#define LIBTORCH_TIDY_NAME(Number) LIBTORCH_TIDY_JOIN(Number)

bool undecided();

struct Unknown {
  using unknown_tag = void;
  Unknown();
  // Or `c ? unknown : 0` could be of either type.
  template <class... A> explicit Unknown(A &&...);
  Unknown &operator=(const Unknown &) const;
  template <class T, If<target<std::remove_cv_t<T>>> = 0> operator T() const;
  template <class T, If<container<T>> = 0> operator T &() const;
  operator long() const;
  template <class T> Unknown &operator=(T &&) const;
  Unknown *operator->() const;
  Unknown &operator*() const;
  Unknown &operator-() const;
  Unknown &operator~() const;
  bool operator!() const;
  Unknown &operator++() const;
  Unknown &operator++(int) const;
  Unknown &operator--() const;
  Unknown &operator--(int) const;
  template <class T> Unknown &operator[](T &&) const;
  LIBTORCH_TIDY_FUNCTION(, operator(), const)
  LIBTORCH_TIDY_FUNCTION(, begin, const)
  LIBTORCH_TIDY_FUNCTION(, end, const)
#if __has_include("/libtorch-tidy/members.h")
#include "/libtorch-tidy/members.h"
#endif
};

template <class L, class R>
using Arithmetic =
    std::conditional_t<tensor<L> || tensor<R>, at::Tensor, Unknown &>;
template <class L, class R>
using Truth = std::conditional_t<tensor<L> || tensor<R>, at::Tensor, bool>;
template <class L, class R> using Left = L &;

// An operand that is only read is constant, or the analysis would forget it.
#define LIBTORCH_TIDY_OPERATOR(Result, Sign, First)                            \
  template <class L, class R, If<unknown<L> || unknown<R>> = 0>                \
  Result<L, R> operator Sign(First, const R &);
#define LIBTORCH_TIDY_ARITHMETIC(Sign)                                         \
  LIBTORCH_TIDY_OPERATOR(Arithmetic, Sign, const L &)                          \
  LIBTORCH_TIDY_OPERATOR(Left, Sign## =, L &&)
LIBTORCH_TIDY_ARITHMETIC(+)
LIBTORCH_TIDY_ARITHMETIC(-)
LIBTORCH_TIDY_ARITHMETIC(*)
LIBTORCH_TIDY_ARITHMETIC(/)
LIBTORCH_TIDY_ARITHMETIC(%)
LIBTORCH_TIDY_ARITHMETIC(&)
LIBTORCH_TIDY_ARITHMETIC(|)
LIBTORCH_TIDY_ARITHMETIC(^)
LIBTORCH_TIDY_OPERATOR(Truth, ==, const L &)
LIBTORCH_TIDY_OPERATOR(Truth, !=, const L &)
LIBTORCH_TIDY_OPERATOR(Truth, <, const L &)
LIBTORCH_TIDY_OPERATOR(Truth, >, const L &)
LIBTORCH_TIDY_OPERATOR(Truth, <=, const L &)
LIBTORCH_TIDY_OPERATOR(Truth, >=, const L &)
LIBTORCH_TIDY_OPERATOR(Left, <<, L &&)
template <class L, class R, If<unknown<L> || unknown<R>> = 0>
L &operator>>(L &&, R &&);

// What an argument is wrapped in when a call does not resolve without. The
// second is for one that another overload would take for a dtype or a device.
#define LIBTORCH_TIDY_CAST(Type, Name)                                         \
  Type Name(const Unknown &);                                                  \
  Type Name##_perhaps(const Unknown &);
LIBTORCH_TIDY_CAST(c10::Scalar, as_scalar)
LIBTORCH_TIDY_CAST(long, as_integer)
LIBTORCH_TIDY_CAST(int, as_int)
LIBTORCH_TIDY_CAST(double, as_real)
LIBTORCH_TIDY_CAST(float, as_float)
LIBTORCH_TIDY_CAST(unsigned long, as_count)
LIBTORCH_TIDY_CAST(at::Tensor, as_tensor)
LIBTORCH_TIDY_CAST(c10::TensorOptions, as_options)
LIBTORCH_TIDY_CAST(c10::Device, as_device)
LIBTORCH_TIDY_CAST(c10::ArrayRef<long>, as_sizes)
LIBTORCH_TIDY_CAST(std::vector<long>, as_list)
LIBTORCH_TIDY_CAST(std::string, as_string)
LIBTORCH_TIDY_CAST(void *, as_pointer)
#ifdef AT_FORALL_SCALAR_TYPES
LIBTORCH_TIDY_CAST(c10::ScalarType, as_dtype)
#endif

// For a structured binding of so many names, in a declaration and in a loop.
#define LIBTORCH_TIDY_PARTS(Count, ...)                                        \
  struct Parts##Count {                                                        \
    Unknown __VA_ARGS__;                                                       \
  };                                                                           \
  Parts##Count &as_parts##Count(const Unknown &);                              \
  Rows<Parts##Count> as_rows##Count(const Unknown &);
template <class Row> struct Rows {
  Row *begin() const;
  Row *end() const;
};
LIBTORCH_TIDY_PARTS(1, a)
LIBTORCH_TIDY_PARTS(2, a, b)
LIBTORCH_TIDY_PARTS(3, a, b, c)
LIBTORCH_TIDY_PARTS(4, a, b, c, d)
LIBTORCH_TIDY_PARTS(5, a, b, c, d, e)
LIBTORCH_TIDY_PARTS(6, a, b, c, d, e, f)

/// For the initialiser of a variable of any class.
struct Object {
  template <class T> operator T() const;
};
Object as_object(const Unknown &);

} // namespace libtorch_tidy
