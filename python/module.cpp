// cyk._core: the public C++ API for Python. Work runs without the GIL, and stops for Ctrl-C.
#include <nanobind/nanobind.h>
#include <nanobind/operators.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include <array>
#include <mutex>
#include <unordered_map>

#include "cyk/cyk.h"
#include "gil.h"
#include "terminal/command_line.h"
#include "text_caster.h"

namespace nb = nanobind;

namespace cyk::v1 {
namespace {

using WithoutGil = nb::call_guard<ReleasedGil>;
using RuleTuple = std::tuple<std::string, std::vector<std::pair<std::string, bool>>, std::optional<double>>;

void raise_in_python(const std::exception_ptr& thrown, void*) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Error& error) {
    const nb::object type = nb::module_::import_("cyk.errors").attr("BY_KIND")[static_cast<std::size_t>(error.kind)];
    const std::string_view report = error.what();
    const nb::object raised = error.line == 0 ? type(report) : type(report, error.file, error.line, error.column);
    PyErr_SetObject(type.ptr(), raised.ptr());
  }
}

template <class Values>
nb::bytes to_bytes(const Values& values) {
  return nb::bytes(values.data(), values.size() * sizeof values[0]);
}

template <class T>
void pickle_as_bytes(nb::class_<T>& type) {
  type.def("__getstate__", [](const T& self) { return to_bytes(self.serialize()); });
  type.def("__setstate__",
           [](T* self, const nb::bytes& state) { new (self) T(T::deserialize({state.c_str(), state.size()})); });
}

// Builds from the leaves up: `make_node(label, children, log_prob)` for a node, and a string for a leaf.
nb::object fold_tree(const Tree& root, const nb::callable& make_node) {
  struct OpenNode {
    Tree tree;
    std::vector<Tree> children;
    nb::list folded;
  };
  if (root.is_leaf()) return nb::cast(root.label());
  std::vector<OpenNode> path{{root, root.children()}};
  while (true) {
    OpenNode& node = path.back();
    if (node.folded.size() == node.children.size()) {
      nb::object made = make_node(node.tree.label(), node.folded, node.tree.log_prob());
      path.pop_back();
      if (path.empty()) return made;
      path.back().folded.append(made);
    } else if (const Tree child = node.children[node.folded.size()]; child.is_leaf()) {
      node.folded.append(child.label());
    } else {
      path.push_back({child, child.children()});
    }
  }
}

// A notebook falls back on the brackets where a picture would be too large to read.
std::optional<std::string> picture_for_notebook(const Tree& tree) {
  constexpr std::size_t kMostLeaves = 1000;
  return tree.leaves().size() <= kMostLeaves ? std::optional(tree.render("svg")) : std::nullopt;
}

void bind_tree(nb::module_& module) {
  const auto label_if = [](bool leaf) {
    return [leaf](const Tree& tree) { return tree.is_leaf() == leaf ? std::optional(tree.label()) : std::nullopt; };
  };
  nb::class_<Tree> tree(module, "Tree", "A node or a leaf of a parse tree, in the grammar's own rules. Immutable.");
  tree.def_prop_ro("symbol", label_if(false), "The nonterminal; None for a leaf.")
      .def_prop_ro("text", label_if(true), "The text of a leaf; None for a node.")
      .def_prop_ro("start", &Tree::start, "The position of its first token, from 0.")
      .def_prop_ro("end", &Tree::end, "The position after its last token.")
      .def_prop_ro("log_prob", &Tree::log_prob, "The natural logarithm of its probability; None without weights.")
      .def_prop_ro("children", &Tree::children, "Its nodes and leaves, from the left.")
      .def("leaves", &Tree::leaves, "The texts of its leaves.")
      .def("render", &Tree::render, nb::arg("format") = "text", "Draw it as text, markdown, html, latex, svg or dot.")
      .def("fold", fold_tree, nb::arg("make_node"),
           "Build another kind of tree by make_node(symbol, children, log_prob), without recursion.")
      .def(
          "to_nltk", [](const Tree& self) { return nb::module_::import_("cyk.nltk").attr("tree_to_nltk")(self); },
          "The same as an nltk.Tree, or with weights a ProbabilisticTree.")
      .def("_repr_svg_", picture_for_notebook)
      .def("__repr__", &Tree::to_string)
      .def("__hash__", [](const Tree& self) { return std::hash<std::string>()(self.to_string()) >> 1; })
      .def(nb::self == nb::self);  // NOLINT(misc-redundant-expression): nanobind's notation
  pickle_as_bytes(tree);
}

