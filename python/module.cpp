// cyk._core: the public C++ API for Python. Work runs without the GIL, and stops for Ctrl-C.
#include <nanobind/nanobind.h>
#include <nanobind/operators.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <mutex>

#include "cyk/cyk.h"
#include "terminal/command_line.h"

namespace nb = nanobind;

// An input may also be bytes, for a grammar over octets.
template <>
struct nb::detail::type_caster<cyk::v1::Input> {
  NB_TYPE_CASTER(cyk::v1::Input, const_name("str | bytes | Sequence[str]"))

  bool from_python(handle source, std::uint8_t, cleanup_list*) noexcept {
    if (isinstance<bytes>(source)) {
      value = std::string(borrow<bytes>(source).c_str(), borrow<bytes>(source).size());
      return true;
    }
    return isinstance<str>(source) ? try_cast(source, value.emplace<0>()) : try_cast(source, value.emplace<1>());
  }
};

namespace cyk::v1 {
namespace {

using WithoutGil = nb::call_guard<nb::gil_scoped_release>;
using RuleTuple = std::tuple<std::string, std::vector<std::pair<std::string, bool>>, std::optional<double>>;

// Python runs signal handlers on its main thread alone, and the pool's threads are unknown to it.
void check_signals() {
  if (PyGILState_GetThisThreadState() == nullptr) return;
  const nb::gil_scoped_acquire gil;
  if (PyErr_CheckSignals() != 0) throw nb::python_error();
}

// Neither a file's name nor an octet need be UTF-8.
nb::object to_text(std::string_view bytes) {
  return nb::steal(PyUnicode_DecodeUTF8(bytes.data(), static_cast<Py_ssize_t>(bytes.size()), "surrogateescape"));
}

void raise_in_python(const std::exception_ptr& thrown, void*) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Error& error) {
    const nb::object type = nb::module_::import_("cyk.errors").attr("BY_KIND")[static_cast<std::size_t>(error.kind)];
    const nb::object raised = error.line == 0
                                  ? type(to_text(error.what()))
                                  : type(to_text(error.what()), to_text(error.file), error.line, error.column);
    PyErr_SetObject(type.ptr(), raised.ptr());
  }
}

nb::bytes to_bytes(const std::string& text) { return nb::bytes(text.data(), text.size()); }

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
  if (root.is_leaf()) return to_text(root.label());
  std::vector<OpenNode> path{{root, root.children()}};
  while (true) {
    OpenNode& node = path.back();
    if (node.folded.size() == node.children.size()) {
      nb::object made = make_node(node.tree.label(), node.folded, node.tree.log_prob());
      path.pop_back();
      if (path.empty()) return made;
      path.back().folded.append(made);
    } else if (const Tree child = node.children[node.folded.size()]; child.is_leaf()) {
      node.folded.append(to_text(child.label()));
    } else {
      path.push_back({child, child.children()});
    }
  }
}

nb::list leaves_of(const Tree& tree) {
  nb::list leaves;
  for (const std::string_view leaf : tree.leaves()) leaves.append(to_text(leaf));
  return leaves;
}

