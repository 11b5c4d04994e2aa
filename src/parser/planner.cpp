#include "parser/planner.h"

#include <fmt/format.h>

#include <type_traits>
#include <utility>

#include "engines/cyk/table_count.h"
#include "engines/earley/earley_engine.h"
#include "engines/textbook.h"
#include "parser/density_watch.h"

namespace cyk {
namespace {

constexpr std::size_t kMostTokensOfShortInput = 63;
constexpr std::size_t kMostBytesOfShortInput = 4096;
// Counting on a table costs at least about this many times what filling it does, if the input is dense at all.
constexpr double kTablesPerCount = 12;
// Earley's work from which an input is costly: about what a large grammar's LALR(1) automaton takes to build and run.
constexpr std::uint64_t kCostlyWork = 10'000'000;
constexpr std::uint64_t kCostlyWorkPerToken = 100;
constexpr std::string_view kLargeForestNote = "engine: cyk, since the forest has proved large";

// Earley's chart, until it abandons its forest; then a table, which has the same nodes and edges.
class SwitchingChart : public Chart {
 public:
  using Fill = std::function<std::unique_ptr<Chart>()>;

  SwitchingChart(std::unique_ptr<Chart> first, Fill fill)
      : Chart(first->form()), chart_(std::move(first)), fill_(std::move(fill)) {}

  Position length() const override { return chart_->length(); }
  bool accepted() const override { return chart_->accepted(); }
  Verdict verdict() const override { return chart_->verdict(); }
  void expand(Node node, std::size_t limit, std::vector<Edge>& edges) const override {
    ask([&] { chart_->expand(node, limit, edges); });
  }
  std::optional<FirstTree> first_tree(Budget& budget) const override {
    return ask([&] { return chart_->first_tree(budget); });
  }

 private:
  template <class Question>
  std::invoke_result_t<Question> ask(Question question) const {
    try {
      return question();
    } catch (const earley::Abandoned&) {
      chart_ = fill_();
    }
    return question();
  }

