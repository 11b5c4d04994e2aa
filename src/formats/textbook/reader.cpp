// Reads a grammar as books, slides and exercise sheets print it, by running the stages in turn.
#include "base/text.h"
#include "formats/readers.h"
#include "formats/textbook/stages.h"

namespace cyk {
namespace textbook {
namespace {

// Returns the symbol of each head.
IndexVector<HeadId, SymbolId> add_rules(const Draft& draft, GrammarBuilder& builder) {
  IndexVector<HeadId, SymbolId> nonterminals;
  for (const Head& head : draft.heads) nonterminals.push_back(builder.nonterminal(head.name));
  std::vector<SymbolId> body;
  for (const Alternative& alternative : draft.alternatives) {
    body.clear();
    for (const Token& token : alternative.tokens) {
      body.push_back(token.head.valid() ? nonterminals[token.head] : builder.terminal(token.terminal));
    }
    builder.add_rule(nonterminals[alternative.head], body, alternative.weight.value_or(1));
  }
  return nonterminals;
}

// `--start S_0` finds `S₀`, and `--start expr` finds `<expr>`.
HeadId find_start(const Draft& draft, std::string_view wanted) {
  const std::u32string name = make_plain(wanted).chars;
  const HeadId head = draft.heads_by_text.find(name);
  return head.valid() ? head : draft.heads_by_text.find(U'<' + name + U'>');
}

void warn_of_unreached_heads(Page& page, const Draft& draft) {
  Groups<HeadId, HeadId>::Pairs uses;
  for (const Alternative& alternative : draft.alternatives) {
    for (const Token& token : alternative.tokens) {
      if (token.head.valid()) uses.emplace_back(alternative.head, token.head);
    }
  }
  const Groups<HeadId, HeadId> used_by(draft.heads.size(), uses);
  IndexVector<HeadId, bool> reached(draft.heads.size());
  for (std::vector<HeadId> open{HeadId(0)}; !open.empty();) {
    const HeadId head = open.back();
    open.pop_back();
    if (reached[head]) continue;
    reached[head] = true;
    open.insert(open.end(), used_by[head].begin(), used_by[head].end());
  }
  std::vector<Text> unreached;
  for (const HeadId head : draft.heads.ids()) {
    if (!reached[head]) unreached.push_back(draft.heads[head].text);
  }
  if (unreached.empty()) return;
  page.warn(unreached.front(), "{} cannot be reached from the start symbol {}", page.show_some(unreached),
            page.show(draft.heads.front().text));
}

void warn_of_start(Page& page, const Draft& draft) {
  const Text start = draft.heads.front().text;
  // `S0` and `S'` are what a new start symbol is called.
  const bool named_like_start = start.front() == 'S' && is_short_name(start);
  if (!named_like_start && draft.heads_by_text.find(U"S").valid()) {
    page.warn(start, "the start symbol is {}, the first head; say --start S if S is meant", page.show(start));
  }
  warn_of_unreached_heads(page, draft);
}

}  // namespace
}  // namespace textbook

Grammar read_textbook(Reading& reading) {
  using namespace textbook;
  Page page = clean(reading);
  const std::vector<WrittenRule> rules = find_rules(page, find_first_rule(page));
  refuse_bars_in_brackets(page, rules);
  Draft draft = split_alternatives(page, rules);
  fill_ellipses(page, draft);
  find_empty_words(page, draft);
  cut_symbols(page, draft);
  refuse_other_notations(page, draft);
  warn_of_doubts(page, draft);

  GrammarBuilder builder(
      {Format::textbook, reading.tokenization(Tokenization::textbook), draft.alternatives.front().weight.has_value()});
  const IndexVector<HeadId, SymbolId> nonterminals = add_rules(draft, builder);
  const std::optional<std::string>& wanted = reading.options().start;
  if (!wanted) warn_of_start(page, draft);
  const HeadId start = wanted ? find_start(draft, *wanted) : HeadId();
  return reading.finish(std::move(builder), start.valid() ? nonterminals[start] : SymbolId());
}

}  // namespace cyk