void bind_tree(nb::module_& module) {
  const auto label_if = [](bool leaf) {
    return [leaf](const Tree& tree) { return tree.is_leaf() == leaf ? to_text(tree.label()) : nb::none(); };
  };
  nb::class_<Tree> tree(module, "Tree", "A node or a leaf of a parse tree, in the grammar's own rules. Immutable.");
  tree.def_prop_ro("symbol", label_if(false), "The nonterminal; None for a leaf.")
      .def_prop_ro("text", label_if(true), "The text of a leaf; None for a node.")
      .def_prop_ro("start", &Tree::start, "The position of its first token, from 0.")
      .def_prop_ro("end", &Tree::end, "The position after its last token.")
      .def_prop_ro("log_prob", &Tree::log_prob, "The natural logarithm of its probability; None without weights.")
      .def_prop_ro("children", &Tree::children, "Its nodes and leaves, from the left.")
      .def("leaves", leaves_of, "The texts of its leaves.")
      .def("render", &Tree::render, nb::arg("format") = "text", "Draw it as text, markdown, html, latex, svg or dot.")
      .def("fold", fold_tree, nb::arg("make_node"),
           "Build another kind of tree by make_node(symbol, children, log_prob), without recursion.")
      .def(
          "to_nltk", [](const Tree& self) { return nb::module_::import_("cyk.nltk").attr("tree_to_nltk")(self); },
          "The same as an nltk.Tree, or with weights a ProbabilisticTree.")
      .def("_repr_svg_", [](const Tree& self) { return self.render("svg"); })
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

std::vector<RuleTuple> rules_as_tuples(const Grammar& grammar) {
  std::vector<RuleTuple> tuples;
  for (const Rule& rule : grammar.rules()) {
    std::vector<std::pair<std::string, bool>> body;
    body.reserve(rule.body.size());
    for (const auto& [name, terminal] : rule.body) body.emplace_back(name, terminal);
    tuples.emplace_back(rule.head, std::move(body), rule.weight);
  }
  return tuples;
}

void bind_grammar(nb::module_& module) {
  nb::class_<ReadOptions>(module, "ReadOptions")
      .def(nb::init<std::string, std::string, std::string, std::string, std::vector<std::string>, bool>());
  nb::class_<Grammar> grammar(module, "Grammar");
  grammar.def_static("from_file", &Grammar::from_file, WithoutGil())
      .def_static("from_string", &Grammar::from_string, WithoutGil())
      .def_static("from_rules", grammar_from_rules, WithoutGil())
      .def("rules", rules_as_tuples)
      .def("start", &Grammar::start)
      .def("weighted", &Grammar::weighted)
      .def("warnings", &Grammar::warnings)
      .def("ready_for_training", &Grammar::ready_for_training)
      .def("printing_format", &Grammar::printing_format)
      .def("to_string", &Grammar::to_string, WithoutGil());
  pickle_as_bytes(grammar);
}

std::vector<std::tuple<std::string, std::size_t, std::size_t, double>> posteriors(const Parser& parser,
                                                                                  const Input& input) {
  std::vector<std::tuple<std::string, std::size_t, std::size_t, double>> tuples;
  for (auto& [symbol, start, end, probability] : parser.posteriors(input))
    tuples.emplace_back(std::move(symbol), start, end, probability);
  return tuples;
}

void bind_parser(nb::module_& module) {
  using Inputs = std::vector<Input>;
  nb::class_<Parser>(module, "Parser")
      .def("__init__",
           [](Parser* self, const Grammar& grammar, std::string engine, std::uint64_t max_memory, double timeout,
              std::size_t threads, std::vector<std::string> keep) {
             new (self)
                 Parser(grammar, {std::move(engine), max_memory, timeout, threads, std::move(keep), check_signals});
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
      .def("posteriors", posteriors, WithoutGil())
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
                               std::move(files), std::move(grammars), standalone, check_signals});
        return std::tuple(outcome.status, std::move(outcome.output), std::move(outcome.messages));
      },
      nb::arg(), nb::arg().none(), nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(), WithoutGil());
  module.def("main", [](const std::vector<nb::bytes>& given) {
    std::vector<std::string> words;
    words.reserve(given.size());
    for (const nb::bytes& word : given) words.emplace_back(word.c_str(), word.size());
    return run_command_line(std::move(words));
  });
  module.def("version", version);
}

}  // namespace
}  // namespace cyk::v1

NB_MODULE(_core, module) {  // NOLINT: the macro's own code
  nb::register_exception_translator(cyk::v1::raise_in_python);
  cyk::v1::bind_tree(module);
  cyk::v1::bind_results(module);
  cyk::v1::bind_grammar(module);
  cyk::v1::bind_parser(module);
  cyk::v1::bind_commands(module);
}
