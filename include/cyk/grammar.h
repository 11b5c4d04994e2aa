#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cyk/export.h"

namespace cyk::v1 {

/// As the command line's options of the same names. An empty string leaves one unset.
struct ReadOptions {
  std::string format;  ///< `--from`.
  std::string start;
  std::string tokens;
  std::string encoding;
  std::vector<std::string> with;
  bool bytes = false;
  /// Called about 20 times a second. What it throws cancels the reading, and reaches the caller.
  std::function<void()> watcher;
};

struct Symbol {
  std::string name;
  bool terminal = false;
};

struct Rule {
  std::string head;
  std::vector<Symbol> body;
  std::optional<double> weight;
};

/// An immutable context-free grammar. Copies are cheap, and share it.
class CYK_API Grammar {
 public:
  static Grammar from_file(const std::string& path, const ReadOptions& options = {});
  /// In textbook notation, unless the options name another format.
  static Grammar from_string(std::string_view text, const ReadOptions& options = {});
  /// A grammar over words. Either every rule has a weight, or none has.
  static Grammar from_rules(const std::string& start, const std::vector<Rule>& rules);

  /// An exact copy as bytes, for another process.
  std::string serialize() const;
  static Grammar deserialize(std::string_view bytes);

  std::string start() const;
  /// With EBNF operators expanded into plain rules.
  std::vector<Rule> rules() const;
  bool weighted() const;
  /// What the reader had to say: warnings, and which of two readings it took.
  const std::vector<std::string>& warnings() const;
  /// The format in which this grammar, printed and read again, cuts inputs as it does now.
  std::string printing_format() const;
  /// Text that loads again, by default in that format.
  std::string to_string(const std::string& format = {}) const;

  /// Itself, unless it has no weights or some head's sum to more than 1: then with each head's divided by their sum.
  Grammar ready_for_training() const;

  struct Data;
  explicit Grammar(std::shared_ptr<const Data> data) : data_(std::move(data)) {}
  const Data& data() const { return *data_; }

 private:
  std::shared_ptr<const Data> data_;
};

}  // namespace cyk::v1
