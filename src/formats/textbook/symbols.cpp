// Stage 7: decides whether the grammar is compact, as in `aSb`, or spaced, and cuts each alternative into symbols.
#include <algorithm>
#include <array>
#include <unordered_set>
#include <utility>

#include "base/text.h"
#include "formats/escapes.h"
#include "formats/textbook/stages.h"

namespace cyk::textbook {
namespace {

using HeadMatch = NameTrie<HeadId>::Match;

// What stays whole in a compact grammar.
constexpr std::array<Text, 3> kCompactWords{U"id", U"num", U"int"};
// What is a symbol by itself in a spaced one.
constexpr Text kSolitaryMarks = U"()[]{},;";

bool is_small_letter(char32_t character) { return character != kEpsilon && is_lower(character); }
bool is_word_or_prime(char32_t character) { return is_word_character(character) || character == '\''; }

// Whether `word` is heads run together with other symbols, as `aSb` is and `SKIP` is not.
bool is_run_together(const Draft& draft, Text word) {
  const auto is_capital = [](char32_t character) {
    return (character < 'a' || character > 'z') && !is_decimal_digit(character) && is_upper(character);
  };
  if (std::ranges::none_of(word, is_capital) || draft.heads_by_text.find(word).valid()) return false;
  bool adjoins = false;
  for (std::size_t at = 0; at < word.size();) {
    const std::size_t size = draft.head_prefixes.longest(word.substr(at)).size;
    if (is_upper(word[at])) {
      if (size == 0) return false;
      adjoins = adjoins || is_letter_or_digit(character_at(word, at - 1)) ||
                is_letter_or_digit(character_at(word, at + size)) || (at > 0 && word[at - 1] == '\'');
    }
    at += std::max<std::size_t>(size, 1);
  }
  return adjoins;
}

bool decide_compact(Page& page, const Draft& draft) {
  if (!draft.has_short_heads) return false;
  const auto has_blank = [](const Alternative& alternative) {
    return !alternative.has_tokens && std::ranges::any_of(alternative.text, is_blank_or_break);
  };
  if (std::ranges::none_of(draft.alternatives, has_blank)) return true;
  for (const Alternative& alternative : draft.alternatives) {
    const Text text = alternative.has_tokens ? Text() : alternative.text;
    for (std::size_t begin = 0, end = 0; begin < text.size(); begin = end + 1) {
      end = skip_while(text, begin, is_word_or_prime);
      page.poll();
      const Text word = between(text, begin, end);
      if (!is_run_together(draft, word)) continue;
      page.note(word, "{} is read as several symbols, and so is every other word; quote those that are whole terminals",
                page.show(word));
      return true;
    }
  }
  return false;
}

class SymbolCutter {
 public:
  SymbolCutter(Page& page, Draft& draft)
      : page_(page),
        draft_(draft),
        has_angle_heads_(std::ranges::any_of(draft.heads, [](const Head& head) { return head.text.front() == '<'; })) {}

  void cut(Alternative& alternative) {
    const std::size_t first = draft_.tokens.size();
    const Text text = text_ = alternative.text;
    for (at_ = 0; at_ < text.size(); page_.poll()) {
      if (is_blank_or_break(text[at_])) {
        ++at_;
      } else if (is_quotation(text[at_])) {
        take_quotation();
      } else if (text[at_] != '<' || !take_angle_name()) {
        draft_.compact ? take_compact() : take_spaced();
      }
    }
    draft_.claim_tokens(alternative, first);
  }

 private:
  void take_head(const HeadMatch& match) {
    draft_.tokens.push_back({text_.substr(at_, match.size), match.id});
    at_ += match.size;
  }

  void take_terminal(std::size_t size) {
    const Text text = text_.substr(at_, size);
    if (text != Text(&kEpsilon, 1)) draft_.tokens.push_back({text, {}, draft_.terminals.intern(page_.spell(text))});
    at_ += size;
  }

  void take_quotation() {
    const Text place = text_.substr(at_++, 1);
    const std::string_view quotation = page_.quotation(place.front());
    const std::vector<std::string_view> words = split_words(quotation);
    for (const std::string_view word : words)
      draft_.tokens.push_back({place, {}, draft_.terminals.intern(kTextbookEscape.read(word)), true});
    if (words.empty() && !quotation.empty()) {
      page_.warn(place, "a quoted blank is read as the empty word, since blanks in an input only separate its tokens");
    }
  }

