// OpenCV's element types, and its small value classes.
#pragma once
#include <algorithm>
#include <array>
#include <cfloat>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <libtorch-tidy/unknown.h>
#include <map>
#include <memory>
#include <sstream>
#include <string>
#include <vector>

#define CV_VERSION "4.10.0"
#define CV_VERSION_MAJOR 4
#define CV_VERSION_MINOR 10
#define CV_VERSION_REVISION 0
#define CV_MAJOR_VERSION 4
#define CV_MINOR_VERSION 10
#define CV_PI 3.14159265358979323846
#define CV_EXPORTS
#define CV_OVERRIDE override
#define CV_Error(Code, Message) ::cv::error(Message)
#define CV_Assert(Condition)                                                   \
  do {                                                                         \
    if (!(Condition))                                                          \
      ::cv::error(#Condition);                                                 \
  } while (false)
#define CV_DbgAssert(Condition)
#ifndef MIN
#define MIN(A, B) ((A) > (B) ? (B) : (A))
#endif
#ifndef MAX
#define MAX(A, B) ((A) < (B) ? (B) : (A))
#endif

// The depth is in a type's low three bits, below the number of channels.
#define CV_MAKETYPE(Depth, Channels) (((Depth) & 7) + (((Channels) - 1) << 3))
#define CV_MAKE_TYPE CV_MAKETYPE
#define CV_MAT_DEPTH(Type) ((Type) & 7)
#define CV_MAT_CN(Type) (((Type) >> 3) + 1)
#define CV_8U 0
#define CV_8UC(Channels) CV_MAKETYPE(CV_8U, Channels)
#define CV_8S 1
#define CV_8SC(Channels) CV_MAKETYPE(CV_8S, Channels)
#define CV_16U 2
#define CV_16UC(Channels) CV_MAKETYPE(CV_16U, Channels)
#define CV_16S 3
#define CV_16SC(Channels) CV_MAKETYPE(CV_16S, Channels)
#define CV_32S 4
#define CV_32SC(Channels) CV_MAKETYPE(CV_32S, Channels)
#define CV_32F 5
#define CV_32FC(Channels) CV_MAKETYPE(CV_32F, Channels)
#define CV_64F 6
#define CV_64FC(Channels) CV_MAKETYPE(CV_64F, Channels)
#define CV_16F 7
#define CV_16FC(Channels) CV_MAKETYPE(CV_16F, Channels)
#define LIBTORCH_TIDY_TYPES(Depth)                                             \
  CV_##Depth##C1 = CV_##Depth##C(1), CV_##Depth##C2 = CV_##Depth##C(2),        \
  CV_##Depth##C3 = CV_##Depth##C(3), CV_##Depth##C4 = CV_##Depth##C(4)
constexpr int LIBTORCH_TIDY_TYPES(8U), LIBTORCH_TIDY_TYPES(8S),
    LIBTORCH_TIDY_TYPES(16U), LIBTORCH_TIDY_TYPES(16S),
    LIBTORCH_TIDY_TYPES(32S), LIBTORCH_TIDY_TYPES(32F),
    LIBTORCH_TIDY_TYPES(64F), LIBTORCH_TIDY_TYPES(16F);
#undef LIBTORCH_TIDY_TYPES

using uchar = unsigned char;
using schar = signed char;
using ushort = unsigned short;
using int64 = int64_t;
using uint64 = uint64_t;
int cvRound(double), cvFloor(double), cvCeil(double);

namespace cv {

using String = std::string;
template <class T> using Ptr = std::shared_ptr<T>;
using std::abs, std::exp, std::log, std::max, std::min, std::pow, std::sqrt,
    std::swap;

struct Exception : std::exception {
  String msg;
};
[[noreturn]] void error(const String &);
template <class T, class U> T saturate_cast(U);

// A value converts from another of OpenCV's, and from a list of parts.
#define LIBTORCH_TIDY_VALUE(Name)                                              \
  Name();                                                                      \
  template <class U, ::libtorch_tidy::If<::libtorch_tidy::unknown<U>> = 0>     \
  Name(const U &);                                                             \
  template <class U, class V, class... W>                                      \
  Name(const U &, const V &, const W &...);

template <class T> struct Point_ : ::libtorch_tidy::Unknown {
  LIBTORCH_TIDY_VALUE(Point_) T x, y;
};
template <class T> struct Point3_ : ::libtorch_tidy::Unknown {
  LIBTORCH_TIDY_VALUE(Point3_) T x, y, z;
};
template <class T> struct Size_ : ::libtorch_tidy::Unknown {
  LIBTORCH_TIDY_VALUE(Size_) T width, height;
  T area() const;
};
template <class T> struct Rect_ : ::libtorch_tidy::Unknown {
  LIBTORCH_TIDY_VALUE(Rect_)
  T x, y, width, height;
  T area() const;
  Point_<T> tl() const, br() const;
  Size_<T> size() const;
};
struct Range : ::libtorch_tidy::Unknown {
  LIBTORCH_TIDY_VALUE(Range) int start, end;
  static Range all();
};
template <class T, int Rows, int Columns>
struct Matx : ::libtorch_tidy::Unknown {
  LIBTORCH_TIDY_VALUE(Matx)
  T val[Rows * Columns];
  T &operator()(int, int = 0);
  const T &operator()(int, int = 0) const;
};
template <class T, int N> struct Vec : Matx<T, N, 1> {
  LIBTORCH_TIDY_VALUE(Vec)
  Vec(T);
  T &operator[](int);
  const T &operator[](int) const;
};
template <class T> struct Scalar_ : Vec<T, 4> {
  LIBTORCH_TIDY_VALUE(Scalar_) Scalar_(T);
  static Scalar_ all(T);
};
#undef LIBTORCH_TIDY_VALUE

#define LIBTORCH_TIDY_NAMES(Letter, T)                                         \
  using Point2##Letter = Point_<T>;                                            \
  using Point3##Letter = Point3_<T>;                                           \
  using Size2##Letter = Size_<T>;                                              \
  using Rect2##Letter = Rect_<T>;                                              \
  using Vec2##Letter = Vec<T, 2>;                                              \
  using Vec3##Letter = Vec<T, 3>;                                              \
  using Vec4##Letter = Vec<T, 4>;                                              \
  using Matx33##Letter = Matx<T, 3, 3>;                                        \
  using Matx44##Letter = Matx<T, 4, 4>;
LIBTORCH_TIDY_NAMES(b, uchar)
LIBTORCH_TIDY_NAMES(i, int)
LIBTORCH_TIDY_NAMES(f, float)
LIBTORCH_TIDY_NAMES(d, double)
#undef LIBTORCH_TIDY_NAMES
using Point = Point2i;
using Size = Size2i;
using Rect = Rect2i;
using Scalar = Scalar_<double>;
} // namespace cv
