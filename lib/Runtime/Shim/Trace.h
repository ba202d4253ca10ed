//===- Trace.h - The trace file ---------------------------------*- C++ -*-===//
//
// One JSON object a line, appended as the run goes. docs/runtime-internals.md
// describes the records.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_RUNTIME_SHIM_TRACE_H
#define LIBTORCH_TIDY_RUNTIME_SHIM_TRACE_H

#include <cstdint>
#include <mutex>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace torchtidy::shim {

/// Guards the shim's shared tables. Nothing that can block is done under it.
std::mutex &stateMutex();

template <typename T> [[gnu::cold, gnu::noinline]] T *makeImmortal() {
  return new T();
}

/// State that other threads and the program's global destructors may use at
/// any time, and which is therefore never destroyed.
template <typename T> [[gnu::always_inline]] inline T &immortal() {
  static T *Instance = makeImmortal<T>();
  return *Instance;
}

class Record {
public:
  explicit Record(std::string_view Type) { field("type", Type); }

  template <typename T> Record &field(std::string_view Key, const T &Value) {
    key(Key);
    return value(Value);
  }

  /// Adds a field whose value is JSON already.
  Record &json(std::string_view Key, std::string_view Value) {
    key(Key);
    Text += Value;
    return *this;
  }

  /// Adds an array whose elements are added by `Fill`.
  template <typename Fn> Record &array(std::string_view Key, const Fn &Fill) {
    key(Key);
    return nest('[', ']', Fill);
  }

  template <typename Fn> Record &object(const Fn &Fill) {
    return nest('{', '}', Fill);
  }

  template <typename... T> Record &tuple(const T &...Values) {
    return nest('[', ']', [&] { (value(Values), ...); });
  }

  template <typename T> Record &value(const T &Value) {
    separate();
    if constexpr (std::is_same_v<T, bool>)
      Text += Value ? "true" : "false";
    else if constexpr (std::is_integral_v<T>)
      Text += std::to_string(Value);
    else
      quote(Value);
    return *this;
  }

  template <typename T> Record &value(const std::vector<T> &Values) {
    return nest('[', ']', [&] {
      for (const T &Value : Values)
        value(Value);
    });
  }

  /// Appends the record to this process's trace.
  void write() const;

private:
  template <typename Fn> Record &nest(char Open, char Close, const Fn &Fill) {
    separate();
    Text += Open;
    Fill();
    Text += Close;
    return *this;
  }
  void key(std::string_view Key);
  void separate();
  void quote(std::string_view String);

  std::string Text = "{";
};

/// Creates this process's trace, or says why it cannot.
void startTrace();
/// Tells the driver how long the trace should be.
void endTrace();
const std::string &tracePath();

/// Since the trace was started.
int64_t elapsedMicroseconds();

/// Writes `libtorch-tidy: Message` to standard error.
[[gnu::cold, gnu::noinline]] void say(const std::string &Message);

} // namespace torchtidy::shim

#endif // LIBTORCH_TIDY_RUNTIME_SHIM_TRACE_H