  bool take_angle_name() {
    const std::size_t end = angle_name_end(text_, at_);
    if (end == kNowhere) return false;
    const Text whole = between(text_, at_, end);
    const Text inner = whole.substr(1, whole.size() - 2);
    HeadId head = draft_.heads_by_text.find(whole);
    if (!head.valid() && has_angle_heads_)
      head = draft_.heads_by_text.find(U'<' + std::u32string(trimmed(inner)) + U'>');
    if (!head.valid() && draft_.heads_by_text.find(inner).valid()) {
      head = draft_.heads_by_text.find(inner);
      page_.note(whole, "{} is read as the nonterminal {}; quote '<' and '>' if they are terminals", page_.show(whole),
                 page_.show(inner));
    }
    if (head.valid()) {
      take_head({whole.size(), head});
      return true;
    }
    const auto fits_name = [this](char32_t character) {
      return is_word_or_prime(character) || character == '-' || (character == ' ' && has_angle_heads_);
    };
    if (draft_.compact || inner != trimmed(inner) || !is_letter(inner.front()) ||
        !std::ranges::all_of(inner, fits_name)) {
      return false;
    }
    take_terminal(whole.size());
    return true;
  }

  std::size_t compact_word_size() const {
    const Text rest = text_.substr(at_);
    if (rest.starts_with(U"||")) return 2;
    const bool after_small_letter = is_small_letter(character_at(text_, at_ - 1)) && !draft_.tokens.back().head.valid();
    for (const Text word : kCompactWords) {
      if (rest.starts_with(word) && !after_small_letter && !is_small_letter(character_at(rest, word.size()))) {
        return word.size();
      }
    }
    return 1;
  }

  void take_compact() {
    const HeadMatch match = draft_.head_prefixes.longest(text_.substr(at_));
    if (const std::size_t size = compact_word_size(); size > match.size) {
      take_terminal(size);
      return;
    }
    const Text head = text_.substr(at_, match.size);
    const std::size_t shorter = draft_.head_prefixes.longest(head.substr(0, head.size() - 1)).size;
    if (shorter > 0 && is_letter_or_digit(head[shorter]) && !is_one_of('_', head)) {
      page_.note(head, "{} is read as one nonterminal; put a blank after {} if it is two symbols", page_.show(head),
                 page_.show(head.substr(0, shorter)));
    } else if (is_lower(head.front()) && head.size() < text_.size()) {
      page_.note(head, "{} is read as the nonterminal wherever it stands; quote any word that has it",
                 page_.show(head));
    }
    take_head(match);
  }

  // ε is a letter only in a Greek word.
  bool is_empty_word_at(std::size_t at) const {
    const auto is_greek = [](char32_t character) {
      return character != kEpsilon && character >= U'Ά' && character <= U'ώ';
    };
    return text_[at] == kEpsilon && !is_greek(character_at(text_, at - 1)) && !is_greek(character_at(text_, at + 1));
  }

  std::size_t plain_word_end(std::size_t at) const {
    while (at < text_.size() && is_word_or_prime(text_[at]) && !is_empty_word_at(at)) ++at;
    return at;
  }

  // `x-ray` is one word, but `E-T` and `E-1` are differences.
  std::size_t word_end() const {
    const std::size_t first_end = plain_word_end(at_);
    const auto is_head = [this](Text part) { return draft_.heads_by_text.find(part).valid(); };
    const auto goes_on = [this](std::size_t end) {
      return character_at(text_, end) == '-' && is_letter_or_digit(character_at(text_, end + 1)) &&
             !is_empty_word_at(end + 1);
    };
    if (!goes_on(first_end)) return first_end;
    const Text first = between(text_, at_, first_end);
    const Text second = between(text_, first_end + 1, plain_word_end(first_end + 1));
    const auto is_operand = [&](Text part) { return is_head(part) || std::ranges::all_of(part, is_decimal_digit); };
    if (is_operand(first) && is_operand(second) && (is_head(first) || is_head(second))) return first_end;
    std::size_t end = first_end;
    while (goes_on(end)) end = plain_word_end(end + 1);
    return end;
  }

  std::size_t punctuation_end() const {
    if (is_one_of(text_[at_], kSolitaryMarks) || text_[at_] == kEpsilon) return at_ + 1;
    std::size_t end = at_ + 1;
    for (; end < text_.size(); ++end) {
      const char32_t next = text_[end];
      if (is_blank_or_break(next) || is_word_character(next) || is_quotation(next) || is_one_of(next, kSolitaryMarks))
        break;
      if (draft_.head_prefixes.longest(text_.substr(end)).id.valid()) break;
      if (next == '<' && is_letter(character_at(text_, end + 1)) && angle_name_end(text_, end) != kNowhere) break;
    }
    return end;
  }

  void take_spaced() {
    const bool is_word = is_word_character(text_[at_]) && !is_empty_word_at(at_);
    const std::size_t word_size = is_word ? word_end() - at_ : 0;
    const Text rest = text_.substr(at_);
    // A head that starts as a word has no blank, so only this word could be one.
    if (is_word && is_blank_or_break(character_at(rest, word_size))) {
      const HeadId head = draft_.heads_by_text.find(rest.substr(0, word_size));
      head.valid() ? take_head({word_size, head}) : take_terminal(word_size);
      return;
    }
    const HeadMatch match = draft_.head_prefixes.longest(rest, [&](std::size_t size) {
      return size == word_size ||
             (size > word_size && !(is_word_character(rest[size - 1]) && is_word_or_prime(character_at(rest, size))));
    });
    match.id.valid() ? take_head(match) : take_terminal(is_word ? word_size : punctuation_end() - at_);
  }

