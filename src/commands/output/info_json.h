// The JSON of `info`. docs/info.md lists the fields.
#pragma once

#include "base/json.h"
#include "base/text_sink.h"
#include "questions/profile.h"

namespace cyk {

// `out` holds the writer's text, which can be quadratic in the grammar's size.
void write_profile(JsonWriter& json, const Profile& profile, TextSink& out, Budget& budget);
void write_parse_table(JsonWriter& json, const TableSource& source, const Ll1Table& table);
void write_parse_table(JsonWriter& json, const TableSource& source, const LrTable& table);

}  // namespace cyk
