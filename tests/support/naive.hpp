#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "support/support.hpp"

/// A naive explicit model checker, which shares no code with quia: graphs, components, and Lichtenstein and Pnueli's
/// tableau.
namespace quia::test::naive {

using State = std::vector<int>;
using States = std::vector<bool>;

struct Transition {
  const State* now;
  const State* next;
  int input;
  int event;
};

/// Its text in SMV, and its value. One that speaks of a state alone reads only `now`.
struct Term {
  std::string text;
  std::function<int(const Transition&)> value;
};

struct Graph {
  struct Edge {
    int from;
    int to;
    /// A bit for each fairness condition that it meets.
    unsigned marks = 0;
    int input = 0;
    int event = 0;
  };

  int size = 0;
  std::vector<Edge> edges;
  unsigned justice = 0;
  std::vector<std::pair<unsigned, unsigned>> compassion;

  [[nodiscard]] States predecessors(const States& targets) const;
  [[nodiscard]] States until(const States& way, States goal) const;
  /// Where a fair path inside the set starts.
  [[nodiscard]] States lasting(const States& inside, bool with_compassion) const;
  /// From the nearest of `sources`; -1 if there is no path.
  [[nodiscard]] std::vector<int> distances(const States& sources) const;
};

struct Model {
  std::vector<State> states;
  States initial;
  Graph graph;
  /// Only where runs may end: the states whose one edge stands for that. CTL then follows ecco.
  States ends;

  [[nodiscard]] Transition transition(const Graph::Edge& edge) const {
    return {&states[edge.from], &states[edge.to], edge.input, edge.event};
  }
  [[nodiscard]] States where(const Term& term) const;
};

struct Formula {
  /// Empty for an atom. Otherwise a connective, or a temporal operator as SMV spells it; "EU" and "AU" are the untils.
  std::string op;
  std::vector<Formula> operands;
  Term atom;
  std::optional<std::pair<int, int>> window;

  [[nodiscard]] std::string text() const;
};

States satisfying(const Model& model, const Formula& ctl);
bool holds_on_all_runs(const Model& model, const Formula& ltl);

Formula random_ctl(Dice& dice, const std::function<Term()>& atom, int depth);
Formula random_ltl(Dice& dice, const std::function<Term()>& atom, int operators);

}  // namespace quia::test::naive
