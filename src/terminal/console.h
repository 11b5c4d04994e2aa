// The standard streams as a command's host: colour, a progress line, and tidying up on a signal.
#pragma once

#include <chrono>
#include <mutex>

#include "commands/framework/host.h"

namespace cyk {

class Console {
 public:
  Console();
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;
  ~Console();

  const Host& host() const { return host_; }

 private:
  void show_progress(double fraction);
  void clear_progress();

  Host host_;
  std::mutex mutex_;
  std::chrono::steady_clock::time_point quiet_since_ = std::chrono::steady_clock::now();
  bool progress_shown_ = false;
};

}  // namespace cyk
