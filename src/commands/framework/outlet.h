// Where the results of a command go, and in which format.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "commands/framework/host.h"
#include "report/render.h"

namespace cyk {

class Outlet {
 public:
  // It refers to `host` and `limits`.
  Outlet(const Host& host, const Limits& limits, OutputFormat format)
      : host_(host), limits_(limits), format_(format), page_budget_(limits) {}

  // In place of the host. The file is replaced by `commit`.
  void redirect(const std::string& path) { file_.emplace(path); }
  OutputFormat format() const { return format_; }
  bool is_terminal() const { return host_.terminal && !file_; }

  void write(std::string_view text) { file_ ? file_->write(text) : host_.write(text); }
  // Thread-safe. It has the time limit to itself, since a search may have used up its own.
  void print(const Document& document, TextSink& sink) const;

  // In a paged format, all the documents of a run wait here. Together they have the memory limit of one input.
  void add_to_page(Document document);
  void print_page();
  void commit();

 private:
  const Host& host_;
  const Limits& limits_;
  OutputFormat format_;
  std::optional<Replacement> file_;
  std::optional<Document> page_;
  Budget page_budget_;
  std::uint64_t page_bytes_ = 0;
};

}  // namespace cyk
