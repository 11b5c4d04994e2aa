// Stage 4: lists the heads, splits each rule at its bars, and takes the weights off.
#include <algorithm>

#include "formats/escapes.h"
#include "formats/textbook/stages.h"

namespace cyk::textbook {
namespace {

// `<"PRP$">` names exactly what it quotes.
std::string head_name(const Page& page, Text head) {
  const bool quoted = head.size() == 3 && head.front() == '<' && is_quotation(head[1]);
  if (!quoted) return page.as_written(head);
  if (page.quotation(head[1]).empty()) page.fail(head, "this head has no name");
  return kTextbookEscape.read(page.quotation(head[1]));
}

HeadId intern_head(const Page& page, Text head, Draft& draft) {
  if (head == Text(&kEpsilon, 1)) page.fail(head, "ε is the empty word, and cannot be the head of a rule");
  const HeadId id = draft.heads_by_text.intern(head);
  if (id.value == draft.heads.size()) draft.head_prefixes[head] = draft.heads.add({head, head_name(page, head)});
  return id;
}

// In `[1/2]`.
bool is_fraction_bar(Text body, std::size_t at) {
  const std::size_t begin = skip_back_while(body, at, is_decimal_digit);
  const std::size_t end = skip_while(body, at + 1, is_decimal_digit);
  return begin < at && end > at + 1 && character_at(body, begin - 1) == '[' && character_at(body, end) == ']';
}

void split_body(Page& page, HeadId head, Text body, char32_t separator, Draft& draft) {
  std::size_t begin = 0;
  for (std::size_t at = 0, end = 0; (at = body.find(separator, end)) != kNowhere;) {
    end = skip_while(body, at, [separator](char32_t character) { return character == separator; });
    if (separator == '/' && (end > at + 1 || is_fraction_bar(body, at))) continue;
    if (end > at + 2) page.fail(body.substr(at), "which of these bars are terminals? Quote those");
    if (end == at + 2) {
      page.note(body.substr(at), "'||' is read as a terminal; write '| ε |' for the empty word between two bars");
      continue;
    }
    if (separator == '/') page.note(body.substr(at), "'/' is read as '|'; quote it if it is a terminal");
    draft.alternatives.push_back({head, trimmed(between(body, begin, at))});
    page.poll();
    begin = end;
  }
  draft.alternatives.push_back({head, trimmed(body.substr(begin))});
  page.poll();
}

std::size_t final_weight_begin(Text text) {
  if (text.ends_with(']') || text.ends_with(')')) return text.rfind(text.back() == ']' ? '[' : '(');
  const std::size_t number = skip_back_while(text, text.size(), [](char32_t character) {
    return is_decimal_digit(character) || is_one_of(character, U".eE+-");
  });
  const std::size_t blanks = skip_back_while(text, number, is_blank);
  if (character_at(text, blanks - 1) == ':') return blanks - 1;
  return number == 0 || blanks < number ? number : kNowhere;
}

void set_weight(const Page& page, Alternative& alternative, Text written) {
  alternative.weight = read_weight(written);
  if (alternative.weight && *alternative.weight < 0) page.fail(written, "a weight cannot be negative");
}

void take_final_weights(Page& page, Draft& draft) {
  std::vector<Text> weights;
  const Alternative* without = nullptr;
  for (Alternative& alternative : draft.alternatives) {
    page.poll();
    const std::size_t begin = final_weight_begin(alternative.text);
    if (begin != kNowhere) set_weight(page, alternative, alternative.text.substr(begin));
    if (alternative.weight) {
      weights.push_back(alternative.text.substr(begin));
      alternative.text = trimmed(alternative.text.substr(0, begin));
    } else if (without == nullptr) {
      without = &alternative;
    }
  }
  if (weights.empty()) return;
  if (without != nullptr) {
    page.fail(
        without->text,
        "this alternative has no weight, but another ends in {}; give a weight to all, or quote what is no weight",
        page.show(weights.front()));
  }
  if (std::ranges::all_of(draft.alternatives, &Text::empty, &Alternative::text)) {
    page.warn(weights.front(), "{} is read as the weight of the empty word; quote it if it is a terminal",
              page.show(weights.front()));
  }
}

// `[1]`, `[2]`, `[3]` before the heads count the rules, and weigh nothing.
bool weights_are_numbering(const std::vector<WrittenRule>& rules) {
  double last = -1;
  for (const WrittenRule& rule : rules) {
    const Text weight = rule.start.weight;
    if (weight.empty()) continue;
    if (weight.find_first_of(U"./eE") != kNowhere || *read_weight(weight) <= last) return false;
    last = *read_weight(weight);
  }
  return true;
}

void take_leading_weights(const Page& page, const std::vector<WrittenRule>& rules, Draft& draft) {
  for (std::size_t i = 0; i < rules.size(); ++i) {
    const RuleStart& start = rules[i].start;
    Alternative& alternative = draft.alternatives[i];
    if (start.weight.empty())
      page.fail(start.head, "this rule has no weight before it; give one to all rules or to none");
    if (alternative.weight) page.fail(start.weight, "a weight both before and after a rule; keep one");
    if (alternative.text != rules[i].body) {
      page.fail(start.weight, "one weight for several alternatives; give each a line and a weight of its own");
    }
    set_weight(page, alternative, start.weight);
  }
}

}  // namespace

Draft split_alternatives(Page& page, const std::vector<WrittenRule>& rules) {
  Draft draft;
  std::vector<HeadId> heads;
  bool slash_in_head = false;
  for (const WrittenRule& rule : rules) {
    page.poll();
    heads.push_back(intern_head(page, rule.start.head, draft));
    draft.has_bar = draft.has_bar || is_one_of('|', rule.body);
    slash_in_head = slash_in_head || is_one_of('/', rule.start.head);
  }
  draft.has_short_heads = std::ranges::all_of(draft.heads, is_short_name, &Head::text);
  const char32_t separator = draft.has_bar || slash_in_head || draft.heads.size() < rules.size() ? '|' : '/';
  draft.alternatives.reserve(rules.size() +
                             (draft.has_bar ? static_cast<std::size_t>(std::ranges::count(page.text(), '|')) : 0));
  for (std::size_t i = 0; i < rules.size(); ++i) split_body(page, heads[i], rules[i].body, separator, draft);
  take_final_weights(page, draft);
  if (!weights_are_numbering(rules)) take_leading_weights(page, rules, draft);
  return draft;
}

}  // namespace cyk::textbook
