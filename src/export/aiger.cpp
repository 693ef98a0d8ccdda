#include "export/aiger.hpp"

#include <fmt/format.h>

#include "monitor/product.hpp"

namespace quia {
namespace {

Netlist netlist_for(Encoding& encoding, const std::vector<Property>& properties) {
  if (properties.empty()) throw InputError({}, "a circuit needs a property", "give one with -p");
  std::vector<Violation> violations;
  for (const Property& property : properties) {
    const std::optional<Violation> violation = violation_of(property, encoding.system());
    if (!violation)
      throw InputError(property.span, "AIGER cannot say this, since no single run refutes it",
                       "choose others with -n or -p");
    if (properties.size() > 1 && (violation->condition == nullptr || must_go_on(*violation, encoding)))
      throw InputError(property.span, "this property needs a circuit of its own", "choose one with -n or -p");
    violations.push_back(*violation);
  }
  const Cones cones(encoding);
  const Violation& first = violations.front();
  if (!first.finite || must_go_on(first, encoding))
    return product_for_lasso(encoding, cones, *first.ltl, first.with_compassion).netlist;
  return first.condition != nullptr ? product_for_conditions(encoding, cones, violations).netlist
                                    : product_for_prefix(encoding, cones, *first.ltl).netlist;
}

/// A constraint of AIGER must hold at the last moment too, so a latch remembers a step that does not exist.
Netlist without_constraint(Netlist netlist) {
  netlist.known.clear();
  if (netlist.step == true_lit) return trimmed(netlist);
  auto& [broken, next] = netlist.add_latch();
  next = netlist.circuit.either(broken, ~std::exchange(netlist.step, true_lit));
  for (Lit& goal : netlist.bad) goal = netlist.circuit.both(goal, ~broken);
  if (netlist.seeks_cycle()) netlist.justice.push_back(~broken);
  return trimmed(netlist);
}

class AigerWriter {
 public:
  AigerWriter(const Netlist& netlist, bool binary)
      : netlist_(netlist), binary_(binary), last_(netlist.inputs.size() + netlist.latches.size()) {
    // The leaves of a trimmed netlist already have AIGER's numbers.
    for (std::size_t index = 0; index < netlist.circuit.size(); ++index) {
      const Circuit::Gate& gate = netlist.circuit.gate(Lit::at(index));
      if (gate.operands().empty()) {
        codes_.push_back(2 * index);
        continue;
      }
      const std::size_t then = conjunction(code(gate.in[0]), code(gate.in[1]));
      if (gate.kind == Circuit::Kind::And) codes_.push_back(then);
      if (gate.kind == Circuit::Kind::Mux)
        codes_.push_back(conjunction(then ^ 1, conjunction(code(~gate.in[0]), code(gate.in[2])) ^ 1) ^ 1);
    }
  }

  [[nodiscard]] std::string text() const {
    const std::size_t inputs = netlist_.inputs.size();
    const std::size_t latches = netlist_.latches.size();
    std::string text = fmt::format("{} {} {} {} 0 {} {}{}\n", binary_ ? "aig" : "aag", last_, inputs, latches,
                                   last_ - inputs - latches, netlist_.bad.size(), netlist_.seeks_cycle() ? " 0 1" : "");
    for (const Lit input : netlist_.inputs) text += binary_ ? "" : fmt::format("{}\n", code(input));
    for (const auto& [now, next] : netlist_.latches)
      text += binary_ ? fmt::format("{}\n", code(next)) : fmt::format("{} {}\n", code(now), code(next));
    for (const Lit goal : netlist_.bad) text += fmt::format("{}\n", code(goal));
    if (netlist_.seeks_cycle()) {
      text += fmt::format("{}\n", netlist_.justice.size() + 1);
      for (const Lit condition : netlist_.justice) text += fmt::format("{}\n", code(condition));
      text += "1\n";  // some readers refuse an empty list
    }
    return text + gates_;
  }

 private:
  [[nodiscard]] std::size_t code(Lit lit) const { return codes_[lit.gate()] ^ (lit.code & 1); }

  std::size_t conjunction(std::size_t a, std::size_t b) {
    const std::size_t out = 2 * ++last_;
    if (a < b) std::swap(a, b);
    if (!binary_) {
      gates_ += fmt::format("{} {} {}\n", out, a, b);
      return out;
    }
    for (std::size_t delta : {out - a, a - b}) {
      for (; delta >= 0x80; delta >>= 7) gates_ += static_cast<char>(delta | 0x80);
      gates_ += static_cast<char>(delta);
    }
    return out;
  }

  const Netlist& netlist_;
  bool binary_;
  std::size_t last_;
  std::vector<std::size_t> codes_;
  std::string gates_;
};

}  // namespace

std::string export_aiger(Encoding& encoding, const std::vector<Property>& properties, bool binary) {
  const Netlist netlist = without_constraint(netlist_for(encoding, properties));
  return AigerWriter(netlist, binary).text();
}

}  // namespace quia