// Python threads may share an iterator, and `next` runs without the GIL.
class TreeIterator {
 public:
  explicit TreeIterator(Trees trees) : trees_(std::move(trees)) {}

  Tree next() {
    const std::scoped_lock lock(mutex_);
    std::optional<Tree> tree = trees_.next();
    if (!tree) throw nb::stop_iteration();
    return *tree;
  }
  bool is_infinite() {
    const std::scoped_lock lock(mutex_);
    return trees_.is_infinite();
  }
  const Verdict& verdict() const { return trees_.verdict(); }

 private:
  std::mutex mutex_;
  Trees trees_;
};

void bind_results(nb::module_& module) {
  nb::class_<Rejection>(module, "Rejection")
      .def_ro("offset", &Rejection::offset)
      .def_ro("token", &Rejection::token)
      .def_ro("line", &Rejection::line)
      .def_ro("column", &Rejection::column)
      .def_ro("expected", &Rejection::expected)
      .def_ro("message", &Rejection::message);
  nb::class_<TreeIterator>(module, "Trees", "The trees of one input, made on demand.")
      .def("__iter__", [](nb::handle self) { return self; })
      .def("__next__", &TreeIterator::next, WithoutGil())
      .def("is_infinite", &TreeIterator::is_infinite, WithoutGil(), "Whether it would never run out.")
      .def_prop_ro("_rejection", [](const TreeIterator& self) { return self.verdict().error; });

  using CountsState = std::tuple<std::vector<double>, double, std::size_t, std::size_t>;
  nb::class_<ExpectedCounts>(module, "ExpectedCounts", "The first half of a training step. Those of batches add up.")
      .def_ro("of_rules", &ExpectedCounts::of_rules)
      .def_ro("log_likelihood", &ExpectedCounts::log_likelihood)
      .def_ro("parsed", &ExpectedCounts::parsed)
      .def_ro("unparsed", &ExpectedCounts::unparsed)
      .def(
          "__add__", [](ExpectedCounts sum, const ExpectedCounts& more) { return sum += more; }, nb::is_operator())
      .def("__getstate__",
           [](const ExpectedCounts& self) {
             return CountsState(self.of_rules, self.log_likelihood, self.parsed, self.unparsed);
           })
      .def("__setstate__", [](ExpectedCounts* self, const CountsState& state) {
        new (self) ExpectedCounts{std::get<0>(state), std::get<1>(state), std::get<2>(state), std::get<3>(state)};
      });
}

Grammar grammar_from_rules(const std::string& start, const std::vector<RuleTuple>& tuples) {
  std::vector<Rule> rules;
  for (const auto& [head, body, weight] : tuples) {
    rules.push_back({head, {}, weight});
    for (const auto& [name, terminal] : body) rules.back().body.push_back({name, terminal});
  }
  return Grammar::from_rules(start, rules);
}

// Each symbol is made once, however many rules it is in.
nb::list rules_of(const Grammar& grammar, const nb::callable& make_symbol, const nb::callable& make_rule) {
  std::array<std::unordered_map<std::string_view, nb::object>, 2> made;
  const std::vector<Rule> rules = grammar.rules();
  nb::list listed;
  for (const Rule& rule : rules) {
    nb::list body;
    for (const auto& [name, terminal] : rule.body) {
      nb::object& symbol = made.at(terminal ? 1 : 0)[name];
      if (!symbol.is_valid()) symbol = make_symbol(name, terminal);
      body.append(symbol);
    }
    listed.append(make_rule(rule.head, body, rule.weight));
  }
  return listed;
}

