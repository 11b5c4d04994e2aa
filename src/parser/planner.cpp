#include "parser/planner.h"

#include "forest/count.h"

namespace cyk {

Planner::Planner(const BinaryForm& form, const Alphabet& alphabet, Engine engine)
    : form_(form), alphabet_(alphabet), engine_(engine), cyk_(form, alphabet) {}

Verdict Planner::check(const Input& input, Budget& budget) const { return chart(input, budget)->verdict(); }

std::unique_ptr<Chart> Planner::chart(const Input& input, Budget& budget) const { return table(input, budget); }

std::unique_ptr<TableChart> Planner::table(const Input& input, Budget& budget) const {
  if (engine_ != Engine::automatic && engine_ != Engine::cyk) throw Error(Fault::usage, "this build lacks that engine");
  return cyk_.chart(input, budget);
}

std::unique_ptr<TableChart> Parser::table(const Input& input, Budget& budget) const {
  return planner().table(input, budget);
}

Counted Planner::count(const Input& input, Budget& budget) const {
  const std::unique_ptr<Chart> parsed = chart(input, budget);
  return {parsed->verdict(), count_trees(*parsed, budget)};
}

}  // namespace cyk
