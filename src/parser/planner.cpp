#include "parser/planner.h"

#include <functional>
#include <type_traits>

#include "engines/cyk/table_count.h"
#include "engines/earley/earley_engine.h"
#include "engines/textbook.h"
#include "parser/density_watch.h"

namespace cyk {
namespace {

constexpr std::size_t kMostTokensOfShortInput = 63;
constexpr std::size_t kMostBytesOfShortInput = 4096;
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

}  // namespace

Planner::Planner(const BinaryForm& form, const Alphabet& alphabet, Engine engine)
    : form_(form), alphabet_(alphabet), engine_(engine), cyk_(form, alphabet) {}

// No property of a grammar says how dense an input will be. So earley starts, and is watched.
template <class Run>
auto Planner::try_earley(const Input& input, Budget& budget, Run run) const {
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
    result = run(earley(), DensityWatch(form_, cyk_, input, budget));
  } catch (const earley::Abandoned&) {
    result = {};
  }
  budget.log(result ? "engine: earley, since the input leaves few choices"
                    : "engine: cyk, since the input has proved dense");
  return result;
}

Verdict Planner::check(const Input& input, Budget& budget) const {
  std::optional<Verdict> verdict =
      try_earley(input, budget, [&](const EarleyEngine& engine, const earley::Impatience& gives_up) {
        return engine.check(input, budget, gives_up);
      });
  return verdict ? std::move(*verdict) : fill_table(input, budget)->verdict();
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

std::unique_ptr<TableChart> Parser::table(const Input& input, Budget& budget) const {
  return planner().table(input, budget);
}

Counted Planner::count(const Input& input, Budget& budget) const {
  if (!is_too_short_for_earley(input, budget)) {
    auto counted = try_earley(input, budget, [&](const EarleyEngine& engine, const earley::Impatience& gives_up) {
      return engine.count(input, budget, gives_up);
    });
    if (counted) return {std::move(counted->first), std::move(counted->second)};
  }
  const std::unique_ptr<TableChart> filled = fill_table(input, budget);
  return {filled->verdict(), count_table_trees(*filled, budget)};
}

void Planner::find(const Input& input, Matches which, Budget& budget, const MatchVisitor& visit) const {
  const bool found = try_earley(input, budget, [&](const EarleyEngine& engine, const earley::Impatience& gives_up) {
    return engine.find(input, which, budget, visit, gives_up);
  });
  if (!found) find_in_table(*fill_table(input, budget), which, visit);
}

}  // namespace cyk
