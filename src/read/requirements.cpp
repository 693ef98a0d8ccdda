#include "read/requirements.hpp"

#include <fmt/core.h>

#include <charconv>

#include "model/timed/query.hpp"
#include "read/requirement_files.hpp"
#include "read/sentences.hpp"

namespace quia {
namespace {

using patterns::Requirement;
using Bindings = std::vector<std::pair<std::string, std::int64_t>>;

constexpr std::int64_t most_instances = 1000;

std::string substituted(std::string_view text, const Bindings& bindings) {
  std::string result;
  while (!text.empty()) {
    const std::string_view word = text.substr(0, std::max<std::size_t>(word_length(text), 1));
    const auto bound =
        result.ends_with('.') ? bindings.end() : std::ranges::find(bindings, word, &Bindings::value_type::first);
    // A sign must not join an operator before it.
    const bool is_bare =
        bound != bindings.end() && (bound->second >= 0 || result.ends_with('(') || result.ends_with('['));
    result += bound == bindings.end() ? std::string(word)
              : is_bare               ? std::to_string(bound->second)
                                      : fmt::format("({})", bound->second);
    text.remove_prefix(word.size());
  }
  return result;
}

class Reader {
 public:
  Reader(Reading& reading, Sources& sources, Span text) : reading_(reading), sources_(sources), text_(text) {}

  std::vector<Property> properties;

  void add(Sentence sentence, Bindings bindings) {
    if (bindings.size() == sentence.quantifiers.size()) return add_instance(std::move(sentence), bindings);
    const auto& [name, range] = sentence.quantifiers[bindings.size()];
    const std::string_view text = sources_.text(range);
    const auto dots = static_cast<std::uint32_t>(text.find(".."));
    const auto [low, high] = text.find("..") == std::string_view::npos
                                 ? reading_.range_named(range)
                                 : std::pair(value_of({range.source, range.begin, range.begin + dots}, bindings),
                                             value_of({range.source, range.begin + dots + 2, range.end}, bindings));
    if (low > high && bindings.empty()) throw InputError(range, "this range is empty");
    tried_ += std::max<std::int64_t>(high - low + 1, 0);
    if (tried_ > most_instances)
      throw InputError(text_, fmt::format("this ranges over more than {} values", most_instances));
    bindings.emplace_back(name, low);
    for (; bindings.back().second <= high; ++bindings.back().second) add(sentence, bindings);
  }

 private:
  /// Every language folds a comparison of constants, so that a few comparisons tell a constant's value.
  std::int64_t value_of(Span span, const Bindings& bindings) {
    const std::string text = substituted(sources_.text(span), bindings);
    std::int32_t written = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), written);
    if (error == std::errc() && end == text.data() + text.size()) return written;
    const auto is_below = [&](std::int64_t bound) {
      const Property test = reading_.read_property(sources_.add("<bound>", fmt::format("({}) < {}", text, bound)));
      if (test.error || test.formula->connective != Connective::Atom ||
          !reading_.system.expressions.is_constant(test.formula->atom))
        throw InputError(span, "expected a whole number, or one of the model's constants",
                         test.error ? test.error->hint : "");
      return test.formula->is_true();
    };
    std::int64_t number = -INT32_MAX;
    for (std::int64_t bit = std::int64_t{1} << 31; bit > 0; bit /= 2)
      number += number + bit > INT32_MAX || is_below(number + bit) ? 0 : bit;
    return number;
  }

  void add_instance(Sentence sentence, const Bindings& bindings) {
    sentence.settle([&](Span span) { return value_of(span, bindings); });
    for (Requirement::Slot& slot : sentence.requirement.slots) slot.text = substituted(slot.text, bindings);
    Property& made = properties.emplace_back(property_of(sentence.requirement, reading_, sources_));
    made.span = text_;
    made.text.clear();
    made.is_further_instance = properties.size() > 1;
    if (properties.size() == 1) made.warnings = sentence.warnings;
    for (const auto& [name, value] : bindings)
      made.instance += fmt::format("{}{} = {}", made.instance.empty() ? "" : ", ", name, value);
  }

  Reading& reading_;
  Sources& sources_;
  Span text_;
  std::int64_t tried_ = 0;
};

std::vector<Property> read_listed(Reading& reading, Sources& sources, Span file) {
  std::vector<Property> all;
  for (const auto& [name, text] : split_requirement_file(sources, file)) {
    reading.payer->spend(256);
    for (Property& property : read_requirement(reading, sources, text)) {
      if (!name.empty()) property.name = name;
      all.push_back(std::move(property));
    }
  }
  return all;
}

}  // namespace

