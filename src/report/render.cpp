// Picks the renderer for a format.
#include "report/render.h"

#include "base/error.h"
#include "report/renderers.h"

namespace cyk {

std::string_view cell_sign(Mark mark) {
  switch (mark) {
    case Mark::highlight:
      return "*";
    case Mark::wrong:
      return " ✗";
    case Mark::suspect:
      return " !";
    default:
      return "";
  }
}

std::string_view margin_sign(Mark mark) {
  switch (mark) {
    case Mark::added:
      return "+";
    case Mark::removed:
      return "-";
    case Mark::highlight:
      return "*";
    default:
      return "";
  }
}

std::string render(const Document& document, OutputFormat format, const RenderOptions& options) {
  if (format != OutputFormat::text) throw Error(Fault::usage, "this report can only be printed as text");
  return render_text(document, options.colour);
}

}  // namespace cyk
