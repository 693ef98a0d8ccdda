#include "export/uppaal/conditions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <functional>

#include "base/text.hpp"

namespace quia::uppaal {

using timed::Code;
using timed::TermId;

namespace {

bool is_in_name(unsigned char byte) { return std::isalnum(byte) != 0 || byte == '_'; }

}  // namespace

std::string operand(const std::string& text) {
  const bool is_plain = std::ranges::all_of(text, [](char byte) { return is_in_name(byte) || byte == '.'; });
  return is_plain ? text : fmt::format("({})", without_outer_parentheses(text));
}

std::string all_of(const patterns::Literals& literals, const std::vector<std::string>& slots) {
  std::vector<std::string> parts;
  for (const auto [slot, value] : literals) parts.push_back((value ? "" : "!") + slots[slot]);
  return parts.empty() ? "true" : fmt::to_string(fmt::join(parts, " && "));
}

std::string Conditions::text(TermId term, bool is_global, Span place) {
  is_global_ = is_global;
  place_ = place;
  return term <= timed::one ? (term == timed::one ? "true" : "false") : written(term);
}

InputError Conditions::refusal() const {
  return {place_, "a call of a function, or a comparison of whole arrays or structures, cannot be exported here",
          "it can in a condition that is spelt as in UPPAAL, has no `not` or `imply`, and for a flag or an observer "
          "names no process"};
}

std::string Conditions::named(timed::Address address) {
  const timed::Cell& cell = network_.cells[address];
  if (cell.kind == timed::Cell::Kind::Constant) return std::to_string(cell.value);
  const auto owner = std::ranges::find_if(network_.processes, [&](const timed::Process& each) {
    return each.cell == address || cell.name.starts_with(each.name + ".");
  });
  if (!is_global_ || owner == network_.processes.end()) return cell.name;
  if (!mirrors.contains(address)) {
    const std::string local = owner->cell == address ? "" : cell.name.substr(owner->name.size() + 1);
    std::string name = prefix_ + (local.empty() ? "at_" : "of_") + cell.name;
    std::erase_if(name, [](char byte) { return byte == ')' || byte == ']'; });
    std::ranges::replace_if(name, std::not_fn(is_in_name), '_');
    while (std::ranges::any_of(mirrors, [&](const auto& each) { return each.second.name == name; })) name += '_';
    mirrors[address] = {static_cast<std::uint32_t>(owner - network_.processes.begin()), name, local};
  }
  return mirrors[address].name;
}

/// An index that is not constant becomes a choice among the elements, each of which may be a mirror.
std::string Conditions::loaded(TermId address, std::int32_t offset) {
  const timed::Term& term = network_.terms[address];
  if (term.code == Code::Constant) return named(term.value + offset);
  if (term.code == Code::Add) return loaded(term.in[0], offset + network_.terms[term.in[1]].value);
  if (term.code == Code::Conditional)
    return fmt::format("({} ? {} : {})", written(term.in[0]), loaded(term.in[1], offset), loaded(term.in[2], offset));
  if (term.code != Code::Element) throw refusal();
  const std::string index = written(term.in[1]);
  std::string text = "(";
  for (std::int32_t each = term.first; each <= term.last; ++each, offset += term.value) {
    const std::string element = loaded(term.in[0], offset);
    text += each == term.last ? element : fmt::format("{} == {} ? {} : ", index, each, element);
  }
  return text + ")";
}

std::string Conditions::written(TermId id) {
  constexpr std::array signs{"+", "-", "*",  "/",  "%",  "**", "<<", ">>", "&",
                             "|", "^", "<?", ">?", "==", "<",  "!",  "&&", "||"};
  const timed::Terms& terms = network_.terms;
  const timed::Term& term = terms[id];
  const auto [a, b, c] = term.in;
  switch (term.code) {
    case Code::Constant: return operand(std::to_string(term.value));
    case Code::Load: return loaded(a, 0);
    case Code::Deadlock: return "deadlock";
    case Code::Not: return "!" + written(a);
    case Code::Conditional: return fmt::format("({} ? {} : {})", written(a), written(b), written(c));
    case Code::Bound:
      if (a == timed::zero) return fmt::format("({} {} -{})", loaded(b, 0), term.value != 0 ? ">" : ">=", written(c));
      return fmt::format("({}{} {} {})", loaded(a, 0), b == timed::zero ? "" : " - " + loaded(b, 0),
                         term.value != 0 ? "<" : "<=", written(c));
    default: break;
  }
  if (term.code < Code::Add || term.code > Code::Or) throw refusal();
  for (const timed::Process& process : network_.processes) {
    if (term.code != Code::Equal || terms[a].code != Code::Load || terms.known(terms[a].in[0]) != process.cell)
      continue;
    const std::string& location = process.locations[terms[b].value].name;
    return is_global_ ? fmt::format("({} == {} /* {} */)", named(process.cell), terms[b].value, location)
                      : process.name + "." + location;
  }
  const std::string left = written(a);
  return fmt::format("({} {} {})", left,
                     signs.at(static_cast<std::size_t>(term.code) - static_cast<std::size_t>(Code::Add)), written(b));
}

}  // namespace quia::uppaal
