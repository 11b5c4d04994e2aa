#include <algorithm>
#include <array>

#include "commands/framework/context.h"
#include "commands/output/info_json.h"
#include "teaching/show_parsing.h"
#include "teaching/show_profile.h"

namespace cyk {
namespace {

constexpr std::uint64_t kConflictsInBrief = 10;
constexpr std::uint64_t kConflictsInFull = 1000;

struct LrTableKind {
  std::string_view key;
  const char* name;
  LrMethod method;
};
constexpr std::array<LrTableKind, 4> kLrTableKinds{{{"lr0", "LR(0)", LrMethod::lr0},
                                                    {"slr1", "SLR(1)", LrMethod::slr1},
                                                    {"lalr1", "LALR(1)", LrMethod::lalr1},
                                                    {"lr1", "LR(1)", LrMethod::lr1}}};

template <class Table, class... Name>
void reply_with_table(Context& context, const TableSource& source, const Table& table, Name... name) {
  if (context.wants_json()) {
    context.reply().json([&](JsonWriter& json) { write_parse_table(json, source, table); });
  } else {
    context.reply().show(show_parse_table(source, table, name...));
  }
}

void print_parse_table(Context& context, std::string_view key) {
  const auto* const kind = std::ranges::find(kLrTableKinds, key, &LrTableKind::key);
  if (kind == kLrTableKinds.end()) {
    const TableSource source(for_top_down_parsing(context.grammar()).value_or(context.grammar()), context.budget());
    reply_with_table(context, source, make_ll1_table(source));
    return;
  }
  const TableSource source(context.grammar(), context.budget());
  reply_with_table(context, source, make_lr_table(source, kind->method, context.budget()), kind->name);
}

void run_info(Context& context) {
  const Arguments& arguments = context.arguments();
  if (const std::optional<std::string> table = arguments.text("table")) {
    for (const char* const other : {"full", "conflicts", "exhaustive"}) arguments.forbid_together("table", other);
    print_parse_table(context, *table);
    return;
  }
  const bool full = arguments.has("full");
  const ClassLimits limits{
      .work = arguments.has("exhaustive") ? kNoWorkLimit : kLrWorkLimit,
      .listed_conflicts = arguments.integer("conflicts").value_or(full ? kConflictsInFull : kConflictsInBrief)};
  const Profile profile(context.grammar(), limits, context.budget());
  if (context.wants_json()) {
    context.reply().json(
        [&](JsonWriter& json) { write_profile(json, profile, context.reply().out(), context.budget()); });
  } else {
    context.reply().show(show_profile(profile, full, context.budget()));
  }
}

}  // namespace

Command info_command() {
  using enum Option::Kind;
  return {
      .name = "info",
      .topic = Topic::questions,
      .subject = Subject::grammar,
      .summary = "Show the grammar as it was read, its properties, and which parsers can take it",
      .description =
          "It finds nullable, useless and left-recursive symbols, shortest sentences, FIRST and FOLLOW. It says "
          "whether the grammar is in a normal form, regular, LL(1), SLR(1), LALR(1) or LR(1), and gives conflicts with "
          "an input that reaches each.",
      .options = {{"table", text, "METHOD", "Print this parse table instead", {"ll1", "lr0", "slr1", "lalr1", "lr1"}},
                  {"full", flag, "", "Do not cut long lists short"},
                  {"conflicts", integer, "N", "List up to N conflicts of each class (10, or 1,000 with --full)"},
                  {"exhaustive", flag, "", "Build the LR automata however large they are"}},
      .formats = kDocumentFormats,
      .examples = {{"See how a grammar was read, and what it is", "cyk info -e 'S -> iSeS | iS | a'"},
                   {"Print an SLR(1) table", "cyk info -e 'E -> E+T | T; T -> n | (E)' --table slr1"}},
      .run = run_info,
  };
}

}  // namespace cyk