Property property_of(const Requirement& requirement, Reading& reading, Sources& sources) {
  const bool is_branching = requirement.pattern->duty == patterns::Pattern::Duty::Branching;
  // What there is to warn of has been said of the user's own words.
  const auto read = [&](const std::string& text) {
    const std::size_t said = reading.warnings.size();
    Property made = reading.read_property(sources.add("<formula>", text));
    reading.warnings.resize(said);
    return made;
  };
  const auto refusal = [&](Remark error) { return Property{.kind = "pattern", .error = std::move(error)}; };
  std::vector<Expr> atoms;
  for (const auto& [letter, text, span] : requirement.slots) {
    // Where the text is the user's own, its errors point into it.
    const bool is_own = sources.text(span) == text;
    const std::size_t said = reading.warnings.size();
    const Property alone = reading.read_property(is_own ? span : sources.add("<formula>", text));
    if (span.source == 0) reading.warnings.resize(said);
    for (std::size_t index = said; index < reading.warnings.size(); ++index) reading.warnings[index].span = span;
    if (alone.error) return refusal({is_own ? alone.error->span : span, alone.error->message, alone.error->hint});
    if (is_branching) continue;
    if (alone.formula == nullptr || !alone.measured.empty() ||
        (alone.formula->is_temporal() && alone.formula->modal == nullptr))
      return refusal(
          {span, "this pattern takes a condition with no temporal operator", "only the branching patterns nest"});
    // On a graph, a label in LTL says that the next step has it.
    const Property linear = reading.network ? alone : read(fmt::format("F ({})", text));
    const Formula* atom = linear.error || reading.network ? linear.formula : linear.formula->right;
    if (atom == nullptr || atom->connective != Connective::Atom)
      return refusal({span, "this pattern takes a condition on one state or step"});
    atoms.push_back(atom->atom);
  }
  const bool is_plain = requirement.scope == patterns::Scope::Globally && !requirement.is_timed() &&
                        requirement.pattern->trigger == patterns::Pattern::Trigger::Opening &&
                        requirement.pattern->duty == patterns::Pattern::Duty::Avoid;
  // A network is watched by an observer, unless one of its own queries says the same.
  Property property = !reading.network || is_branching ? read(formula_of(requirement, false))
                      : is_plain                       ? read("A " + formula_of(requirement, false))
                                                       : Property{};
  for (std::size_t slot = 0; reading.network && property.formula == nullptr && slot < atoms.size(); ++slot) {
    if (reading.network->terms[timed::term_of(atoms[slot], reading.system, *reading.network)].is_timed)
      return refusal({requirement.slots[slot].span, "this pattern cannot speak of clocks or `deadlock`",
                      "give the sentence a time bound instead"});
  }
  if (property.error) return refusal({requirement.slots.front().span, property.error->message, property.error->hint});
  property.kind = "pattern";
  property.requirement = std::make_shared<Requirement>(requirement);
  property.slots = std::move(atoms);
  return property;
}

std::vector<Property> read_requirement(Reading& reading, Sources& sources, Span text) {
  std::optional<Remark> complaint;
  const std::optional<Sentence> sentence = parse_sentence(sources, text, complaint);
  if (!sentence) {
    Property property = reading.read_property(text);
    if (property.error && is_better(complaint, *property.error, sources.text(text)))
      std::tie(property.kind, property.error) = std::pair("pattern", complaint);
    const bool is_prose = sources.text(text).find_first_of("()[]<>=!&|+") == std::string_view::npos;
    if (property.error && is_prose && property.error->hint.empty() &&
        property.error->message.starts_with("expected an operator"))
      property.error->hint = "`quia patterns` lists the sentences that are understood";
    return {property};
  }
  try {
    Reader reader(reading, sources, text);
    reader.add(*sentence, {});
    if (reader.properties.empty()) throw InputError(text, "this has no instance");
    const auto broken =
        std::ranges::find_if(reader.properties, [](const Property& each) { return each.error.has_value(); });
    if (broken != reader.properties.end()) throw InputError(*broken->error);
    return reader.properties;
  } catch (const InputError& error) {
    return {{.kind = "pattern", .span = text, .error = error.remark()}};
  }
}

std::vector<Property> read_requirements(Reading& reading, Sources& sources, Span file) {
  std::optional<std::vector<Property>> own = reading.read_own_file(file);
  std::vector<Property> all = own ? std::move(*own) : read_listed(reading, sources, file);
  // Text that comes from no file, as the workbench's does, has a name in angle brackets and may be empty.
  if (all.empty() && !sources.name(file).starts_with('<'))
    throw InputError({}, sources.name(file) + " holds no requirement");
  return all;
}

}  // namespace quia
