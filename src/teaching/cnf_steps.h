// A conversion to Chomsky normal form as a worked solution: what each pass added and removed, and why.
#pragma once

#include <utility>
#include <vector>

#include "base/json.h"
#include "document/document.h"
#include "transform/cnf.h"

namespace cyk {

// It refers to `conversion` and `budget`.
class CnfSteps {
 public:
  CnfSteps(const CnfConversion& conversion, Budget& budget);

  Document document() const;
  // The fields `source` and `steps`. docs/normal-forms.md describes them.
  void write_json(JsonWriter& json) const;

 private:
  struct Change {
    RuleId rule;  // of the grammar after the pass if it was added, and of the one before if it was removed
    Text reason;
  };
  struct Explanation {
    Text purpose;
    std::vector<SymbolId> nullable;                         // for DEL
    std::vector<std::pair<SymbolId, SymbolId>> unit_pairs;  // for UNIT, without (A, A)
    std::vector<SymbolId> unproductive;                     // for CLEAN
    std::vector<SymbolId> unreachable;                      // for CLEAN, once the unproductive are gone
    std::vector<Change> removed;
    std::vector<Change> added;
    bool reweighted = false;
  };

  Explanation explain(std::size_t step);
  void find_unit_pairs(const Grammar& grammar, Explanation& explanation);
  void reserve_for(std::size_t items);
  void show_step(std::size_t step, Document& document) const;
  void write_step(std::size_t step, JsonWriter& json) const;

  const CnfConversion& conversion_;
  Budget& budget_;
  Reservation memory_;
  std::size_t items_ = 0;
  std::vector<Explanation> explanations_;
};

}  // namespace cyk
