#include "terminal/console.h"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>

namespace cyk {
namespace {

bool wants_colour(int descriptor) {
  const auto variable = [](const char* name) { return std::string_view(std::getenv(name) ? std::getenv(name) : ""); };
  return isatty(descriptor) != 0 && variable("NO_COLOR").empty() && variable("TERM") != "dumb";
}

// There is nowhere to complain if this fails.
void write_message(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

void leave_tidily(int signal) {
  Replacement::remove_drafts();
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

}  // namespace

Console::Console() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) {
    // As under nohup.
    if (std::signal(signal, leave_tidily) == SIG_IGN && signal != SIGPIPE) std::signal(signal, SIG_IGN);
  }
  // A file past its size limit then fails like one on a full disk.
  std::signal(SIGXFSZ, SIG_IGN);

  host_.terminal = isatty(STDOUT_FILENO) != 0;
  host_.colour = wants_colour(STDOUT_FILENO);
  if (winsize window{}; host_.terminal && ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) == 0) host_.columns = window.ws_col;
  host_.reads_standard_input = true;
  host_.write = [this](std::string_view text) {
    const std::scoped_lock lock(mutex_);
    if (host_.terminal) clear_progress();
    write_all(STDOUT_FILENO, text, "standard output");
  };
  host_.report = [this, colour = wants_colour(STDERR_FILENO)](const Diagnostic& diagnostic) {
    const std::scoped_lock lock(mutex_);
    clear_progress();
    write_message(describe(diagnostic, colour));
  };
  if (isatty(STDERR_FILENO) != 0) host_.watcher = [this](double, double fraction) { show_progress(fraction); };
}

Console::~Console() { clear_progress(); }

void Console::show_progress(double fraction) {
  const std::scoped_lock lock(mutex_);
  const std::chrono::duration<double> waited = std::chrono::steady_clock::now() - quiet_since_;
  if (waited.count() < 1) return;
  const std::string done = fraction < 0 ? "" : fmt::format(", {:.0f}% done", 100 * fraction);
  write_message(fmt::format("\rcyk: working for {:.0f} s{}\x1b[K", waited.count(), done));
  progress_shown_ = true;
}

void Console::clear_progress() {
  if (progress_shown_) write_message("\r\x1b[K");
  progress_shown_ = false;
  quiet_since_ = std::chrono::steady_clock::now();
}

}  // namespace cyk
