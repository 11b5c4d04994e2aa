#include "formats/expressions/expansion.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/components.h"
#include "base/text.h"
#include "formats/expressions/difference.h"

namespace cyk::expressions {
namespace {

// Over tokens, a class such as [a-z] is a choice among its characters.
constexpr std::size_t kLargestClassOfTokens = 256;
constexpr std::size_t kMostNamesListed = 8;

GrammarTraits traits_for(const Syntax& main) {
  const ReadOptions& options = main.reading().options();
  if (!options.tokens) return {main.format(), options.bytes ? Tokenization::bytes : Tokenization::code_points};
  // Blanks between tokens are skipped, and `a+b` needs none.
  return {main.format(), *options.tokens == Tokenization::words ? Tokenization::textbook : *options.tokens};
}

class Expander {
 public:
  Expander(const Syntax& main, const Names& names)
      : main_(main),
        names_(names),
        rules_(traits_for(main)),
        symbols_(names.rules().size()),
        queued_(names.rules().size()) {}

  Grammar expand() && {
    std::vector<NameId> own_rules;
    for (const Definition& definition : main_.definitions()) own_rules.push_back(names_.find(main_, definition.name));
    // The user's own rules have first pick of the names.
    for (const NameId name : own_rules) symbol_of(name);
    const SymbolId start = use(find_start());
    expand_queued();
    note_doubtful_start(own_rules);
    if (!missing_.empty()) fail_of_missing();
    reachable_ = false;
    for (const NameId name : own_rules) use(name);
    expand_queued();
    warn_of_missing();
    expand_differences();

    GrammarBuilder builder = rules_.assemble(heads_);
    const SymbolId assembled_start = builder.nonterminal(rules_.symbols().name(start));
    return main_.reading().finish(std::move(builder), assembled_start);
  }

 private:
  using Kind = Expression::Kind;
  struct Use {
    const Syntax* file;
    const Expression* expression;
    NameId user;
  };
  struct Difference {
    SymbolId symbol;
    SymbolId kept;
    SymbolId excluded;
    Use use;
    bool reachable;
  };

  NameId find_start() const {
    const std::optional<std::string>& wanted = main_.reading().options().start;
    if (main_.definitions().empty()) main_.fail(main_.reading().text(), "there is no rule here");
    if (!wanted && main_.format() != Format::gbnf) return names_.find(main_, main_.definitions().front().name);
    const std::string name = wanted.value_or("root");
    for (const std::string& spelling : {name, '<' + name + '>'}) {
      if (const NameId start = names_.find(main_, spelling); start.valid()) return start;
    }
    if (!wanted)
      main_.fail(main_.definitions().front().place, "there is no rule 'root' to start from; add one, or say --start");
    fail_unknown_start(name, nearest_to(name));
  }

  // Many standards list their rules from the bottom up, or by the alphabet.
  void note_doubtful_start(const std::vector<NameId>& own_rules) const {
    if (main_.reading().options().start || main_.format() == Format::gbnf) return;
    const std::set<NameId> all(own_rules.begin(), own_rules.end());
    const auto reached =
        static_cast<std::size_t>(std::ranges::count_if(all, [this](NameId name) -> bool { return queued_[name]; }));
    if (2 * reached >= all.size()) return;
    const Definition& first = main_.definitions().front();
    main_.reading().note(
        main_.reading().offset_of(first.place),
        fmt::format(
            "the start symbol is {}, the first rule, which reaches only {} of the {} rules; --start NAME picks another",
            quote(first.name), reached, all.size()));
  }

  NearestName nearest_to(std::string_view name) const {
    NearestName nearest(name);
    for (const NamedRule& rule : names_.rules()) nearest.consider(rule.first->name);
    return nearest;
  }

  SymbolId symbol_of(NameId name) {
    if (!symbols_[name].valid()) heads_.push_back(symbols_[name] = rules_.visible(names_.rules()[name].first->name));
    return symbols_[name];
  }

  SymbolId use(NameId name) {
    if (!queued_[name]) queue_.push_back(name);
    queued_[name] = true;
    return symbol_of(name);
  }