void bind_grammar(nb::module_& module) {
  nb::class_<ReadOptions>(module, "ReadOptions")
      .def("__init__", [](ReadOptions* self, std::string format, std::string start, std::string tokens,
                          std::string encoding, std::vector<std::string> with, bool bytes) {
        new (self) ReadOptions{std::move(format),         std::move(start), std::move(tokens),
                               std::move(encoding),       std::move(with),  bytes,
                               ReleasedGil::check_signals};
      });
  nb::class_<Grammar> grammar(module, "Grammar");
  grammar.def_static("from_file", &Grammar::from_file, WithoutGil())
      .def_static(
          "from_string",
          [](const std::string& text, const ReadOptions& options) { return Grammar::from_string(text, options); },
          WithoutGil())
      .def_static("from_rules", grammar_from_rules, WithoutGil())
      .def("rules", rules_of)
      .def("start", &Grammar::start)
      .def("weighted", &Grammar::weighted)
      .def("warnings", &Grammar::warnings)
      .def("ready_for_training", &Grammar::ready_for_training)
      .def("printing_format", &Grammar::printing_format)
      .def("to_string", &Grammar::to_string, WithoutGil());
  pickle_as_bytes(grammar);
}

// The symbols in order, and the bytes of a row for each posterior: start, end, the symbol's number and probability.
nb::tuple posteriors(const Parser& parser, const Input& input) {
  std::map<std::string, std::size_t> numbers;
  std::vector<double> rows;
  {
    const ReleasedGil released;
    const std::vector<Posterior> found = parser.posteriors(input);
    for (const Posterior& posterior : found) numbers.try_emplace(posterior.symbol);
    for (std::size_t next = 0; auto& [symbol, number] : numbers) number = next++;
    for (const auto& [symbol, start, end, probability] : found) {
      for (const std::size_t index : {start, end, numbers[symbol]}) rows.push_back(static_cast<double>(index));
      rows.push_back(probability);
    }
  }
  return nb::make_tuple(numbers, to_bytes(rows));
}

void bind_parser(nb::module_& module) {
  using Inputs = std::vector<Input>;
  nb::class_<Parser>(module, "Parser")
      .def("__init__",
           [](Parser* self, const Grammar& grammar, std::string engine, std::uint64_t max_memory, double timeout,
              std::size_t threads, std::vector<std::string> keep) {
             new (self) Parser(grammar, {std::move(engine), max_memory, timeout, threads, std::move(keep),
                                         ReleasedGil::check_signals});
           })
      .def(
          "check", [](const Parser& self, const Input& input) { return self.check(input).error; }, WithoutGil())
      .def(
          "parse_many", [](const Parser& self, const Inputs& inputs) { return self.parse_many(inputs); }, WithoutGil())
      .def(
          "trees", [](const Parser& self, Input input) { return new TreeIterator(self.trees(std::move(input))); },
          WithoutGil())
      .def("count", &Parser::count, WithoutGil())
      .def("table", &Parser::table, WithoutGil())
      .def("score", &Parser::score, WithoutGil())
      .def("posteriors", posteriors)
      .def(
          "expected_counts", [](const Parser& self, const Inputs& inputs) { return self.expected_counts(inputs); },
          WithoutGil())
      .def("reestimate", &Parser::reestimate, WithoutGil());
}

void bind_commands(nb::module_& module) {
  module.def(
      "run",
      [](std::string command, std::optional<Parser> parser, std::vector<std::pair<std::string, std::string>> arguments,
         std::vector<Input> inputs, std::map<std::string, std::string> files, std::map<std::string, Grammar> grammars,
         bool standalone) {
        Outcome outcome = run({std::move(command), std::move(parser), std::move(arguments), std::move(inputs),
                               std::move(files), std::move(grammars), standalone, ReleasedGil::check_signals});
        return std::tuple(outcome.status, std::move(outcome.output), std::move(outcome.messages));
      },
      nb::arg(), nb::arg().none(), nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(), WithoutGil());
  module.def("main", run_command_line);
  module.def("version", version);
}

}  // namespace
}  // namespace cyk::v1

NB_MODULE(_core, module) {  // NOLINT: the macro's own code
  // A daemon thread still holds its objects at exit, which is no leak of ours.
  nb::set_leak_warnings(false);
  nb::register_exception_translator(cyk::v1::raise_in_python);
  cyk::v1::bind_tree(module);
  cyk::v1::bind_results(module);
  cyk::v1::bind_grammar(module);
  cyk::v1::bind_parser(module);
  cyk::v1::bind_commands(module);
}