  mutable std::unique_ptr<Chart> chart_;
  Fill fill_;
};

struct Vouched : std::exception {};

// `gives_up`, but that it throws Vouched if the input proves costly and `vouches` says so.
earley::Impatience asking_once(const earley::Impatience& gives_up, const std::function<bool()>& vouches) {
  return [&gives_up, &vouches, asked = false](Position tokens, std::uint64_t work) mutable {
    const bool is_dense = gives_up(tokens, work);
    const bool is_costly = is_dense || work > kCostlyWork + kCostlyWorkPerToken * tokens;
    if (is_costly && !std::exchange(asked, true) && vouches()) throw Vouched();
    return is_dense;
  };
}

}  // namespace

Planner::Planner(const BinaryForm& form, const Alphabet& alphabet, Engine engine)
    : form_(form), alphabet_(alphabet), engine_(engine), cyk_(form, alphabet) {}

// Earley has met a limit. If that was on memory, a table may yet fit.
void Planner::require_table_instead(const Error& error, const Input& input, Budget& budget) const {
  budget.poll();
  std::size_t length = 0;
  Cursor tokens = input.cursor();
  for (auto block = tokens.next(); !block.empty(); block = tokens.next()) length += block.size();
  if (const std::uint64_t bytes = cyk_.table_bytes(length); bytes > budget.available()) {
    throw Error(Fault::limit, fmt::format("a CYK table would need {}, and {}", describe_bytes(bytes), error.what()));
  }
  budget.log("engine: cyk, since earley has run out of memory");
}

// No property of a grammar says how dense an input will be. So earley starts, and is watched.
template <class Run>
auto Planner::try_earley(const Input& input, Budget& budget, Run run, double tables) const {
  const auto earley = [&]() -> const EarleyEngine& {
    return earley_.get([&] { return EarleyEngine(form_, alphabet_); });
  };
  using Result = decltype(run(earley(), earley::Impatience()));
  if (engine_ == Engine::earley) {
    budget.log("engine: earley, as asked");
    return run(earley(), {});
  }
  if (engine_ != Engine::automatic) return Result();

  Result result{};
  try {
    result = run(earley(), DensityWatch(form_, cyk_, input, budget, tables));
  } catch (const earley::Abandoned&) {
    result = {};
  } catch (const Error& error) {
    if (error.fault() != Fault::limit) throw;
    require_table_instead(error, input, budget);
    return result;
  }
  if (!result) budget.require(cyk_.table_bytes(input.size()), "the input has proved dense, and its CYK table");
  budget.log(result ? "engine: earley, since the input leaves few choices"
                    : "engine: cyk, since the input has proved dense");
  return result;
}

Verdict Planner::check(const Input& input, Budget& budget, const std::function<bool()>& vouches) const {
  const auto run = [&](const EarleyEngine& engine, const earley::Impatience& gives_up) {
    if (!gives_up || !vouches) return engine.check(input, budget, gives_up);
    return engine.check(input, budget, asking_once(gives_up, vouches));
  };
  try {
    if (std::optional<Verdict> verdict = try_earley(input, budget, run)) return std::move(*verdict);
  } catch (const Vouched&) {
    return {.accepted = true};
  }
  return fill_table(input, budget)->verdict();
}

// A chart starts with no cached steps, and a short input is over before they pay. A row of its table is one word.
bool Planner::is_too_short_for_earley(const Input& input, Budget& budget) const {
  const bool is_short = engine_ == Engine::automatic && input.source().text.size() <= kMostBytesOfShortInput &&
                        input.size() <= kMostTokensOfShortInput && cyk_.table_bytes(input.size()) <= budget.available();
  if (is_short) budget.log("engine: cyk, since the input is short");
  return is_short;
}

std::unique_ptr<Chart> Planner::earley_chart(const Input& input, Budget& budget) const {
  if (is_too_short_for_earley(input, budget)) return nullptr;
  return try_earley(input, budget, [&](const EarleyEngine& engine, const earley::Impatience& gives_up) {
    return engine.chart(input, budget, gives_up);
  });
}

std::unique_ptr<Chart> Planner::chart(const Input& input, Budget& budget) const {
  std::unique_ptr<Chart> parsed = earley_chart(input, budget);
  if (!parsed) return fill_table(input, budget);
  return std::make_unique<SwitchingChart>(std::move(parsed), [this, &input, &budget] {
    budget.log(kLargeForestNote);
    return fill_table(input, budget);
  });
}

std::unique_ptr<TableChart> Planner::table(const Input& input, Budget& budget) const {
  if (engine_ == Engine::earley) {
    throw Error(Fault::usage,
                "the earley engine cannot fill a table, since it finds only what can follow the tokens before; "
                "leave out --engine");
  }
  if (engine_ == Engine::automatic) budget.log("engine: cyk, since a table is asked for");
  return fill_table(input, budget);
}

std::unique_ptr<TableChart> Planner::fill_table(const Input& input, Budget& budget) const {
  if (engine_ == Engine::textbook) {
    budget.log("engine: textbook, as asked");
    return textbook_.get([&] { return TextbookEngine(form_, alphabet_, budget); }).chart(input, budget);
  }
  if (engine_ == Engine::cyk) budget.log("engine: cyk, as asked");
  return cyk_.chart(input, budget);
}

Counted Planner::count(const Input& input, Budget& budget) const {
  if (!is_too_short_for_earley(input, budget)) {
    const auto run = [&](const EarleyEngine& engine, const earley::Impatience& gives_up) {
      return engine.count(input, budget, gives_up);
    };
    auto counted = try_earley(input, budget, run, kTablesPerCount);
    if (counted) return {std::move(counted->first), std::move(counted->second)};
  }
  const std::unique_ptr<TableChart> filled = fill_table(input, budget);
  return {filled->verdict(), count_table_trees(*filled, budget)};
}

void Planner::find(const Input& input, Matches which, Budget& budget, const MatchVisitor& visit) const {
  std::uint64_t given = 0;
  const MatchVisitor give = [&](Position start, Position end) {
    ++given;
    visit(start, end);
  };
  const bool finished = try_earley(input, budget, [&](const EarleyEngine& engine, const earley::Impatience& gives_up) {
    return engine.find(input, which, budget, give, gives_up);
  });
  if (finished) return;
  // Earley may have run out of memory after some matches.
  std::uint64_t found = 0;
  find_in_table(*fill_table(input, budget), which, [&](Position start, Position end) {
    if (++found > given) visit(start, end);
  });
}

}  // namespace cyk
