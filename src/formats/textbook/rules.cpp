// Stage 3: finds where each rule begins and ends, and sets the title and the punctuation aside.
#include <algorithm>
#include <utility>

#include "formats/textbook/stages.h"

namespace cyk::textbook {
namespace {

class RuleFinder {
 public:
  RuleFinder(Page& page, const RuleStart& first) : page_(page), text_(page.text()), start_(first) {}

  std::vector<WrittenRule> find() && {
    read_title();
    rules_.reserve(static_cast<std::size_t>(std::ranges::count(text_, '\n')) + 1);
    for (std::size_t at = start_.body_begin; at < text_.size(); page_.poll()) {
      at = text_[at] == '\n' ? next_line(at) : step(at);
    }
    end_rule(text_.size());
    drop_final_punctuation();
    return std::move(rules_);
  }

 private:
  void read_title() {
    const Text title = trimmed(text_.substr(0, start_.begin));
    if (title.empty()) return;
    page_.note(title, "{} is read as a title, and skipped", page_.show(title));
    if (!title.ends_with('{')) return;
    std::size_t close = start_.body_begin;
    for (std::size_t depth = 1; close < text_.size(); ++close) {
      if (text_[close] == '{') ++depth;
      if (text_[close] == '}' && --depth == 0) break;
    }
    if (close == text_.size()) page_.fail(title.substr(title.size() - 1), "this '{{' has no '}}' to end the rules");
    skip_epilogue(close + 1);
    text_ = text_.substr(0, close);
  }

  void skip_epilogue(std::size_t begin) {
    for (std::size_t at = begin; at < text_.size(); ++at) {
      if (!arrow_after_name(at)) continue;
      page_.fail(text_.substr(at), "a rule after the '}}' that ends the grammar; move it inside the braces");
    }
    const Text rest = trimmed(text_.substr(begin));
    if (std::ranges::any_of(rest, is_letter_or_digit)) page_.note(rest, "what follows the closing '}}' is skipped");
  }

  std::optional<ArrowMatch> arrow_after_name(std::size_t at) const {
    const std::optional<ArrowMatch> match = arrow_at(text_, at);
    return match && match->arrow == start_.arrow && follows_name(text_, at) ? match : std::nullopt;
  }

  // These return where to go on.
  std::size_t step(std::size_t at) {
    if (is_blank(text_[at])) return at + 1;
    if (is_word_character(text_[at])) {
      punctuated_ = false;
      return skip_while(text_, at,
                        [](char32_t character) { return is_word_character(character) || is_blank(character); });
    }
    if (text_[at] == ',' || text_[at] == ';') {
      if (const std::optional<RuleStart> next = rule_start_at(text_, at + 1, start_.arrow)) {
        punctuated_ = true;
        return begin_rule(at, *next);
      }
    }
    if (text_[at] == ',' && character_at(text_, skip_while(text_, at + 1, is_blank)) == '\n') {
      page_.note(text_.substr(at), "a ',' that ends a line is read as punctuation; quote it if it is a terminal");
      page_.erase(text_.substr(at, 1));
      punctuated_ = true;
    } else if (const std::optional<ArrowMatch> match = arrow_after_name(at)) {
      refuse_misplaced_arrow(page_, at, match->size);
    } else {
      punctuated_ = false;
    }
    return at + 1;
  }

  std::size_t next_line(std::size_t line_break) {
    const std::size_t at = skip_while(text_, line_break, is_blank_or_break);
    if (at == text_.size()) return at;
    if (const std::optional<RuleStart> next = rule_start_at(text_, at, start_.arrow)) return begin_rule(at, *next);
    const Text line = trimmed(between(text_, at, end_of_line(text_, at)));
    if (line == U";" || line == U".") {
      page_.erase(line);
      punctuated_ = true;
      return at + 1;
    }
    const std::size_t body_end = skip_back_while(text_, line_break, is_blank_or_break);
    const bool after_bar = text_[body_end - 1] == '|';
    if (text_[at] == '|' && (after_bar || body_end == start_.body_begin)) {
      page_.note(line, "nothing stands before this '|', which is read as the empty word");
    }
    if (text_[at] == '|' || after_bar) return at;
    // Where rules are numbered, so may their further alternatives be.
    const std::size_t bar = skip_while(text_, list_mark_end(text_, at), is_blank);
    if (start_.mark.empty() || character_at(text_, bar) != '|') refuse_line(at, line);
    page_.erase(between(text_, at, bar));
    return bar;
  }

