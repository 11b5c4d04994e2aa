// Working without the global interpreter lock, and noticing Ctrl-C meanwhile.
#pragma once

#include <nanobind/nanobind.h>
#include <unistd.h>

#include <memory>

namespace cyk::v1 {

// While this lives, other Python threads run.
class ReleasedGil {
 public:
  ReleasedGil() : state_(PyEval_SaveThread()) {}
  ReleasedGil(const ReleasedGil&) = delete;
  ReleasedGil& operator=(const ReleasedGil&) = delete;
  ~ReleasedGil() { take_back(state_); }

  // Throws what Python's signal handlers raise. They run on its main thread alone, and the pool's are unknown to it.
  static void check_signals() {
    PyThreadState* const state = PyGILState_GetThisThreadState();
    if (state == nullptr) return;
    take_back(state);
    const std::unique_ptr<PyThreadState, void (*)(PyThreadState*)> release(state, PyEval_ReleaseThread);
    if (PyErr_CheckSignals() != 0) throw nanobind::python_error();
  }

 private:
  // Before 3.14, an interpreter that is exiting unwinds any daemon thread that asks for the lock. Through nanobind that
  // would abort the process, so the thread waits for the end instead, as later versions have it.
  static void take_back(PyThreadState* state) noexcept {
    try {
      PyEval_RestoreThread(state);
    } catch (...) {
      while (true) pause();
    }
  }

  PyThreadState* state_;
};

}  // namespace cyk::v1
