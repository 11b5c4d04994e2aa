// The JSON fields of `cyk table`. docs/tables.md describes them.
#pragma once

#include "base/json.h"
#include "base/text_sink.h"
#include "teaching/marking.h"

namespace cyk {

// `tokens`, `table` and, with weights, `log_probs`. `json` writes to `out`.
void write_table(const CykTable& table, JsonWriter& json, TextSink& out);
// `cells`, for one or for all, `used`, `rules` and `rules_outside_cnf`.
void write_explanation(const CykTable& table, std::optional<CellSpan> only, Layout layout, JsonWriter& json,
                       TextSink& out);
// `correct`, `reading`, `wrong_cells` and `verdict_mistake`.
void write_marking(const Grammar& grammar, const StudentTable& student, const Marking& marking, Layout layout,
                   JsonWriter& json);

}  // namespace cyk
