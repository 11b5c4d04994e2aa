// Where long output goes: a buffer that is drained whenever it has grown large.
#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace cyk {

class TextSink {
 public:
  using Drain = std::function<void(std::string_view)>;

  // Without a drain it keeps everything.
  explicit TextSink(Drain drain = {}) : drain_(std::move(drain)) {}

  // Append to it freely, and call `spill` now and then.
  std::string& text() { return text_; }

  void spill() {
    if (text_.size() >= kSpillBytes) flush();
  }

  void flush() {
    if (!drain_ || text_.empty()) return;
    drain_(text_);
    drained_ = true;
    text_.clear();
  }

  // Whether some of the text is past taking back.
  bool drained() const { return drained_; }

 private:
  static constexpr std::size_t kSpillBytes = std::size_t{1} << 16;

  Drain drain_;
  std::string text_;
  bool drained_ = false;
};

}  // namespace cyk
