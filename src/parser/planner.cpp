#include "parser/planner.h"

#include "forest/count.h"

namespace cyk {

Planner::Planner(const BinaryForm& form, const Alphabet& alphabet, Engine engine)
    : form_(form), alphabet_(alphabet), engine_(engine) {}

Verdict Planner::check(const Input& input, Budget& budget) const { return chart(input, budget)->verdict(); }

std::unique_ptr<Chart> Planner::chart(const Input&, Budget&) const {
  throw Error(Fault::usage, "this build has no engine");
}

Counted Planner::count(const Input& input, Budget& budget) const {
  const std::unique_ptr<Chart> parsed = chart(input, budget);
  return {parsed->verdict(), count_trees(*parsed, budget)};
}

}  // namespace cyk
