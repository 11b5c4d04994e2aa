#include "questions/sentences/scribe.h"

namespace cyk::questions {
namespace {

// Where a set has both kinds, one code point in this many is not printable ASCII.
constexpr std::size_t kRarityOfOthers = 16;

}  // namespace

Scribe::Scribe(const Language& language)
    : vocabulary_(language.vocabulary()), spellings_(language.grammar().symbol_count()) {
  const CharSet printable(' ', '~');
  for (const SymbolId terminal : language.grammar().symbols()) {
    const std::span<const SharedLetter> letters = language.letters(terminal);
    if (letters.empty()) continue;
    Spelling& spelling = spellings_[terminal];
    spelling.token = vocabulary_.token(letters.front());
    if (!language.grammar().traits().over_char_sets()) continue;

    std::vector<CharSet::Range> ranges;
    for (const SharedLetter letter : letters) {
      const std::span<const CharSet::Range> more = vocabulary_.chars(letter).ranges();
      ranges.insert(ranges.end(), more.begin(), more.end());
    }
    const CharSet chars(std::move(ranges));
    spelling.is_set = chars != CharSet(chars.ranges().front().first);
    for (char32_t code_point = ' '; code_point <= '~'; ++code_point) {
      if (chars.contains(code_point)) spelling.printable_ascii += static_cast<char>(code_point);
    }
    const CharSet others = chars - printable;
    spelling.others.assign(others.ranges().begin(), others.ranges().end());
  }
}

void Scribe::write(std::span<const SymbolId> terminals, Dice& dice, std::string& text) const {
  text.clear();
  const bool spaced = !vocabulary_.separator().empty();
  for (const SymbolId terminal : terminals) {
    const Spelling& spelling = spellings_[terminal];
    if (spaced && !text.empty()) text += vocabulary_.separator();
    if (!spelling.is_set) {
      spelling.token.size() == 1 ? text += spelling.token.front() : text += spelling.token;
    } else if (spelling.others.empty() || (!spelling.printable_ascii.empty() && !dice.one_in(kRarityOfOthers))) {
      text += dice.pick(spelling.printable_ascii);
    } else {
      const CharSet::Range range = dice.pick(spelling.others);
      vocabulary_.append_code_point(range.first + static_cast<char32_t>(dice.below(range.last - range.first + 1)),
                                    text);
    }
  }
}

void Scribe::write_plainly(std::span<const SymbolId> terminals, std::string& text) const {
  text.clear();
  for (const SymbolId terminal : terminals) {
    if (!text.empty()) text += vocabulary_.separator();
    text += spellings_[terminal].token;
  }
}

}  // namespace cyk::questions
