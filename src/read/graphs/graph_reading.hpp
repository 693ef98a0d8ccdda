#pragma once

#include <istream>

#include "read/formula_lowering.hpp"
#include "read/reader.hpp"
#include "read/syntax.hpp"

namespace quia::graphs {

/// What graphs and processes share: events with only names, and the language of properties.
class GraphReading : public Reading {
 public:
  /// A state is shown under the name `state`.
  GraphReading(Sources& sources, std::shared_ptr<Transitions> transitions, const std::string& state);
  Property read_property(Span text) override;

 private:
  Expr atom(const Syntax& syntax, bool on_steps, FormulaLowering& lowering);

  Sources& sources_;
  SyntaxArena arena_;
};

/// A graph, with the text of each label.
struct LabelledGraph {
  StoredGraph stored;
  std::vector<std::string> labels;
  std::vector<Remark> warnings;

  /// `tau`, or else CADP's `i`.
  [[nodiscard]] std::string_view silent_label() const { return std::ranges::count(labels, "tau") > 0 ? "tau" : "i"; }
};

/// These throw InputError. An `.aut` file can be large, so it is never held whole.
LabelledGraph parse_aut(std::istream& input, const std::string& name, Sources& sources, Budget& budget);
LabelledGraph parse_dot(Sources& sources, Span file, Budget& budget);

std::unique_ptr<Reading> reading_of(LabelledGraph graph, Sources& sources, Budget& budget);
std::unique_ptr<Reading> read_ccs(Sources& sources, Span file, Budget& budget);
std::unique_ptr<Reading> read_caal(Sources& sources, Span file, Budget& budget);

}  // namespace quia::graphs
