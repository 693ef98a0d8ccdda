#include "circuit/lanes.hpp"

#include <algorithm>
#include <numeric>

namespace quia {

Lanes::Lanes(const Netlist& netlist, Budget& budget)
    : netlist_(netlist),
      budget_(budget),
      truths_(2 * netlist.circuit.size()),
      suspects_(netlist.circuit.size()),
      nexts_(netlist.latches.size()) {
  const Circuit& circuit = netlist.circuit;
  budget.spend(2 * circuit.size());
  // Even stretches hold conjunctions. Each gate goes into the first of its kind that its operands allow.
  std::vector<std::uint32_t> stretches(circuit.size());
  for (std::size_t index = 1; index < circuit.size(); ++index) {
    const Circuit::Gate& gate = circuit.gate(Lit::at(index));
    if (gate.operands().empty()) continue;
    std::uint32_t& stretch = stretches[index];
    for (const Lit operand : gate.operands()) stretch = std::max(stretch, stretches[operand.gate()]);
    if ((stretch % 2 == 0) != (gate.kind == Circuit::Kind::And)) ++stretch;
    if (stretch_ends_.size() <= stretch) stretch_ends_.resize(stretch + 1);
    ++stretch_ends_[stretch];
    operations_.push_back({Lit::at(index), gate.in});
  }
  std::ranges::stable_sort(operations_, {}, [&](const Operation& each) { return stretches[each.out.gate()]; });
  std::partial_sum(stretch_ends_.begin(), stretch_ends_.end(), stretch_ends_.begin());
  truth(true_lit) = all;
  restart();
}

void Lanes::set_inputs(const std::vector<bool>& row) {
  for (std::size_t index = 0; index < netlist_.inputs.size(); ++index)
    set(netlist_.inputs[index], row[index] ? all : 0);
}

std::vector<bool> Lanes::inputs(std::size_t lane) const {
  std::vector<bool> row;
  for (const Lit input : netlist_.inputs) row.push_back(((*this)[input] >> lane & 1) != 0);
  return row;
}

std::vector<bool> Lanes::state(std::size_t lane) const {
  std::vector<bool> row;
  for (const Netlist::Latch& latch : netlist_.latches) row.push_back(((*this)[latch.now] >> lane & 1) != 0);
  return row;
}

void Lanes::restart() {
  for (const Netlist::Latch& latch : netlist_.latches) set(latch.now, 0);
}

void Lanes::evaluate() {
  budget_.spend(2 + operations_.size() / 16);
  Word* const truths = truths_.data();
  const Operation* each = operations_.data();
  for (std::size_t stretch = 0; stretch < stretch_ends_.size(); ++stretch) {
    const Operation* const end = operations_.data() + stretch_ends_[stretch];
    for (; stretch % 2 == 0 && each != end; ++each) {
      const auto [a, b, unused] = each->in;
      const Word is_true = truths[a.code] & truths[b.code];
      const Word is_false = truths[(~a).code] | truths[(~b).code];
      truths[each->out.code] = is_true;
      truths[each->out.code + 1] = is_false;
    }
    for (; each != end; ++each) {
      const auto [condition, then, otherwise] = each->in;
      const Word yes = truths[condition.code];
      const Word no = truths[(~condition).code];
      const auto chosen = [&](Word a, Word b) { return (a & (yes | b)) | (no & b); };
      const Word is_true = chosen(truths[then.code], truths[otherwise.code]);
      const Word is_false = chosen(truths[(~then).code], truths[(~otherwise).code]);
      truths[each->out.code] = is_true;
      truths[each->out.code + 1] = is_false;
    }
  }
}

void Lanes::advance(Word lanes) {
  for (std::size_t index = 0; const auto& [now, next] : netlist_.latches)
    nexts_[index++] = ((*this)[next] & lanes) | ((*this)[now] & ~lanes);
  for (std::size_t index = 0; const Netlist::Latch& latch : netlist_.latches) set(latch.now, nexts_[index++]);
}

void Lanes::trace_suspects() {
  budget_.spend(operations_.size() / 32);
  for (auto each = operations_.rbegin(); each != operations_.rend(); ++each) {
    if (suspects_[each->out.gate()] == 0) continue;
    const Word lanes = take_blame(each->out);
    const auto [condition, then, otherwise] = each->in;
    suspect(condition, lanes & unknown(condition));
    suspect(then, lanes & (*this)[condition]);
    suspect(otherwise, lanes & (*this)[~condition]);
  }
}

Stimulus::Stimulus(const Netlist& netlist, std::uint64_t seed) : random_(seed) {
  // A quarter of the lanes have no bias, and in another every input is seldom true.
  constexpr Lanes::Word even = 0xFFFF;
  constexpr Lanes::Word quiet = even << 16;
  for (const Lit input : netlist.inputs) {
    const Lanes::Word lanes = (random_() | quiet) & ~even;
    biases_.push_back({input, lanes, random_() & ~quiet});
  }
}

void Stimulus::apply(Lanes& lanes) {
  for (const auto& [input, biased, usual] : biases_) {
    const Lanes::Word word = random_();
    Lanes::Word seldom = word & random_();
    seldom &= std::rotl(seldom, 7) & std::rotl(word, 23);
    lanes.set(input, (word & ~biased) | ((usual ^ seldom) & biased));
  }
}

}  // namespace quia
