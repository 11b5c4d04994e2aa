// What lies behind the public handles. Here Name is the public type, and cyk::Name the core's.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "commands/framework/host.h"
#include "cyk/cyk.h"
#include "input/tree_view.h"
#include "parser/parser.h"

namespace cyk::v1 {

struct Grammar::Data {
  std::shared_ptr<const cyk::Parser> parser;  // with the automatic engine
  std::vector<std::string> warnings;
};

struct Parser::Data {
  cyk::Input cut(const Input& input) const;

  Grammar grammar;
  ParserOptions options;
  std::shared_ptr<const cyk::Parser> parser;
  Limits limits;
  TreeView view;
};

Grammar publish(cyk::Grammar grammar, const std::vector<Diagnostic>& diagnostics = {});
Tree publish(const cyk::Tree& tree, const cyk::Input& input, const TreeView& view);
Error publish(const cyk::Error& error);
// Without the program's name and the final newline.
std::string publish(const Diagnostic& diagnostic);

inline decltype(Limits::watcher) core_watcher(const std::function<void()>& watcher) {
  if (!watcher) return nullptr;
  return [watcher](double, double) { watcher(); };
}

// Runs `work`, and turns the core's errors into public ones.
template <class Work>
auto guarded(Work work) {
  try {
    return work();
  } catch (const cyk::Error& error) {
    throw publish(error);
  } catch (const std::bad_alloc&) {
    throw publish(out_of_memory());
  }
}

}  // namespace cyk::v1