  [[noreturn]] void refuse_line(std::size_t begin, Text line) const {
    const Text first_arrow = between(text_, start_.arrow_begin, start_.body_begin);
    for (std::size_t at = begin; at < begin + line.size(); ++at) {
      const std::optional<ArrowMatch> match = arrow_at(text_, at);
      if (!match) continue;
      if (at == begin) page_.fail(line, "this rule has no head; repeat the head, or write '|' for the arrow");
      if (match->arrow == start_.arrow) {
        page_.fail(line, "a context-free rule has one name before its arrow, and {} is not one",
                   page_.show(trimmed(between(text_, begin, at))));
      }
      if (rule_start_at(text_, begin, match->arrow)) {
        page_.fail(text_.substr(at),
                   "the rules above have the arrow {}; write it here too, or start this line with '#'",
                   page_.show(first_arrow));
      }
    }
    refuse_broken_arrow(page_, line);
    page_.fail(line,
               "this line is no rule; start it with '|' if it is another alternative, join it to the line above if it "
               "goes on from there, or start it with '#' if it is a comment");
  }

  std::size_t begin_rule(std::size_t previous_end, const RuleStart& next) {
    end_rule(previous_end);
    start_ = next;
    return next.body_begin;
  }

  void end_rule(std::size_t end) {
    if (!std::exchange(punctuated_, false)) unpunctuated_.push_back(rules_.size());
    rules_.push_back({start_, trimmed(between(text_, start_.body_begin, std::max(end, start_.body_begin)))});
  }

  bool ends_in_punctuation(std::size_t rule) const {
    const Text body = rules_[rule].body;
    return !body.empty() && is_one_of(body.back(), U";.") && !body.ends_with(U"...");
  }

  // Where the rules end a sentence of the exercise.
  void warn_of_full_stop() {
    const Text body = rules_.back().body;
    if (!body.ends_with('.') || !is_letter_or_digit(character_at(body, body.size() - 2))) return;
    page_.warn(body.substr(body.size() - 1),
               "this '.' is read as a terminal, since it does not end every rule; take it out, or else quote it");
  }

  void drop_final_punctuation() {
    const auto open =
        std::ranges::find_if_not(unpunctuated_, [this](std::size_t rule) { return ends_in_punctuation(rule); });
    if (open != unpunctuated_.end()) {
      if (*open + 1 < rules_.size() || open == unpunctuated_.begin()) {
        warn_of_full_stop();
        return;
      }
      const Text body = rules_[unpunctuated_.front()].body;
      page_.warn(
          body.substr(body.size() - 1),
          "{} is read as a terminal, since it does not end the last rule too; if it is punctuation, add it there",
          page_.show(body.substr(body.size() - 1)));
      return;
    }
    for (const std::size_t rule : unpunctuated_) {
      Text& body = rules_[rule].body;
      const Text mark = body.substr(body.size() - 1);
      page_.note(mark, "{} ends every rule and is read as punctuation; quote it if it is a terminal", page_.show(mark));
      body = trimmed(body.substr(0, body.size() - 1));
    }
  }

  Page& page_;
  Text text_;
  RuleStart start_;          // of the rule being read
  bool punctuated_ = false;  // whether that has lost a final mark already
  std::vector<WrittenRule> rules_;
  std::vector<std::size_t> unpunctuated_;
};

}  // namespace

std::vector<WrittenRule> find_rules(Page& page, const RuleStart& first) { return RuleFinder(page, first).find(); }

}  // namespace cyk::textbook
