// OpenCV's images, and the functions that the model knows. The analysis finds
// some arguments by their parameters' names, which must be OpenCV's own.
#pragma once
#include <libtorch-tidy/opencv/types.h>

namespace cv {
class Mat;

struct _InputArray {
  _InputArray();
  _InputArray(const Mat &);
  template <class T, ::libtorch_tidy::If<!std::is_base_of_v<Mat, T>> = 0>
  _InputArray(const T &);
  Mat getMat(int = -1) const;
  Size size() const;
  int type() const, channels() const, rows() const, cols() const;
  bool empty() const;
};
struct _OutputArray : _InputArray {
  _OutputArray();
  _OutputArray(Mat &);
  _OutputArray(const Mat &);
  template <class T, ::libtorch_tidy::If<
                         !std::is_base_of_v<Mat, std::decay_t<T>> &&
                         !std::is_base_of_v<_InputArray, std::decay_t<T>>> = 0>
  _OutputArray(T &&);
  template <class... A> void create(const A &...) const;
  void assign(const Mat &) const, release() const;
};
using InputArray = const _InputArray &;
using OutputArray = const _OutputArray &;
using InputOutputArray = OutputArray;
using InputArrayOfArrays = InputArray;
using OutputArrayOfArrays = OutputArray;
OutputArray noArray();

struct MatSize {
  Size operator()() const;
  const int &operator[](int) const;
  operator const int *() const;
};
struct MatStep {
  const size_t &operator[](int) const;
  operator size_t() const;
};
struct MatExpr : ::libtorch_tidy::Unknown {};

class Mat : public ::libtorch_tidy::Unknown {
public:
  enum { AUTO_STEP };
  Mat();
  Mat(const Mat &m);
  Mat(Mat &&m);
  Mat(int rows, int cols, int type);
  Mat(Size size, int type);
  Mat(int ndims, const int *sizes, int type);
  Mat(const std::vector<int> &sizes, int type);
  Mat(int rows, int cols, int type, const Scalar &s);
  Mat(Size size, int type, const Scalar &s);
  Mat(int ndims, const int *sizes, int type, const Scalar &s);
  Mat(int rows, int cols, int type, void *data, size_t step = AUTO_STEP);
  Mat(Size size, int type, void *data, size_t step = AUTO_STEP);
  Mat(int ndims, const int *sizes, int type, void *data,
      const size_t *steps = 0);
  Mat(const std::vector<int> &sizes, int type, void *data,
      const size_t *steps = 0);
  Mat(const Mat &m, const Rect &roi);
  Mat(const Mat &m, const Range &rows, const Range &cols);
  template <class T> explicit Mat(const std::vector<T> &, bool copy = false);
  Mat(const ::libtorch_tidy::Unknown &);
  ~Mat();
  Mat &operator=(const Mat &m);
  Mat &operator=(Mat &&m);
  template <class T, ::libtorch_tidy::If<!std::is_base_of_v<Mat, T>> = 0>
  Mat &operator=(const T &);

  static MatExpr zeros(int rows, int cols, int type), zeros(Size, int type),
      ones(int rows, int cols, int type), ones(Size, int type),
      eye(int rows, int cols, int type), eye(Size, int type);
  Mat clone() const, row(int) const, col(int) const, rowRange(int, int) const,
      rowRange(const Range &) const, colRange(int, int) const,
      colRange(const Range &) const, reshape(int channels, int rows = 0) const,
      reshape(int channels, int dims, const int *) const,
      reshape(int channels, const std::vector<int> &) const,
      operator()(const Rect &) const, operator()(Range, Range) const;
  void convertTo(OutputArray m, int rtype, double alpha = 1,
                 double beta = 0) const;
  void copyTo(OutputArray) const, copyTo(OutputArray, InputArray mask) const;
  void create(int rows, int cols, int type), create(Size, int type),
      create(int ndims, const int *, int type), release();
  template <class T> void push_back(const T &);
  Mat &setTo(InputArray, InputArray mask = noArray());
  int type() const, depth() const, channels() const;
  size_t total() const, elemSize() const, elemSize1() const,
      step1(int = 0) const;
  bool empty() const, isContinuous() const;

  template <class T = uchar, class... I> T *ptr(I...);
  template <class T = uchar, class... I> const T *ptr(I...) const;
  template <class T, class... I> T &at(I...);
  template <class T, class... I> const T &at(I...) const;

  // These give a mask.
  template <class T> MatExpr operator==(const T &) const;
  template <class T> MatExpr operator!=(const T &) const;
  template <class T> MatExpr operator<(const T &) const;
  template <class T> MatExpr operator<=(const T &) const;
  template <class T> MatExpr operator>(const T &) const;
  template <class T> MatExpr operator>=(const T &) const;