  void expand_queued() {
    for (; expanded_ < queue_.size(); ++expanded_) {
      user_ = queue_[expanded_];
      Bodies bodies;
      for (const NamedRule::Part& part : names_.rules()[user_].parts) {
        file_ = part.file;
        std::ranges::move(alternatives_of(part.body), std::back_inserter(bodies));
      }
      rules_.define(symbols_[user_], std::move(bodies));
    }
  }

  Bodies alternatives_of(ExpressionId id) {
    const Expression& expression = (*file_)[id];
    if (expression.kind != Kind::choice) return {body_of(id)};
    Bodies bodies;
    for (const ExpressionId part : expression.parts) bodies.push_back(body_of(part));
    return bodies;
  }

  Body body_of(ExpressionId id) {
    const Expression& expression = (*file_)[id];
    switch (expression.kind) {
      case Kind::characters:
        return {expand_characters(expression)};
      case Kind::literal:
        return over_characters() ? spell_literal(expression) : cut_literal(expression.text);
      case Kind::name:
      case Kind::prose:
        return {expand_reference(expression)};
      case Kind::choice:
        return rules_.choice(alternatives_of(id));
      case Kind::repetition:
        if (expression.most == 0) return {};
        return rules_.repetition(alternatives_of(expression.parts.front()), expression.least, expression.most);
      case Kind::difference:
        return {defer_difference(expression)};
      case Kind::sequence:
        break;
    }
    Body body;
    for (const ExpressionId part : expression.parts) std::ranges::copy(body_of(part), std::back_inserter(body));
    return body;
  }

  Tokenization tokenization() const { return rules_.symbols().traits().tokenization; }
  bool over_characters() const { return rules_.symbols().traits().over_char_sets(); }
  SymbolId nothing() { return rules_.as_symbol({}); }

  SymbolId expand_characters(const Expression& expression) {
    if (over_characters()) {
      const CharSet chars =
          tokenization() == Tokenization::bytes ? expression.chars & CharSet(0, 0xFF) : expression.chars;
      return chars.empty() ? nothing() : rules_.terminal(chars);
    }
    Bodies tokens;
    for (const CharSet::Range& range : expression.chars.ranges()) {
      for (char32_t code_point = range.first; code_point <= range.last; ++code_point) {
        if (tokens.size() == kLargestClassOfTokens) {
          file_->fail(expression.place, "this class is too large to be a choice of tokens; leave out --tokens");
        }
        tokens.push_back(cut_literal(to_utf8(code_point)));
      }
    }
    return rules_.as_symbol(std::move(tokens));
  }

  Body spell_literal(const Expression& literal) {
    Body body;
    for (std::size_t at = 0; at < literal.text.size();) {
      const auto [code_point, size] = tokenization() == Tokenization::bytes
                                          ? Decoded{static_cast<unsigned char>(literal.text[at]), 1}
                                          : decode(literal.text, at);
      const bool has_cases = literal.any_case && code_point < 0x80 && is_letter(code_point);
      body.push_back(
          rules_.terminal(has_cases ? CharSet(code_point) | CharSet(code_point ^ ' ') : CharSet(code_point)));
      at += size;
    }
    return body;
  }

  Body cut_literal(std::string_view text) {
    Body body;
    for (const std::string_view word : split_words(text)) {
      if (tokenization() != Tokenization::characters) {
        body.push_back(rules_.terminal(word));
      } else {
        for (const char32_t code_point : to_code_points(word)) body.push_back(rules_.terminal(to_utf8(code_point)));
      }
    }
    return body;
  }

  SymbolId expand_reference(const Expression& reference) {
    const bool is_prose = reference.kind == Kind::prose;
    const NameId name =
        is_prose ? names_.find_cited(*file_, reference.text, user_) : names_.find(*file_, reference.text);
    if (name.valid()) return use(name);
    if (!is_prose && !over_characters()) return rules_.as_symbol({cut_literal(reference.text)});
    if (reachable_ || !is_prose) missing_.push_back({file_, &reference, user_});
    return nothing();
  }

