#include "base/files.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <iconv.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <cstdint>
#include <cstring>
#include <filesystem>
#include <random>
#include <utility>

#include "base/error.h"
#include "base/text.h"

namespace cyk {
namespace {

constexpr std::size_t kBlockBytes = std::size_t{1} << 16;

std::array<std::atomic<const char*>, 8> open_drafts;

[[noreturn]] void fail_on(std::string_view action, std::string_view path) {
  throw Error(Fault::file, fmt::format("cannot {} '{}': {}", action, printable(path), std::strerror(errno)));
}

}  // namespace

// A file that is read a block at a time, as UTF-8.
class TextStream {
 public:
  TextStream(const std::string& path, const std::string& encoding) : path_(path) {
    if (!encoding.empty()) {
      iconv_t converter = iconv_open("UTF-8", encoding.c_str());
      if (reinterpret_cast<std::intptr_t>(converter) == -1) {
        throw Error(Fault::usage, fmt::format("unknown encoding {}; `iconv --list` names them all", quote(encoding)));
      }
      converter_.reset(converter);
    }
    descriptor_ = path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC);
    if (descriptor_ < 0) fail_on("read", path);
  }
  TextStream(const TextStream&) = delete;
  TextStream& operator=(const TextStream&) = delete;
  ~TextStream() { close(descriptor_); }

  int descriptor() const { return descriptor_; }

  // False at the end of the file.
  bool append_block(std::string& text) {
    if (ended_) return false;
    check_size(text.size());
    std::string& bytes = converter_ ? unconverted_ : text;
    const std::size_t before = bytes.size();
    bytes.resize(before + kBlockBytes);
    const ssize_t count = ::read(descriptor_, bytes.data() + before, kBlockBytes);
    if (count < 0 && errno != EINTR) fail_on("read", path_);
    bytes.resize(before + static_cast<std::size_t>(std::max<ssize_t>(count, 0)));
    ended_ = count == 0;
    if (converter_) convert(text);
    return !ended_;
  }

  void check_size(std::uint64_t bytes) const {
    if (bytes > kMaxTextBytes) throw Error(Fault::limit, fmt::format("{} holds a text of over 2 GB", quote(path_)));
  }

 private:
  // A byte that cannot be converted stays a bad byte, so that the usual check finds it, in its place.
  void convert(std::string& text) {
    char* from = unconverted_.data();
    std::size_t from_left = unconverted_.size();
    while (from_left > 0) {
      std::array<char, 4096> block{};
      char* to = block.data();
      std::size_t to_left = block.size();
      const bool stopped = iconv(converter_.get(), &from, &from_left, &to, &to_left) == static_cast<std::size_t>(-1);
      const int reason = stopped ? errno : 0;
      text.append(block.data(), to);
      if (reason == EINVAL && !ended_) break;
      if (reason == EINVAL || reason == EILSEQ) {
        text += (*from & 0x80) != 0 ? *from : '\xFF';
        ++from;
        --from_left;
      }
    }
    unconverted_.erase(0, unconverted_.size() - from_left);
  }

  std::string path_;
  std::unique_ptr<std::remove_pointer_t<iconv_t>, int (*)(iconv_t)> converter_{nullptr, iconv_close};
  int descriptor_ = -1;
  std::string unconverted_;
  bool ended_ = false;
};

FileText::FileText(std::string text) {
  auto owner = std::make_shared<const std::string>(std::move(text));
  view_ = *owner;
  owner_ = std::move(owner);
}

FileText FileText::read(const std::string& path, const std::string& encoding) {
  TextStream stream(path, encoding);
  struct stat status = {};
  if (fstat(stream.descriptor(), &status) != 0) fail_on("read", path);
  stream.check_size(static_cast<std::uint64_t>(status.st_size));
  const auto size = static_cast<std::size_t>(status.st_size);
  // Mapping spares a copy that would take as long as the fastest parses.
  if (encoding.empty() && path != "-" && size > kBlockBytes) {
    if (void* const bytes = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, stream.descriptor(), 0); bytes != MAP_FAILED) {
      FileText mapped;
      mapped.owner_ = std::shared_ptr<void>(bytes, [size](void* start) { munmap(start, size); });
      mapped.view_ = {static_cast<const char*>(bytes), size};
      return mapped;
    }
  }
  std::string text;
  while (stream.append_block(text)) continue;
  text.shrink_to_fit();
  return FileText(std::move(text));
}

LineReader::LineReader(const std::string& path, const std::string& encoding)
    : stream_(std::make_unique<TextStream>(path, encoding)) {}

LineReader::~LineReader() = default;

std::string_view LineReader::next_lines() {
  buffer_.erase(0, std::exchange(given_, 0));
  while (given_ == 0) {
    const std::size_t searched = buffer_.size();
    if (!stream_->append_block(buffer_)) {
      given_ = buffer_.size();
      break;
    }
    const std::size_t last_end = std::string_view(buffer_).substr(searched).rfind('\n');
    if (last_end != std::string_view::npos) given_ = searched + last_end + 1;
  }
  return std::string_view(buffer_).substr(0, given_);
}

Replacement::Replacement(std::string path) : path_(std::move(path)) {
  struct stat earlier = {};
  const bool exists = stat(path_.c_str(), &earlier) == 0;
  if (exists && !S_ISREG(earlier.st_mode)) {
    descriptor_ = open(path_.c_str(), O_WRONLY | O_CLOEXEC);
    if (descriptor_ < 0) fail_on("write", path_);
    return;
  }
  if (exists && access(path_.c_str(), W_OK) != 0) fail_on("write", path_);
  target_ = exists ? std::filesystem::canonical(path_).string() : path_;
  draft_ = std::filesystem::path(target_).replace_filename(fmt::format(".cyk-{:08x}.tmp", std::random_device()()));
  descriptor_ = open(draft_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, exists ? 0600 : 0666);
  if (descriptor_ < 0) fail_on("write", path_);
  if (exists) fchmod(descriptor_, earlier.st_mode & 0777);
  for (std::atomic<const char*>& slot : open_drafts) {
    if (const char* vacant = nullptr; slot.compare_exchange_strong(vacant, draft_.c_str())) break;
  }
}

Replacement::~Replacement() {
  if (descriptor_ >= 0) close(descriptor_);
  if (draft_.empty()) return;
  unlink(draft_.c_str());
  for (std::atomic<const char*>& slot : open_drafts) {
    if (slot == draft_.c_str()) slot = nullptr;
  }
}

// NOLINTNEXTLINE(readability-make-member-function-const): it changes the file
void Replacement::write(std::string_view bytes) { write_all(descriptor_, bytes, path_); }

void Replacement::commit() {
  if (close(std::exchange(descriptor_, -1)) != 0) fail_on("write", path_);
  if (!draft_.empty() && rename(draft_.c_str(), target_.c_str()) != 0) fail_on("write", path_);
}

void Replacement::remove_drafts() {
  for (const std::atomic<const char*>& slot : open_drafts) {
    if (const char* const draft = slot) unlink(draft);
  }
}

void replace_file(const std::string& path, std::string_view bytes) {
  Replacement file(path);
  file.write(bytes);
  file.commit();
}

void write_all(int descriptor, std::string_view bytes, std::string_view name) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(descriptor, bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) fail_on("write", name);
    bytes.remove_prefix(static_cast<std::size_t>(std::max<ssize_t>(count, 0)));
  }
}

}  // namespace cyk
