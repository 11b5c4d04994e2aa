// Prints a Document in one of the output formats.
#pragma once

#include <string>

#include "document/document.h"

namespace cyk {

enum class OutputFormat { text, markdown, html, latex, svg, dot };

struct RenderOptions {
  bool colour = false;     // text only
  bool standalone = true;  // a whole HTML page or LaTeX document, instead of a part to put into one
};

// SVG shows only the trees, forests and CYK tables of a document, and DOT only its trees and forests. If it has none,
// that is an Error with Fault::usage.
std::string render(const Document& document, OutputFormat format, const RenderOptions& options = {});

}  // namespace cyk
