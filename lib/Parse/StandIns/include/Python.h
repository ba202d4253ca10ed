// The part of Python's C API that LibTorch's headers and most extensions name.
#ifndef Py_PYTHON_H
#define Py_PYTHON_H
#include <assert.h>
#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define LIBTORCH_TIDY_STAND_IN
#define PY_MAJOR_VERSION 3
#define PY_MINOR_VERSION 12
#define PY_MICRO_VERSION 0
#define PY_VERSION_HEX 0x030C00F0
#define PYTHON_API_VERSION 1013
// LibTorch's copy of pythoncapi_compat.h would need all of the API.
#define PYTHONCAPI_COMPAT

using Py_ssize_t = ssize_t;
using Py_hash_t = ssize_t;
using PyTypeObject = struct _typeobject;
using PyThreadState = struct _ts;
using PyFrameObject = struct _frame;
struct _PyInterpreterFrame;
struct PyCodeObject;
struct PyDictObject;
struct PyStructSequence;
struct PyInterpreterState;
typedef struct _object {
  Py_ssize_t ob_refcnt;
  PyTypeObject *ob_type;
} PyObject;
struct PyVarObject {
  PyObject ob_base;
  Py_ssize_t ob_size;
};
struct _typeobject {
  PyVarObject ob_base;
  const char *tp_name;
  PyObject *(*tp_alloc)(PyTypeObject *, Py_ssize_t);
  void (*tp_free)(void *);
};
struct Py_complex {
  double real, imag;
};
#define PyObject_HEAD PyObject ob_base;
#define PyObject_VAR_HEAD PyVarObject ob_base;

// Modules.
using PyCFunction = PyObject *(*)(PyObject *, PyObject *);
struct PyMethodDef {
  const char *ml_name;
  PyCFunction ml_meth;
  int ml_flags;
  const char *ml_doc;
};
struct PyModuleDef {
  PyObject m_base;
  const char *m_name, *m_doc;
  Py_ssize_t m_size;
  PyMethodDef *m_methods;
  struct PyModuleDef_Slot *m_slots;
  int (*m_traverse)(PyObject *, int (*)(PyObject *, void *), void *);
  int (*m_clear)(PyObject *);
  void (*m_free)(void *);
};
#define PyModuleDef_HEAD_INIT                                                  \
  {                                                                            \
  }
#define PyMODINIT_FUNC extern "C" PyObject *
#define METH_VARARGS 1
#define METH_KEYWORDS 2
#define METH_NOARGS 4
#define METH_O 8
PyObject *PyModule_Create(PyModuleDef *), *PyModuleDef_Init(PyModuleDef *),
    *PyImport_ImportModule(const char *);
int PyModule_AddObject(PyObject *, const char *, PyObject *),
    PyArg_ParseTuple(PyObject *, const char *, ...);

// The interpreter and its lock.
enum PyGILState_STATE { PyGILState_LOCKED, PyGILState_UNLOCKED };
PyGILState_STATE PyGILState_Ensure();
PyThreadState *PyEval_SaveThread();
void Py_Initialize(), Py_Finalize(), PyGILState_Release(PyGILState_STATE),
    PyEval_RestoreThread(PyThreadState *);
int Py_IsInitialized(), PyGILState_Check(), PyRun_SimpleString(const char *);
#define Py_BEGIN_ALLOW_THREADS                                                 \
  {                                                                            \
    PyThreadState *_save = PyEval_SaveThread();
#define Py_END_ALLOW_THREADS                                                   \
  PyEval_RestoreThread(_save);                                                 \
  }

// References.
extern PyObject *const Py_None, *const Py_True, *const Py_False;
extern PyTypeObject PyType_Type;
void Py_INCREF(void *), Py_DECREF(void *), Py_XINCREF(void *),
    Py_XDECREF(void *), Py_CLEAR(void *);
PyObject *Py_NewRef(void *), *Py_XNewRef(void *);
PyTypeObject *Py_TYPE(const void *);
#define Py_RETURN_NONE return Py_NewRef(Py_None)
#define Py_RETURN_TRUE return Py_NewRef(Py_True)
#define Py_RETURN_FALSE return Py_NewRef(Py_False)

// Errors.
extern PyObject *PyExc_Exception, *PyExc_RuntimeError, *PyExc_TypeError,
    *PyExc_ValueError, *PyExc_IndexError, *PyExc_KeyError,
    *PyExc_AttributeError, *PyExc_NotImplementedError, *PyExc_BufferError,
    *PyExc_SyntaxError;
PyObject *PyErr_Occurred(), *PyErr_Format(PyObject *, const char *, ...);
void PyErr_SetString(PyObject *, const char *),
    PyErr_SetObject(PyObject *, PyObject *), PyErr_Clear(), PyErr_Print();
int PyErr_CheckSignals();

// Values.
PyObject *Py_BuildValue(const char *, ...), *PyBool_FromLong(long),
    *PyLong_FromLong(long), *PyLong_FromLongLong(long long),
    *PyFloat_FromDouble(double), *PyComplex_FromDoubles(double, double),
    *PyUnicode_FromString(const char *), *PyTuple_New(Py_ssize_t),
    *PyTuple_GetItem(PyObject *, Py_ssize_t),
    *PyTuple_GET_ITEM(PyObject *, Py_ssize_t), *PyList_New(Py_ssize_t),
    *PyList_GetItem(PyObject *, Py_ssize_t),
    *PyList_GET_ITEM(PyObject *, Py_ssize_t), *PyDict_New(),
    *PyDict_GetItemString(PyObject *, const char *),
    *PyObject_GetAttrString(PyObject *, const char *),
    *PyObject_CallObject(PyObject *, PyObject *), *PyObject_Str(PyObject *);
long PyLong_AsLong(PyObject *);
long long PyLong_AsLongLong(PyObject *),
    PyLong_AsLongLongAndOverflow(PyObject *, int *);
unsigned long long PyLong_AsUnsignedLongLong(PyObject *);
double PyFloat_AsDouble(PyObject *);
Py_complex PyComplex_AsCComplex(PyObject *);
const char *PyUnicode_AsUTF8(PyObject *);
Py_ssize_t PyTuple_Size(PyObject *), PyTuple_GET_SIZE(PyObject *),
    PyList_Size(PyObject *), PyList_GET_SIZE(PyObject *);
int PyTuple_SetItem(PyObject *, Py_ssize_t, PyObject *),
    PyList_SetItem(PyObject *, Py_ssize_t, PyObject *),
    PyList_Append(PyObject *, PyObject *),
    PyDict_SetItemString(PyObject *, const char *, PyObject *),
    PyObject_IsTrue(PyObject *), PyBool_Check(PyObject *),
    PyLong_Check(PyObject *), PyFloat_Check(PyObject *),
    PyUnicode_Check(PyObject *), PyTuple_Check(PyObject *),
    PyList_Check(PyObject *), PyDict_Check(PyObject *);

#endif
