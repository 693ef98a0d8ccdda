#include "engine/timed/ranges.hpp"

#include <bit>

#include "base/sequences.hpp"

namespace quia::timed {
namespace {

using Interval = Ranges::Interval;

constexpr Interval anything{INT32_MIN, INT32_MAX};
constexpr int rounds_before_widening = 3;

Interval clamped(Interval values, Interval within) {
  return {std::clamp(values.low, within.low, within.high), std::clamp(values.high, within.low, within.high)};
}

}  // namespace

bool Ranges::update() {
  const Network& network = network_;
  bool is_stale = analysed_ == 0;
  for (; analysed_ < network.terms.size(); ++analysed_) is_stale |= network.terms[analysed_].has_effect;
  if (!is_stale) return false;
  cells_.clear();
  referents_.clear();
  assigned_.assign(network.cells.size(), std::nullopt);
  for (const Cell& cell : network.cells) {
    const std::int64_t first = std::clamp(cell.value, cell.low, cell.high);
    cells_.push_back(cell.kind == Cell::Kind::Location ? Interval{cell.low, cell.high} : Interval{first, first});
  }
  struct Flow {
    const Term* term;
    std::vector<Address> to;
    std::vector<Address> from;
  };
  std::vector<Flow> flows;
  for (TermId id = 0; id < network.terms.size(); ++id) {
    const Term& term = network.terms[id];
    if (term.code == Code::Assign) flows.push_back({&term, targets(term.in[0])});
    for (const Address clock : term.code == Code::SetClock ? targets(term.in[0]) : std::vector<Address>{})
      assigned_[clock] = anything;
    if (term.code == Code::Copy) flows.push_back({&term, targets(term.in[0]), targets(term.in[1])});
  }
  bool grew = true;
  for (int round = 0; std::exchange(grew, false); ++round) {
    const auto add = [&](Address address, Interval values) {
      const Interval declared{network.cells[address].low, network.cells[address].high};
      assigned_[address] = assigned_[address].value_or(values).hull(values);
      Interval& known = cells_[address];
      Interval wider = known.hull(clamped(values, declared));
      if (round >= rounds_before_widening && wider.low < known.low) wider.low = declared.low;
      if (round >= rounds_before_widening && wider.high > known.high) wider.high = declared.high;
      grew |= std::exchange(known, wider) != wider;
    };
    for (const auto& [term, to, from] : flows) {
      for (std::int32_t offset = 0; offset < std::max(term->value, 1); ++offset) {
        Interval values = from.empty() ? of(term->in[1]) : cells_[from.front() + offset];
        for (const Address source : from) values = values.hull(cells_[source + offset]);
        for (const Address target : to) add(target + offset, values);
      }
    }
  }
  return true;
}

Interval Ranges::of_cell(Address address) const {
  return std::cmp_less(address, cells_.size()) ? cells_[address]
                                               : Interval{network_.cells[address].low, network_.cells[address].high};
}

std::vector<Address> Ranges::targets(TermId id) const {
  const Term& term = network_.terms[id];
  std::vector<Address> found;
  const auto add = [&](TermId other) { std::ranges::copy(targets(other), std::back_inserter(found)); };
  switch (term.code) {
    case Code::Constant: return {term.value};
    case Code::Sequence: return targets(term.in[1]);
    case Code::Conditional:
      add(term.in[1]);
      add(term.in[2]);
      break;
    case Code::Load: {
      const Address cell = network_.terms[term.in[0]].value;
      return memoized(referents_, cell, [&] {
        std::ranges::for_each(network_.cells[cell].referents, add);
        sort_unique(found);
        return found;
      });
    }
    case Code::Add:
      add(term.in[0]);
      for (Address& address : found) address += network_.terms[term.in[1]].value;
      break;
    default:
      const std::optional<std::int32_t> fixed = network_.terms.known(term.in[1]);
      for (const Address base : targets(term.in[0])) {
        for (std::int32_t index = 0; index <= term.last - term.first; ++index) {
          if (!fixed || std::clamp(*fixed, term.first, term.last) == term.first + index)
            found.push_back(base + index * term.value);
        }
      }
  }
  sort_unique(found);
  return found;
}

void Ranges::drop_read(std::vector<Address>& cells, const std::vector<TermId>& terms) const {
  std::vector<bool> is_read(network_.cells.size());
  const auto read = [&](TermId address, std::int32_t count) {
    for (const Address first : targets(address)) std::fill_n(is_read.begin() + first, count, true);
  };
  for (const TermId id : network_.terms.parts(terms)) {
    const Term& term = network_.terms[id];
    if (term.code == Code::Load || term.code == Code::Same) read(term.in[0], std::max(term.value, 1));
    if (term.code == Code::Copy || term.code == Code::Same) read(term.in[1], term.value);
  }
  std::erase_if(cells, [&](Address cell) { return is_read[cell]; });
}

Interval Ranges::of_operation(const Term& term) const {
  const Interval a = of(term.in[0]);
  const Interval b = of(term.in[1]);
  const std::int64_t size = std::max(-a.low, a.high);
  switch (term.code) {
    case Code::Add: return {a.low + b.low, a.high + b.high};
    case Code::Subtract: return {a.low - b.high, a.high - b.low};
    case Code::Multiply: {
      const auto [low, high] = std::minmax({a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high});
      return {low, high};
    }
    case Code::Divide: return b.low > 0 ? Interval{a.low / b.low, a.high / b.low}.hull({}) : Interval{-size, size};
    case Code::Modulo: {
      const std::int64_t most = std::max({-b.low, b.high, std::int64_t{1}}) - 1;
      return clamped(a, {-most, most}).hull({});
    }
    case Code::Least: return {std::min(a.low, b.low), std::min(a.high, b.high)};
    case Code::Greatest: return {std::max(a.low, b.low), std::max(a.high, b.high)};
    case Code::ShiftRight: return a.hull({});
    case Code::BitAnd:
    case Code::BitOr:
    case Code::BitXor:
      if (a.low < 0 || b.low < 0) return anything;
      return {0,
              static_cast<std::int64_t>(std::bit_ceil(static_cast<std::uint64_t>(std::max(a.high, b.high)) + 1)) - 1};
    default: return anything;
  }
}

Interval Ranges::of(TermId id) const {
  const Term& term = network_.terms[id];
  switch (term.code) {
    case Code::Constant: return {term.value, term.value};
    case Code::Element: return anything;
    case Code::Sequence: return of(term.in[1]);
    case Code::Conditional: return of(term.in[1]).hull(of(term.in[2]));
    case Code::Assign: return of(term.in[1]);
    case Code::Load: {
      const std::vector<Address> cells = targets(term.in[0]);
      Interval values = cells.empty() ? Interval{} : of_cell(cells.front());
      for (const Address address : cells) values = values.hull(of_cell(address));
      return values;
    }
    default: return term.code < Code::Equal ? clamped(of_operation(term), anything) : Interval{0, 1};
  }
}

}  // namespace quia::timed
