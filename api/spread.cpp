#include "spread.h"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "base/parallel.h"

namespace cyk::v1 {
namespace {

class Spread {
 public:
  Spread(std::size_t count, const Limits& limits) : count_(count), limits_(limits) {
    limits_.watcher = [this, &watcher = limits.watcher](double seconds, double fraction) {
      if (failed_) throw Stopped();
      if (watcher) watcher(seconds, fraction);
    };
  }

  void work(const std::function<void(std::size_t, const Limits&)>& job) {
    try {
      take_jobs(job);
      if (std::this_thread::get_id() == caller_) watch_to_the_end();
    } catch (const Stopped&) {
      return;
    } catch (...) {
      failed_ = true;
      throw;
    }
  }

 private:
  struct Stopped : std::exception {};

  void take_jobs(const std::function<void(std::size_t, const Limits&)>& job) {
    std::size_t done = 0;
    for (std::size_t i = next_++; i < count_ && !failed_; i = next_++, ++done) job(i, limits_);
    const std::scoped_lock lock(mutex_);
    done_ += done;
    changed_.notify_one();
  }

  void watch_to_the_end() {
    Budget idle({.watcher = limits_.watcher});
    std::unique_lock lock(mutex_);
    while (!changed_.wait_for(lock, std::chrono::milliseconds(10), [&] { return done_ == count_; })) idle.poll();
  }

  std::size_t count_;
  Limits limits_;
  std::thread::id caller_ = std::this_thread::get_id();
  std::atomic<std::size_t> next_ = 0;
  std::atomic<bool> failed_ = false;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::size_t done_ = 0;
};

}  // namespace

void spread(std::size_t count, const Limits& limits, const std::function<void(std::size_t, const Limits&)>& job) {
  Spread jobs(count, limits);
  const std::size_t threads = std::min({count, Budget(limits).threads(), core_count()});
  parallel_for(threads, threads, [&](std::size_t) { jobs.work(job); });
}

}  // namespace cyk::v1
