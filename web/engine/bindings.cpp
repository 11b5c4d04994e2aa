// The one function that the page calls: it runs a command, as the command line would, on texts in memory.
#include <emscripten/bind.h>
#include <emscripten/val.h>
#include <iconv.h>

#include <array>
#include <string>
#include <vector>

#include "base/json.h"
#include "commands/framework/host.h"

// The page decodes files itself. These keep the C library's tables of encodings, a tenth of the download, unlinked.
extern "C" {
// NOLINTNEXTLINE(performance-no-int-to-ptr): how POSIX says that it failed
iconv_t iconv_open(const char*, const char*) { return reinterpret_cast<iconv_t>(-1); }
size_t iconv(iconv_t, char**, size_t*, char**, size_t*) { return static_cast<size_t>(-1); }
int iconv_close(iconv_t) { return 0; }
}

namespace cyk {
namespace {

using emscripten::val;

// From a JavaScript array of [name, value].
std::vector<Argument> pairs_from(const val& pairs) {
  std::vector<Argument> list;
  for (const val& pair : emscripten::vecFromJSArray<val>(pairs)) {
    list.push_back({pair[0].as<std::string>(), pair[1].as<std::string>()});
  }
  return list;
}

void write_diagnostic(const Diagnostic& diagnostic, JsonWriter& json) {
  static constexpr std::array kSeverities{"error", "warning", "note"};
  json.begin_object().field("severity", kSeverities[static_cast<std::size_t>(diagnostic.severity)]);
  json.field("message", diagnostic.message);
  if (const auto& place = diagnostic.place) {
    json.field("file", place->file).field("line", place->line).field("column", place->column);
  }
  json.end_object();
}

// Gives JSON with `status`, `output` and `diagnostics`. An operand is an argument with an empty name.
std::string run(const std::string& command, const val& arguments, const val& files, bool standalone) {
  std::string output;
  std::vector<Diagnostic> diagnostics;
  Host host{.write = [&](std::string_view text) { output += text; },
            .report = [&](const Diagnostic& diagnostic) { diagnostics.push_back(diagnostic); },
            .standalone = standalone};
  for (auto& [name, text] : pairs_from(files)) host.files.emplace(name, FileText(std::move(text)));

  Status status = Status::yes;
  try {
    status = run_command(command_named(command), pairs_from(arguments), host);
  } catch (const Error& error) {
    status = status_of(error);
    diagnostics.push_back(error.diagnostic());
  }

  std::string reply;
  JsonWriter json(reply);
  json.begin_object().field("status", static_cast<int>(status)).field("output", output);
  json.key("diagnostics").begin_array();
  for (const Diagnostic& diagnostic : diagnostics) write_diagnostic(diagnostic, json);
  json.end_array().end_object();
  return reply;
}

EMSCRIPTEN_BINDINGS(cyk) { emscripten::function("run", &run); }

}  // namespace
}  // namespace cyk
