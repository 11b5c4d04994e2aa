#include "input/textbook_cutter.h"

#include "base/text.h"

namespace cyk {

void TextbookCutter::cut_piece(std::string_view text, std::size_t begin, std::size_t end,
                               std::vector<Cut>& cuts) const {
  if (const SymbolId whole = grammar_.find_terminal(text.substr(begin, end - begin)); whole.valid()) {
    cuts.push_back({begin, end, whole});
    return;
  }
  while (begin < end) {
    const std::size_t size = decode(text, begin).size;
    cuts.push_back({begin, begin + size, grammar_.find_terminal(text.substr(begin, size))});
    begin += size;
  }
}

}  // namespace cyk
