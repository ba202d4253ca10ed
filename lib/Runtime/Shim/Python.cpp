//===- Python.cpp - Keep out of the way of torch's Python side ------------===//
//
// `torch.utils.swap_tensors`, which `module.to` uses for tensor subclasses,
// refuses a tensor that has a weak reference. So the function that makes that
// test is wrapped, to drop the tracker's references first.
//
// The shim is built without Python's headers. These are all in the stable ABI,
// and found in the process.
//
//===----------------------------------------------------------------------===//

#include "Hooks.h"
#include "Trace.h"
#include "Tracker.h"

#include <ATen/PythonTorchFunctionTLS.h>
#include <dlfcn.h>

namespace torchtidy::shim {
namespace {

using PyHandle = void *;

template <typename Result = PyHandle, typename... Args>
Result callPython(const char *Name, Args... Values) {
  return reinterpret_cast<Result (*)(Args...)>(dlsym(RTLD_DEFAULT, Name))(
      Values...);
}

/// The address of the TensorImpl behind `Object`, or null.
const c10::TensorImpl *implementationOf(PyHandle Object) {
  // A subclass's __torch_function__ must not see the question.
  using Functions = at::impl::PythonTorchFunctionTLS;
  auto Before = Functions::get_disabled_state();
  Functions::set_disabled_state(at::impl::ALL_DISABLED);
  PyHandle Number = callPython("PyObject_GetAttrString", Object, "_cdata");
  Functions::set_disabled_state(Before);
  void *Address = Number ? callPython("PyLong_AsVoidPtr", Number) : nullptr;
  callPython<void>("Py_DecRef", Number);
  callPython<void>("PyErr_Clear");
  return static_cast<const c10::TensorImpl *>(Address);
}

PyHandle releaseAndSwap(PyHandle Original, PyHandle Arguments) {
  for (ssize_t I = callPython<ssize_t>("PyTuple_Size", Arguments); I-- > 0;)
    if (const c10::TensorImpl *Tensor =
            implementationOf(callPython("PyTuple_GetItem", Arguments, I))) {
      std::lock_guard<std::mutex> Lock(stateMutex());
      immortal<Tracker>().release(Tensor);
    }
  return callPython("PyObject_CallObject", Original, Arguments);
}

/// Needs the interpreter's lock. Returns false if torch is not imported yet.
bool wrapSwap() {
  // A PyMethodDef.
  static struct {
    const char *Name = "_swap_tensor_impl";
    PyHandle (*Function)(PyHandle, PyHandle) = releaseAndSwap;
    int TakesTuple = 1;
    const char *Documentation = nullptr;
  } Method;
  static bool Done = false;
  PyHandle Torch = callPython("PyDict_GetItemString",
                              callPython("PyImport_GetModuleDict"), "torch._C");
  if (!Torch || std::exchange(Done, true))
    return Done;
  // Releases before 2.2 have no such function.
  PyHandle Names = callPython("PyModule_GetDict", Torch);
  if (PyHandle Original =
          callPython("PyDict_GetItemString", Names, Method.Name))
    if (PyHandle Wrapper =
            callPython("PyCFunction_NewEx", &Method, Original, PyHandle())) {
      callPython<int>("PyDict_SetItemString", Names, Method.Name, Wrapper);
      callPython<void>("Py_DecRef", Wrapper);
    }
  return true;
}

} // namespace

bool hasPython() { return dlsym(RTLD_DEFAULT, "Py_IsInitialized") != nullptr; }

bool adaptToPython() {
  // A program that embeds Python may never import torch.
  constexpr uint64_t EagerTries = 64;
  constexpr uint64_t LaterSpacing = 1024;
  static std::atomic<uint64_t> Calls{0};
  if (uint64_t Call = Calls++; Call >= EagerTries && Call % LaterSpacing != 0)
    return false;
  // Any other thread might be one that the holder of the lock is waiting for.
  if (!callPython<int>("Py_IsInitialized") ||
      !callPython("PyGILState_GetThisThreadState"))
    return false;
  int Held = callPython<int>("PyGILState_Ensure");
  bool Wrapped = wrapSwap();
  callPython<void>("PyGILState_Release", Held);
  return Wrapped;
}

} // namespace torchtidy::shim
