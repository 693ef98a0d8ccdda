#include "engine/timed/horizon.hpp"

#include <algorithm>

#include "model/timed/evaluator.hpp"

namespace quia::timed {
namespace {

constexpr std::int64_t most_values = 16;

struct Horizon {
  Network& network;
  const Ranges& ranges;
  Budget& budget;

  [[nodiscard]] bool is_deadline(const Term& bound, bool positive) const {
    const std::optional<Address> clock = network.terms.known(bound.in[positive ? 0 : 1]);
    return clock && bound.in[positive ? 1 : 0] == zero && network.terms.known(bound.in[2]) && !ranges.assigned(*clock);
  }

  /// Whether it reads one variable, and no value that this is given satisfies it.
  [[nodiscard]] bool is_one_way(TermId id, bool positive) const {
    std::optional<Address> read;
    for (const TermId part : network.terms.parts({id})) {
      const Term& term = network.terms[part];
      const std::optional<Address> cell = term.code == Code::Load ? network.terms.known(term.in[0]) : read;
      const bool is_plain = term.code == Code::Constant || (term.code >= Code::Equal && term.code <= Code::Or);
      if (term.code == Code::Load ? !cell || (read && cell != read) : !is_plain) return false;
      read = cell;
    }
    if (!read || network.cells[*read].kind != Cell::Kind::Variable) return false;
    const auto [low, high] = ranges.assigned(*read).value_or(Ranges::Interval{1, 0});
    Configuration state{network.first_values()};
    for (std::int64_t value = low; value <= high; ++value) {
      state.cells[*read] = static_cast<std::int32_t>(value);
      if (high - low > most_values || (Evaluator(network, state, budget)(id) != 0) == positive) return false;
    }
    return true;
  }

  [[nodiscard]] TermId of(TermId id, bool positive) const {
    const Term term = network.terms[id];
    if (term.code == Code::Not) return of(term.in[0], !positive);
    if (term.code == (positive ? Code::And : Code::Or))
      return network.terms.make(Code::And, of(term.in[0], positive), of(term.in[1], positive));
    const bool fades = term.code == Code::Bound ? is_deadline(term, positive) : is_one_way(id, positive);
    return !fades ? one : positive ? id : network.terms.negation(id);
  }
};

}  // namespace

TermId horizon_of(TermId goal, Network& network, const Ranges& ranges, Budget& budget) {
  return Horizon{network, ranges, budget}.of(goal, true);
}

}  // namespace quia::timed