  int flags, dims, rows, cols;
  uchar *data;
  const uchar *datastart, *dataend;
  MatSize size;
  MatStep step;
};

struct MatCommaInitializer : ::libtorch_tidy::Unknown {
  template <class T> MatCommaInitializer &operator,(const T &);
};

template <class T> class Mat_ : public Mat {
public:
  Mat_();
  template <class... A> Mat_(const A &...);
  template <class... I> T &operator()(int, I...) const;
  using Mat::operator();
  T *operator[](int) const;
};
template <class T, class U>
MatCommaInitializer operator<<(Mat_<T> &&, const U &);
template <class T, class U>
MatCommaInitializer operator<<(Mat_<T> &, const U &);
using Mat1b = Mat_<uchar>;
using Mat3b = Mat_<Vec3b>;
using Mat1i = Mat_<int>;
using Mat1f = Mat_<float>;
using Mat3f = Mat_<Vec3f>;
using Mat1d = Mat_<double>;

enum ImreadModes {
  IMREAD_UNCHANGED = -1,
  IMREAD_GRAYSCALE,
  IMREAD_COLOR,
  IMREAD_ANYDEPTH,
  IMREAD_ANYCOLOR = 4
};
enum InterpolationFlags {
  INTER_NEAREST,
  INTER_LINEAR,
  INTER_CUBIC,
  INTER_AREA,
  INTER_LANCZOS4
};
enum BorderTypes {
  BORDER_CONSTANT,
  BORDER_REPLICATE,
  BORDER_REFLECT,
  BORDER_WRAP,
  BORDER_REFLECT_101,
  BORDER_DEFAULT = 4
};
enum ColorConversionCodes {
  COLOR_BGRA2BGR = 1,
  COLOR_BGR2RGB = 4,
  COLOR_RGB2BGR = 4,
  COLOR_BGR2GRAY = 6,
  COLOR_RGB2GRAY,
  COLOR_GRAY2BGR,
  COLOR_GRAY2RGB = 8
};

Mat imread(const String &filename, int flags = IMREAD_COLOR);
Mat imdecode(InputArray buf, int flags);
bool imwrite(const String &, InputArray, const std::vector<int> & = {});
void imshow(const String &, InputArray);
int waitKey(int delay = 0);

void resize(InputArray src, OutputArray dst, Size, double fx = 0, double fy = 0,
            int interpolation = INTER_LINEAR);
void cvtColor(InputArray src, OutputArray dst, int code, int channels = 0);
void flip(InputArray src, OutputArray dst, int code);
void GaussianBlur(InputArray src, OutputArray dst, Size, double, double = 0,
                  int border = BORDER_DEFAULT);
void copyMakeBorder(InputArray src, OutputArray dst, int top, int bottom,
                    int left, int right, int border, const Scalar & = Scalar());

Mat getRotationMatrix2D(Point2f center, double angle, double scale);
Mat getStructuringElement(int shape, Size, Point anchor = Point());
Mat getGaborKernel(Size, double, double, double, double, double = 0,
                   int = CV_64F);
#define LIBTORCH_TIDY_NEW_IMAGE(Name) template <class... A> Mat Name(A &&...);
LIBTORCH_TIDY_NEW_IMAGE(getOptimalNewCameraMatrix)
LIBTORCH_TIDY_NEW_IMAGE(initCameraMatrix2D)
LIBTORCH_TIDY_NEW_IMAGE(getAffineTransform)
LIBTORCH_TIDY_NEW_IMAGE(getPerspectiveTransform)
LIBTORCH_TIDY_NEW_IMAGE(findHomography)
LIBTORCH_TIDY_NEW_IMAGE(findFundamentalMat)
LIBTORCH_TIDY_NEW_IMAGE(findEssentialMat)
LIBTORCH_TIDY_NEW_IMAGE(estimateAffine2D)
LIBTORCH_TIDY_NEW_IMAGE(estimateAffinePartial2D)
LIBTORCH_TIDY_NEW_IMAGE(getGaussianKernel)
#undef LIBTORCH_TIDY_NEW_IMAGE

namespace dnn {
Mat blobFromImage(InputArray, double scale = 1, const Size & = Size(),
                  const Scalar &mean = Scalar(), bool swap = false,
                  bool crop = false, int ddepth = CV_32F);
Mat blobFromImages(InputArray, double scale = 1, Size = Size(),
                   const Scalar &mean = Scalar(), bool swap = false,
                   bool crop = false, int ddepth = CV_32F);
} // namespace dnn
} // namespace cv
