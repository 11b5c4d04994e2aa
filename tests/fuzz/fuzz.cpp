// libFuzzer targets: one for each reader, and one that sets the engines against each other and the oracle.
// CYK_FUZZ names the target. An Error is a fine answer to any bytes; a crash, a hang or a disagreement is not.
#include <cstdlib>
#include <iostream>

#include "commands/framework/host.h"
#include "formats/formats.h"
#include "grammar/builder.h"
#include "parser/parser.h"
#include "support/oracle.h"

namespace cyk::test {
namespace {

void require(bool holds, const std::string& complaint) {
  if (holds) return;
  std::cerr << complaint << '\n';
  std::abort();
}

void run_quietly(std::string_view command, std::vector<Argument> arguments, Host host) {
  host.write = [](std::string_view) {};
  host.report = [](const Diagnostic& diagnostic) { describe(diagnostic); };
  arguments.insert(arguments.end(), {{"threads", "1"}, {"timeout", "0.5"}, {"max-memory", "200M"}});
  run_command(command_named(command), std::move(arguments), host);
}

// Before a NUL is the grammar. After it is the input, which is also BitPar's lexicon.
void fuzz_grammar(Format format, std::string_view bytes) {
  const std::string_view text = bytes.substr(0, bytes.find('\0'));
  const std::string input(bytes.substr(std::min(bytes.size(), text.size() + 1)));
  ReadOptions options{.format = format, .lexicon = Source{"lexicon", input}};
  const auto parser = std::make_shared<const Parser>(read_grammar({"grammar", text}, options).grammar);
  run_quietly("parse", {{"", input}}, {.parser = parser});

  options = {.format = printing_format(parser->grammar())};
  const std::string printed = write_grammar(parser->grammar(), *options.format);
  try {
    read_grammar({"printed", printed}, options);
  } catch (const Error& error) {
    require(error.fault() == Fault::limit, "a printed grammar does not load: " + describe(error.diagnostic()));
  }
}

// A byte for the word's length, one for each token, and then rules: a head and a length in one byte, and the symbols.
void fuzz_engines(std::string_view bytes) {
  constexpr std::size_t kNonterminals = 4;
  constexpr std::size_t kTerminals = 3;
  const auto next = [&bytes]() -> std::size_t {
    const std::size_t value = bytes.empty() ? 0 : static_cast<unsigned char>(bytes.front());
    bytes.remove_prefix(bytes.empty() ? 0 : 1);
    return value;
  };
  Word word(next() % 12);
  for (std::string& token : word) token = static_cast<char>('a' + next() % kTerminals);
  GrammarBuilder builder({.tokenization = Tokenization::words});
  for (const char* name : {"A", "B", "C", "D"}) builder.nonterminal(name);
  for (const char* name : {"a", "b", "c"}) builder.terminal(name);
  for (int rules = 0; rules < 10 && !bytes.empty(); ++rules) {
    const std::size_t shape = next();
    std::vector<SymbolId> body(shape / kNonterminals % 5);
    for (SymbolId& symbol : body) symbol = SymbolId(next() % (kNonterminals + kTerminals));
    builder.add_rule(SymbolId(shape % kNonterminals), body);
  }
  const Grammar grammar = std::move(builder).build();
  const Oracle oracle(grammar, word);
  for (const Engine engine : {Engine::textbook, Engine::cyk, Engine::earley}) {
    const Parser parser(grammar, engine);
    const Input input(parser.alphabet(), word);
    Budget budget({.threads = 1});
    const std::unique_ptr<Chart> chart = parser.chart(input, budget);
    const std::string fault =
        parser.check(input, budget) == chart->verdict() ? disagreement(*chart, oracle) : "check differs";
    require(fault.empty(), fault + " for " + show(grammar) + " on " + show(word));
  }
}

void fuzz(std::string_view target, std::string_view bytes) {
  const Host host{.files = {{"file", FileText(std::string(bytes))}}};
  if (const std::optional<Format> format = format_named(target)) {
    fuzz_grammar(*format, bytes);
  } else if (target == "treebank") {
    run_quietly("eval", {{"", "file"}, {"", "file"}}, host);
    run_quietly("induce", {{"", "file"}}, host);
  } else if (target == "table") {
    run_quietly("table",
                {{"expression", "S -> AB | BC, A -> BA | a, B -> CC | b, C -> AB | a"}, {"", "baa"}, {"check", "file"}},
                host);
  } else {
    require(target == "engines", "CYK_FUZZ must name a grammar format, treebank, table or engines");
    fuzz_engines(bytes);
  }
}

}  // namespace
}  // namespace cyk::test

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const char* const target = std::getenv("CYK_FUZZ");
  try {
    cyk::test::fuzz(target != nullptr ? target : "", {reinterpret_cast<const char*>(data), size});
  } catch (const cyk::Error& error) {
    cyk::describe(error.diagnostic());
  }
  return 0;
}