  Page& page_;
  Draft& draft_;
  bool has_angle_heads_;
  Text text_;
  std::size_t at_ = 0;
};

using Letters = std::unordered_set<char32_t>;

bool touches_head(Tokens tokens, std::size_t i) {
  return tokens[i].is_bare_terminal() &&
         ((i > 0 && tokens[i - 1].head.valid() && touch(tokens[i - 1], tokens[i])) ||
          (i + 1 < tokens.size() && tokens[i + 1].head.valid() && touch(tokens[i], tokens[i + 1])));
}

// The letters and digits that are terminals. Under longer names than `S`, those that only stand alone, as in a list of
// them, say nothing about the grammar's words.
struct LetterTerminals {
  Letters sure;      // their words are cut
  Letters doubtful;  // their words get a warning
};

LetterTerminals find_letter_terminals(const Draft& draft) {
  LetterTerminals letters;
  for (const Alternative& alternative : draft.alternatives) {
    const Tokens tokens = draft.tokens_of(alternative);
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      if (tokens[i].head.valid()) continue;
      const std::string_view name = draft.terminals[tokens[i].terminal];
      const auto [letter, size] = decode(name);
      if (size < name.size() || !is_letter_or_digit(letter)) continue;
      if (draft.has_short_heads || touches_head(tokens, i)) letters.sure.insert(letter);
      if (tokens.size() > 1) letters.doubtful.insert(letter);
    }
  }
  return letters;
}

bool is_spelled_by(const Letters& letters, const Token& token) {
  return token.is_bare_terminal() && token.text.size() > 1 &&
         std::ranges::all_of(token.text, [&](char32_t character) { return letters.contains(character); });
}

void add_cut_if_glued(Page& page, const LetterTerminals& letters, const Token& token, Draft& draft) {
  if (!is_spelled_by(letters.sure, token)) {
    if (is_spelled_by(letters.doubtful, token)) {
      page.warn(token.text,
                "{} is read as one terminal, though its characters are terminals too; put blanks between them, or "
                "else quote it",
                page.show(token.text));
    }
    draft.tokens.push_back(token);
    return;
  }
  if (!draft.has_short_heads) {
    page.note(token.text, "{} is read as several terminals; quote it if it is one", page.show(token.text));
  }
  for (std::size_t i = 0; i < token.text.size(); ++i) {
    const Text letter = token.text.substr(i, 1);
    draft.tokens.push_back({letter, {}, draft.terminals.intern(page.spell(letter))});
  }
}

// `S -> a S b | ab`, and under longer names `<pair> ::= a<pair>b | ab`.
void cut_glued_words(Page& page, Draft& draft) {
  const LetterTerminals letters = find_letter_terminals(draft);
  const auto may_be_glued = [&](const Token& token) {
    return is_spelled_by(letters.sure, token) || is_spelled_by(letters.doubtful, token);
  };
  if (std::ranges::none_of(draft.tokens, may_be_glued)) return;
  const std::vector<Token> uncut = std::exchange(draft.tokens, {});
  for (Alternative& alternative : draft.alternatives) {
    const std::size_t first = draft.tokens.size();
    for (const Token& token : Tokens(uncut).subspan(alternative.first_token, alternative.token_count)) {
      add_cut_if_glued(page, letters, token, draft);
      page.poll();
    }
    draft.claim_tokens(alternative, first);
  }
}

}  // namespace

bool is_short_name(Text name) {
  if (!is_letter(name.front())) return false;
  const auto is_digit_or_prime = [](char32_t character) { return is_decimal_digit(character) || character == '\''; };
  const Text rest = name.substr(skip_while(name, is_small_letter(character_at(name, 1)) ? 2 : 1, is_digit_or_prime));
  if (rest.size() < 2 || rest.front() != '_') return rest.empty();
  if (rest[1] == '{') return rest.substr(0, skip_back_while(rest, rest.size(), is_digit_or_prime)).ends_with('}');
  return skip_while(rest, skip_while(rest, 2, is_letter_or_digit), is_digit_or_prime) == rest.size();
}

void cut_symbols(Page& page, Draft& draft) {
  draft.compact = decide_compact(page, draft);
  constexpr std::size_t kFewCharactersPerToken = 4;
  draft.tokens.reserve(page.text().size() / kFewCharactersPerToken);
  SymbolCutter cutter(page, draft);
  for (Alternative& alternative : draft.alternatives) {
    if (!alternative.has_tokens) cutter.cut(alternative);
  }
  if (!draft.compact) cut_glued_words(page, draft);
}

}  // namespace cyk::textbook
