// The JSON of `info`. docs/info.md lists the fields.
#pragma once

#include "base/json.h"
#include "questions/profile.h"

namespace cyk {

void write_profile(JsonWriter& json, const Profile& profile, Budget& budget);
void write_parse_table(JsonWriter& json, const TableSource& source, const Ll1Table& table);
void write_parse_table(JsonWriter& json, const TableSource& source, const LrTable& table);

}  // namespace cyk