  std::string list_missing(std::size_t first) const {
    std::vector<std::string> listed;
    std::set<std::string> known;
    for (const Use& use : missing_) {
      const bool is_prose = use.expression->kind == Kind::prose;
      const std::string& name = is_prose ? names_.rules()[use.user].first->name : use.expression->text;
      const bool is_new = known.insert(use.file->key_of(name)).second;
      if (is_new && known.size() > first && listed.size() < kMostNamesListed) listed.push_back(quote(name));
    }
    if (const std::size_t rest = known.size() - first - listed.size(); rest > 0)
      listed.push_back(plural(rest, "other"));
    return list_in_words(listed, "and");
  }

  [[noreturn]] void fail_of_missing() const {
    const auto& [file, expression, user] = missing_.front();
    std::string message;
    if (expression->kind == Kind::prose) {
      message = fmt::format("{} has prose, {}, which cannot be parsed; give a grammar that defines it with --with FILE",
                            quote(names_.rules()[user].first->name), abbreviate(expression->place, 60));
    } else {
      const bool is_ebnf = file->format() == Format::ebnf || file->format() == Format::iso_ebnf;
      message = fmt::format("{} is not defined; give a grammar that defines it with --with FILE{}{}",
                            quote(expression->text), is_ebnf ? ", or say --tokens words if it is a token" : "",
                            nearest_to(expression->text).suggestion());
    }
    if (const std::string others = list_missing(1); !others.empty()) message += "\nalso missing: " + others;
    file->fail(expression->place, std::move(message));
  }

  void warn_of_missing() const {
    if (missing_.empty()) return;
    Reading& reading = missing_.front().file->reading();
    reading.warn(
        reading.offset_of(missing_.front().expression->place),
        fmt::format("not defined, but used only in rules that the start symbol does not reach: {}", list_missing(0)));
  }

  SymbolId defer_difference(const Expression& expression) {
    const SymbolId kept = rules_.as_symbol(alternatives_of(expression.parts[0]));
    const SymbolId excluded = rules_.as_symbol(alternatives_of(expression.parts[1]));
    const auto [entry, fresh] = known_differences_.try_emplace({kept, excluded});
    if (fresh) {
      // For now, a body that only says what it depends on.
      entry->second = rules_.hidden({{kept, excluded}});
      differences_.push_back({entry->second, kept, excluded, {file_, &expression, user_}, reachable_});
    }
    return entry->second;
  }

  // The inner ones first.
  void expand_differences() {
    if (differences_.empty()) return;
    const Components<SymbolId> components = rules_.components();
    std::ranges::stable_sort(differences_, {},
                             [&](const Difference& difference) { return components.of[difference.symbol]; });
    Allowance allowance;
    for (const Difference& difference : differences_) {
      try {
        if (components.cyclic[components.of[difference.symbol]]) {
          throw DifferenceFault{"in A - B, B must be regular and neither may contain the difference itself"};
        }
        rules_.define(difference.symbol, subtract(rules_, difference.kept, difference.excluded, allowance));
      } catch (const DifferenceFault& fault) {
        const auto& [file, expression, user] = difference.use;
        if (difference.reachable) file->fail(expression->place, fault.message);
        file->reading().warn(file->reading().offset_of(expression->place),
                             fault.message + "; it is left to match nothing");
        rules_.define(difference.symbol, {});
      }
    }
  }

  const Syntax& main_;
  const Names& names_;
  PlainRules rules_;
  IndexVector<NameId, SymbolId> symbols_;
  std::vector<SymbolId> heads_;
  IndexVector<NameId, bool> queued_;
  std::vector<NameId> queue_;
  std::size_t expanded_ = 0;
  // What is being expanded.
  NameId user_;
  const Syntax* file_ = nullptr;
  bool reachable_ = true;
  std::vector<Use> missing_;
  std::vector<Difference> differences_;
  std::map<std::pair<SymbolId, SymbolId>, SymbolId> known_differences_;
};

}  // namespace

Grammar expand(const Syntax& main, const Names& names) { return Expander(main, names).expand(); }

}  // namespace cyk::expressions
