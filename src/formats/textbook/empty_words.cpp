// Stage 6: finds the alternatives that stand for the empty word.
#include <algorithm>
#include <array>

#include "base/text.h"
#include "formats/textbook/stages.h"

namespace cyk::textbook {
namespace {

constexpr Text kSureEmptyMarks = U"ελΛ";
// `ǫ` is what a PDF from TeX often leaves of ϵ on the clipboard.
constexpr Text kLikelyEmptyMarks = U"∈∊єЄǫ";
constexpr std::array<Text, 7> kEmptyWordNames{U"eps", U"epsilon", U"varepsilon", U"lambda", U"empty", U"ε", U"λ"};
constexpr Text kWrappings = U"\\$%<>()[]{}*_/#&;`";

Text unwrapped(Text text) {
  const auto wraps = [](char32_t character) {
    return !is_letter_or_digit(character) && is_one_of(character, kWrappings);
  };
  text.remove_prefix(skip_while(text, 0, wraps));
  return text.substr(0, skip_back_while(text, text.size(), wraps));
}

bool is_lone(Text text, Text marks) { return text.size() == 1 && is_one_of(text.front(), marks); }

}  // namespace

bool may_mean_empty_word(Text text) {
  constexpr std::size_t kLongestWrapped = 20;
  if (is_lone(text, kSureEmptyMarks) || is_lone(text, kLikelyEmptyMarks)) return true;
  if (text.size() < 3 || text.size() > kLongestWrapped) return false;
  const Text core = unwrapped(text);
  // `(ε)` is a pair of brackets, but `$ε$` and `<ε>` are not.
  if (core.size() == 1 && !is_one_of(text.front(), U"$<")) return false;
  const auto is_same = [](char32_t written, char32_t small) {
    return !is_quotation(written) && to_lower(written) == small;
  };
  return std::ranges::any_of(kEmptyWordNames, [&](Text name) { return std::ranges::equal(core, name, is_same); });
}

bool is_doubtful_alone(Text text) {
  return is_lone(text, U"#$&~_^@e∅Øφ□€£ξэ⋀") || text == U"null" || text == U"nil" || text == U"<>";
}

void find_empty_words(Page& page, Draft& draft) {
  for (Alternative& alternative : draft.alternatives) {
    page.poll();
    const Text text = alternative.text;
    if (alternative.has_tokens || !may_mean_empty_word(text)) continue;
    if (draft.heads_by_text.find(text).valid() || draft.heads_by_text.find(unwrapped(text)).valid()) continue;
    alternative.has_tokens = true;
    if (is_lone(text, kSureEmptyMarks)) continue;
    page.note(text, "{} is read as the empty word; quote it if it is a terminal", page.show(text));
  }
}

}  // namespace cyk::textbook
