// pybind11's wrappers of Python's objects.
#pragma once
#include <Python.h>
#include <iosfwd>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace pybind11 {
using ssize_t = Py_ssize_t;
using size_t = std::size_t;
class object;
class iterator;
namespace detail {
class accessor;
using tuple_accessor = accessor;
using tuple_iterator = iterator;
} // namespace detail

class handle {
public:
  handle();
  handle(PyObject *);
  PyObject *ptr() const;
  explicit operator bool() const;
  const handle &inc_ref() const, &dec_ref() const;
  int ref_count() const;
  template <class T> T cast() const;
  template <class K> detail::accessor attr(K &&) const;
  template <class K> detail::accessor operator[](K &&) const;
  detail::accessor doc() const;
  template <class... A> object operator()(A &&...) const;
  object operator*() const, get_type() const;
  iterator begin() const, end() const;
  template <class K> bool contains(K &&) const;
  bool is_none() const, is(handle) const, equal(handle) const,
      not_equal(handle) const;
};

class object : public handle {
public:
  struct borrowed_t {};
  struct stolen_t {};
  object();
  object(handle, borrowed_t);
  object(handle, stolen_t);
  object(const object &);
  object &operator=(const object &);
  ~object();
  handle release();
};

class detail::accessor : public object {
public:
  template <class T> void operator=(T &&) const;
};

class iterator : public object {
public:
  handle operator*() const;
  const handle *operator->() const;
  iterator &operator++();
  bool operator==(const iterator &) const, operator!=(const iterator &) const;
};

// Each wrapper converts from any object.
#define LIBTORCH_TIDY_WRAPPER(Name)                                            \
public:                                                                        \
  Name();                                                                      \
  Name(const object &);                                                        \
  template <class... A> explicit Name(const A &...);

class none : public object {
  LIBTORCH_TIDY_WRAPPER(none)
};
class ellipsis : public object {
  LIBTORCH_TIDY_WRAPPER(ellipsis)
};
class iterable : public object {
  LIBTORCH_TIDY_WRAPPER(iterable)
};
class function : public object {
  LIBTORCH_TIDY_WRAPPER(function)
};
class weakref : public object {
  LIBTORCH_TIDY_WRAPPER(weakref)
};
class memoryview : public object {
  LIBTORCH_TIDY_WRAPPER(memoryview)
};
class cpp_function : public function {
public:
  template <class... A> cpp_function(A &&...);
};
class type : public object {
  LIBTORCH_TIDY_WRAPPER(type)
  static type of(handle);
  template <class T> static type of();
  static handle handle_of(handle);
};
class bool_ : public object {
  LIBTORCH_TIDY_WRAPPER(bool_)
  bool_(bool);
  operator bool() const;
};
class int_ : public object {
  LIBTORCH_TIDY_WRAPPER(int_)
  template <class T, std::enable_if_t<std::is_integral_v<T>, int> = 0> int_(T);
  template <class T, std::enable_if_t<std::is_integral_v<T>, int> = 0>
  operator T() const;
};
class float_ : public object {
  LIBTORCH_TIDY_WRAPPER(float_)
  float_(double);
  operator double() const;
};
class str : public object {
  LIBTORCH_TIDY_WRAPPER(str)
  str(const char *);
  str(const std::string &);
  operator std::string() const;
  template <class... A> str format(A &&...) const;
};
class bytes : public object {
  LIBTORCH_TIDY_WRAPPER(bytes)
  bytes(const char *);
  bytes(const std::string &);
  operator std::string() const;
};
class slice : public object {
  LIBTORCH_TIDY_WRAPPER(slice)
  template <class T> bool compute(size_t, T *, T *, T *, T *) const;
};
class capsule : public object {
  LIBTORCH_TIDY_WRAPPER(capsule)
  template <class T> operator T *() const;
  template <class T = void> T *get_pointer() const;
  const char *name() const;
};
class sequence : public object {
  LIBTORCH_TIDY_WRAPPER(sequence)
  size_t size() const;
  bool empty() const;
};
class tuple : public sequence {
  LIBTORCH_TIDY_WRAPPER(tuple)
};
class args : public tuple {
  LIBTORCH_TIDY_WRAPPER(args)
};
class list : public sequence {
  LIBTORCH_TIDY_WRAPPER(list)
  template <class T> void append(T &&) const;
  template <class T> void insert(ssize_t, T &&) const;
  void clear() const;
};
class set : public sequence {
  LIBTORCH_TIDY_WRAPPER(set)
  template <class T> bool add(T &&) const;
};
class dict : public sequence {
  LIBTORCH_TIDY_WRAPPER(dict)
  const std::pair<handle, handle> *begin() const, *end() const;
  void clear() const;
};
class kwargs : public dict {
  LIBTORCH_TIDY_WRAPPER(kwargs)
};

