/// The part of TimedReading that makes processes of templates.

#include <fmt/format.h>

#include "base/text.hpp"
#include "model/timed/semantics.hpp"
#include "read/timed/grammars.hpp"
#include "read/timed/term_parser.hpp"
#include "read/timed/timed_reading.hpp"

namespace quia::timed {
namespace {

using Kind = Declaration::Kind;
using Use = Lowering::Use;

constexpr std::size_t most_processes = 10'000;

}  // namespace

TimedReading::TimedReading(Sources& sources, Budget& budget)
    : lowering(*(network = std::make_unique<Network>()), warnings, budget), sources_(sources) {}

void TimedReading::add_invariant(const Syntax* syntax, Location& location) {
  if (syntax == nullptr) return;
  const TermId term = lowering.condition(syntax, Use::Invariant);
  if (!network->terms.is_convex(term))
    throw InputError(syntax->span, "an invariant cannot offer a choice between conditions on clocks",
                     "join them with `&&`");
  location.invariant = network->terms.make(Code::And, location.invariant, term);
  location.span = syntax->span;
}

void TimedReading::require_start(Budget& budget) const {
  Semantics semantics(*network, budget);
  if (semantics.any_start()) return;
  if (semantics.fault) throw InputError(semantics.fault->first);
  const Configuration first{network->first_values(), std::vector<Rational>(network->clocks.size())};
  for (const Process& process : network->processes) {
    const Location& location = process.locations[first.cells[process.cell]];
    if (semantics.value(location.invariant, first) == 0)
      throw InputError(location.span, fmt::format("the model cannot start: the invariant of {}.{} fails at time 0",
                                                  process.name, location.name));
  }
}

void TimedReading::instantiate(const Declaration& declaration, const std::vector<Argument>& arguments,
                               Process& process) {
  Scope partial{&lowering.globals, process.name + "."};
  Scope& scope = declaration.kind == Kind::Instance ? partial : lowering.locals.emplace_back(partial);
  const Lowering::Inside inside(lowering, scope);
  for (std::size_t index = 0; index < arguments.size(); ++index) {
    lowering.bind(declaration.parameters[index], arguments[index].meaning, arguments[index].span);
  }
  if (declaration.kind == Kind::Instance) {
    const Syntax& applied = *declaration.value;
    std::vector<Argument> inner;
    for (std::size_t index = 1; index < applied.operands.size(); ++index)
      inner.push_back({lowering.meaning(applied[index], Use::Guard), applied[index].span});
    return instantiate(*lowering.globals.at(applied.text, applied.span).declaration, inner, process);
  }
  const Template& automaton = *declaration.automaton;
  const TimedAutomaton& picture = automaton.picture;
  if (std::ranges::none_of(picture.locations, [](const auto& each) { return each.initial && !each.branch_point; }))
    throw InputError(declaration.name.span, fmt::format("the template {} has no initial location", picture.name));
  process.automaton = memoized(pictures_, &automaton, [&] {
    automata.push_back(picture);
    return automata.size() - 1;
  });
  within([&] { return "in template " + picture.name; },
         [&] {
           for (const Declaration& each : automaton.declarations) lowering.declare(each, each.value);
         });
  for (const TimedAutomaton::Location& location : picture.locations) {
    lowering.budget().spend(8);
    const std::size_t number = process.locations.size();
    process.locations.push_back({location.id, one, location.initial, location.urgent, location.committed});
    within([&] { return automaton.place_of_location(number); },
           [&] { add_invariant(automaton.invariants[number], process.locations.back()); });
  }
  add_edges(declaration, process);
}

void TimedReading::add_process(Process process, std::string_view family, std::vector<std::int32_t> arguments) {
  const Shape places{Shape::Kind::Integer, 0, static_cast<std::int32_t>(process.locations.size()) - 1};
  process.cell = lowering.allocate(places, process.name, Cell::Kind::Location, {});
  network->cells[process.cell].value = static_cast<std::int32_t>(
      std::ranges::find(process.locations, true, &Location::initial) - process.locations.begin());
  lowering.families[family][std::move(arguments)] = static_cast<std::uint32_t>(network->processes.size());
  automata[process.automaton].processes.push_back(process.name);
  network->processes.push_back(std::move(process));
}

/// Parameters that are still free give a process for each of their values.
std::vector<std::vector<std::int32_t>> TimedReading::members_of(const Syntax& name) {
  const Meaning& named = lowering.globals.at(name.text, name.span);
  if (named.kind != Meaning::Kind::Template || name.form != Form::Name)
    throw InputError(name.span, "expected a template or an instance of one");
  std::vector<std::vector<std::int32_t>> tuples(1);
  for (const Declaration& parameter : named.declaration->parameters) {
    const Shape& range = *lowering.shape_of(parameter);
    if (!range.is_number() || !range.bounded || parameter.is_reference) {
      throw InputError(
          name.span, fmt::format("the parameter `{}` of {} needs an argument", parameter.name.text, name.text),
          fmt::format("write `P1 = {}(...);` and list P1, or give the parameter a bounded type", name.text));
    }
    if ((std::int64_t{range.high} - range.low + 1) * tuples.size() + network->processes.size() > most_processes)
      throw InputError(name.span, fmt::format("a model can have at most {} processes", most_processes));
    for (const std::vector<std::int32_t>& tuple : std::exchange(tuples, {})) {
      for (std::int64_t value = range.low; value <= range.high; ++value)
        tuples.emplace_back(tuple).push_back(static_cast<std::int32_t>(value));
    }
  }
  return tuples;
}

void TimedReading::start_family(const Syntax& name, int priority) {
  if (!lowering.visible.names.try_emplace(name.text, Meaning{Meaning::Kind::Family}).second)
    throw InputError(name.span, fmt::format("`{}` is on the system line twice", name.text));
  for (const std::vector<std::int32_t>& tuple : members_of(name)) {
    Process process{
        .name = tuple.empty() ? std::string(name.text) : fmt::format("{}({})", name.text, fmt::join(tuple, ",")),
        .priority = priority};
    std::vector<Argument> arguments;
    for (const std::int32_t value : tuple) arguments.push_back({lowering.known(value), name.span});
    instantiate(*lowering.globals.at(name.text, name.span).declaration, arguments, process);
    add_process(std::move(process), name.text, tuple);
  }
}

/// Channels that are not listed have the level of `default`, which is the first unless it is listed.
void TimedReading::rank_channels(const Declaration& ranking) {
  const auto is_default = [](const Syntax* each) { return each->form == Form::Name && each->text == "default"; };
  const auto listed =
      std::ranges::find_if(ranking.levels, [&](const auto& level) { return std::ranges::any_of(level, is_default); });
  int priority = listed == ranking.levels.end() ? 0 : static_cast<int>(ranking.levels.begin() - listed);
  for (const std::vector<const Syntax*>& level : ranking.levels) {
    for (const Syntax* name : level) {
      if (is_default(name)) continue;
      const Meaning channels = lowering.meaning(*name, Use::Guard);
      if (channels.kind != Meaning::Kind::Place || !channels.shape->has(Shape::Kind::Channel))
        throw InputError(name->span, "expected a channel");
      const Address first = lowering.evaluate(channels.term, name->span);
      for (Address address = first; address < first + channels.shape->size; ++address) {
        if (network->cells[address].kind == Cell::Kind::Channel)
          network->channels[network->cells[address].value].priority = priority;
      }
    }
    ++priority;
  }
  network->has_priorities = true;
}

void TimedReading::build(Span end, const Definitions& definitions) {
  HashMap<std::string_view, const Syntax*> replaced;
  for (const auto& [name, text] : definitions) {
    const Passage passage(sources_, sources_.add("<-D " + name + ">", text));
    TokenStream tokens(passage, uppaal_grammar());
    replaced[name] = TermParser(tokens, arena, warnings).expression();
    if (!tokens.at_end()) tokens.refuse("an operator");
  }
  for (const Declaration& each : declarations) {
    if (each.kind == Kind::Priorities) {
      rank_channels(each);
    } else if (each.kind == Kind::System) {
      if (!network->processes.empty()) throw InputError(each.name.span, "this is a second system line");
      network->has_priorities |= each.levels.size() > 1;
      foresee_edges(each);
      for (int priority = 0; const std::vector<const Syntax*>& level : each.levels) {
        for (const Syntax* name : level) start_family(*name, priority);
        ++priority;
      }
    } else if (each.kind >= Kind::Template) {
      if (const Syntax* applied = each.value) {
        const Meaning& target = lowering.globals.at(applied->text, (*applied)[0].span);
        if (target.kind != Meaning::Kind::Template)
          throw InputError(applied->span, fmt::format("`{}` is not a template", applied->text));
        if (target.declaration->parameters.size() != applied->operands.size() - 1) {
          throw InputError(applied->span, fmt::format("{} takes {}, and is given {}", applied->text,
                                                      counted(target.declaration->parameters.size(), "argument"),
                                                      applied->operands.size() - 1));
        }
      }
      lowering.globals.define(each.name, {.kind = Meaning::Kind::Template, .declaration = &each});
    } else {
      const auto given =
          each.type.constant && each.kind == Kind::Variable ? replaced.find(each.name.text) : replaced.end();
      lowering.declare(each, given != replaced.end() ? given->second : each.value);
      if (given != replaced.end()) replaced.erase(given);
    }
  }
  if (!replaced.empty())
    throw InputError({}, fmt::format("the model has no global constant `{}` for -D to set", replaced.begin()->first));
  if (network->processes.empty())
    throw InputError({end.source, end.end, end.end}, "the model has no system line",
                     "list its processes, as in `system P, Q;`");
}

}  // namespace quia::timed
