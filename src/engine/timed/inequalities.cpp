#include "engine/timed/inequalities.hpp"

#include <algorithm>
#include <deque>

namespace quia::timed {
namespace {

/// A number, plus so many times a positive one that is as small as need be.
template <class T>
struct Nearly {
  T whole{};
  T slight{};

  static Nearly of(zone::Bound bound) { return {zone::constant_of(bound), zone::is_strict(bound) ? -1 : 0}; }
  Nearly operator+(const Nearly& other) const { return {whole + other.whole, slight + other.slight}; }
  Nearly operator-(const Nearly& other) const { return {whole - other.whole, slight - other.slight}; }
  Nearly operator*(const T& factor) const { return {whole * factor, slight * factor}; }
  bool operator<(const Nearly& other) const {
    return whole != other.whole ? whole < other.whole : slight < other.slight;
  }
};
using Solution = std::vector<Nearly<Rational>>;

/// Longest paths, by Bellman and Ford.
std::optional<Solution> solve_differences(const std::vector<Inequality>& inequalities, std::size_t unknowns,
                                          Budget& budget) {
  using Value = Nearly<std::int64_t>;
  std::vector<std::vector<std::pair<std::size_t, Value>>> pushes(unknowns);
  for (const auto& [sum, bound] : inequalities) {
    std::array<std::size_t, 2> ends{};
    for (const auto& [unknown, sign] : sum) ends[sign > 0 ? 0 : 1] = unknown;
    pushes[ends[0]].emplace_back(ends[1], Value::of(bound));
  }
  std::vector<Value> values(unknowns);
  std::vector<std::size_t> lengths(unknowns);
  std::vector<bool> queued(unknowns, true);
  std::deque<std::size_t> queue;
  while (queue.size() < unknowns) queue.push_back(queue.size());
  for (; !queue.empty(); queue.pop_front()) {
    const std::size_t from = queue.front();
    queued[from] = false;
    budget.spend(pushes[from].size());
    for (const auto& [to, room] : pushes[from]) {
      if (!(values[to] < values[from] - room)) continue;
      values[to] = values[from] - room;
      lengths[to] = lengths[from] + 1;
      if (to == 0 || lengths[to] > unknowns) return std::nullopt;
      if (!queued[to]) queue.push_back(to);
      queued[to] = true;
    }
  }
  Solution solution;
  for (const auto& [whole, slight] : values) solution.push_back({whole, slight});
  return solution;
}

/// The simplex method of Dutertre and de Moura (CAV 2006), with Bland's rule. Each sum is a further variable.
class Simplex {
 public:
  Simplex(const std::vector<Inequality>& inequalities, std::size_t unknowns)
      : inequalities_(inequalities), unknowns_(unknowns), values_(unknowns + inequalities.size()) {
    for (std::size_t variable = unknowns; const Inequality& each : inequalities) {
      Row& row = rows_[variable++];
      for (const auto& [unknown, factor] : each.sum) row[unknown] = factor;
    }
  }

  std::optional<Solution> solve(Budget& budget) {
    for (;;) {
      const auto broken = std::ranges::find_if(rows_, [&](const auto& row) { return side(row.first) > 0; });
      if (broken == rows_.end())
        return Solution(values_.begin(), values_.begin() + static_cast<std::ptrdiff_t>(unknowns_));
      const bool rises = broken->first < unknowns_;
      const auto free = std::ranges::find_if(broken->second, [&](const auto& term) {
        const bool up = (term.second > 0) == rises;
        return up == (term.first < unknowns_) || side(term.first) < 0;
      });
      if (free == broken->second.end()) return std::nullopt;
      pivot(broken->first, free->first, budget);
    }
  }

 private:
  using Row = std::map<std::size_t, Rational>;

  /// An unknown has only a lower bound, and a sum only an upper one.
  [[nodiscard]] Nearly<Rational> limit(std::size_t variable) const {
    return variable < unknowns_ ? Nearly<Rational>{} : Nearly<Rational>::of(inequalities_[variable - unknowns_].bound);
  }
  /// Negative within its bound, and positive beyond it.
  [[nodiscard]] int side(std::size_t variable) const {
    const int above = limit(variable) < values_[variable] ? 1 : values_[variable] < limit(variable) ? -1 : 0;
    return variable < unknowns_ ? -above : above;
  }

  void pivot(std::size_t leaving, std::size_t entering, Budget& budget) {
    Row solved = std::move(rows_.extract(leaving).mapped());
    const Rational factor = solved.extract(entering).mapped();
    for (auto& [variable, each] : solved) each = 0 - each / factor;
    solved[leaving] = 1 / factor;
    const Nearly<Rational> change = (limit(leaving) - values_[leaving]) * (1 / factor);
    values_[leaving] = limit(leaving);
    values_[entering] = values_[entering] + change;
    for (auto& [basic, row] : rows_) {
      const auto term = row.extract(entering);
      budget.spend(term ? 16 * solved.size() : 1);
      if (!term) continue;
      values_[basic] = values_[basic] + change * term.mapped();
      for (const auto& [variable, each] : solved) {
        row[variable] = row[variable] + each * term.mapped();
        if (row[variable] == 0) row.erase(variable);
      }
    }
    rows_[entering] = std::move(solved);
  }

  const std::vector<Inequality>& inequalities_;
  std::size_t unknowns_;
  Solution values_;
  std::map<std::size_t, Row> rows_;
};

}  // namespace

std::optional<std::vector<Rational>> solve(const std::vector<Inequality>& inequalities, std::size_t unknowns,
                                           Budget& budget) {
  std::vector<Inequality> plain = inequalities;
  bool are_differences = true;
  for (Inequality& each : plain) {
    std::erase_if(each.sum, [](const auto& term) { return term.first == 0 || term.second == 0; });
    std::array<int, 2> weights{};
    for (const auto& [unknown, factor] : each.sum) weights[factor > 0 ? 0 : 1] += std::abs(factor);
    are_differences &= std::max(weights[0], weights[1]) <= 1;
  }
  const std::optional<Solution> solution =
      are_differences ? solve_differences(plain, unknowns, budget) : Simplex(plain, unknowns).solve(budget);
  if (!solution) return std::nullopt;
  // The slight amount is one part in this many: the fewest that keep every bound, and at least two.
  Integer parts = 2;
  for (const auto& [sum, bound] : plain) {
    Nearly<Rational> room{zone::constant_of(bound)};
    for (const auto& [unknown, factor] : sum) room = room - (*solution)[unknown] * factor;
    if (room.slight < 0) parts = std::max(parts, ((0 - room.slight) / room.whole).whole_part() + 1);
  }
  std::vector<Rational> values;
  for (const auto& [whole, slight] : *solution) values.push_back(whole + slight * Rational(1, parts));
  return values;
}

}  // namespace quia::timed