struct buffer_info {
  void *ptr;
  ssize_t itemsize, size, ndim;
  std::string format;
  std::vector<ssize_t> shape, strides;
  bool readonly;
  buffer_info();
  buffer_info(void *, ssize_t itemsize, const std::string &format, ssize_t ndim,
              std::vector<ssize_t> shape = {},
              std::vector<ssize_t> strides = {}, bool readonly = false);
};
template <class T> struct format_descriptor {
  static std::string format();
};
class buffer : public object {
  LIBTORCH_TIDY_WRAPPER(buffer)
  buffer_info request(bool writable = false) const;
};

enum class return_value_policy {
  automatic,
  automatic_reference,
  take_ownership,
  copy,
  move,
  reference,
  reference_internal
};
template <class T> T cast(const handle &);
template <class T, std::enable_if_t<!std::is_base_of_v<handle, std::decay_t<T>>,
                                    int> = 0>
object cast(T &&, return_value_policy = {}, handle parent = {});
template <class T> T reinterpret_borrow(handle);
template <class T> T reinterpret_steal(handle);
template <class T> bool isinstance(handle);
bool isinstance(handle, handle);
template <class... A> tuple make_tuple(A &&...);
template <class K> bool hasattr(handle, const K &);
template <class... A> object getattr(handle, const A &...);
template <class K> void setattr(handle, const K &, handle);
template <class... A> void print(A &&...);
template <class... A> object eval(A &&...);
template <class... A> void exec(A &&...);
size_t len(handle);
str repr(handle);
iterator iter(handle);
dict globals();
std::ostream &operator<<(std::ostream &, const handle &);

class error_already_set : public std::exception {
public:
  void restore();
  bool matches(handle) const;
  const object &type() const, &value() const, &trace() const;
};
struct builtin_exception : std::runtime_error {
  using runtime_error::runtime_error;
  builtin_exception();
};
#define LIBTORCH_TIDY_ERROR(Name)                                              \
  struct Name : builtin_exception {                                            \
    using builtin_exception::builtin_exception;                                \
  };
LIBTORCH_TIDY_ERROR(stop_iteration)
LIBTORCH_TIDY_ERROR(index_error)
LIBTORCH_TIDY_ERROR(key_error)
LIBTORCH_TIDY_ERROR(value_error)
LIBTORCH_TIDY_ERROR(type_error)
LIBTORCH_TIDY_ERROR(attribute_error)
LIBTORCH_TIDY_ERROR(cast_error)
#undef LIBTORCH_TIDY_ERROR

#define LIBTORCH_TIDY_GUARD(Name)                                              \
  struct Name {                                                                \
    explicit Name(bool = false);                                               \
    ~Name();                                                                   \
    void disarm();                                                             \
  };
LIBTORCH_TIDY_GUARD(gil_scoped_acquire)
LIBTORCH_TIDY_GUARD(gil_scoped_release)
LIBTORCH_TIDY_GUARD(gil_scoped_acquire_simple)
LIBTORCH_TIDY_GUARD(gil_scoped_release_simple)
LIBTORCH_TIDY_GUARD(scoped_interpreter)
#undef LIBTORCH_TIDY_GUARD
void initialize_interpreter(bool = true), finalize_interpreter();
} // namespace pybind11
