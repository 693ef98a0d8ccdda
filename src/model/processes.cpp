#include "model/processes.hpp"

#include <fmt/format.h>

#include "base/room.hpp"
#include "base/spelling.hpp"
#include "base/text.hpp"

namespace quia {
namespace {

constexpr std::size_t most_term_words = std::size_t{1} << 28;

Processes::Channel channel_of(LabelId event) { return (event - 1) / 3; }
Processes::Use use_of(LabelId event) {
  return event == Processes::tau ? Processes::Use::Handshake : static_cast<Processes::Use>((event - 1) % 3);
}

}  // namespace

Processes::Processes(Budget& budget) : budget_(budget) {
  make(Kind::Choice, 0);
  mapping({}, "");
}

Processes::Channel Processes::channel(const std::string& name) {
  return numbered(channel_numbers_, name, channels_, name, budget_);
}

Processes::Term Processes::make(Kind kind, std::uint32_t own, std::span<const Term> operands) {
  draft_.assign({static_cast<std::uint32_t>(kind), own});
  draft_.insert(draft_.end(), operands.begin(), operands.end());
  budget_.spend(8 + operands.size() / 4);
  if (terms_.word_count() > most_term_words)
    throw LimitReached("the process's terms passed the limit of 1 GB; it may have infinitely many states");
  ask_room_to_add(terms_, draft_, budget_);
  return terms_.add(draft_).first;
}

std::vector<Processes::Term> Processes::operands(Term term) const {
  if (kind(term) == Kind::Name) return {definitions_[own(term)].body.value_or(nil)};
  if (kind(term) == Kind::Imported) return {};
  return {terms_[term].begin() + 2, terms_[term].end()};
}

Processes::Term Processes::named(const std::string& name, Span use) {
  return make(Kind::Name, numbered(definition_numbers_, name, definitions_, {name, use}, budget_));
}

void Processes::define(const std::string& name, Span at, Term body) {
  Definition& definition = definitions_[own(named(name, at))];
  if (definition.body) throw InputError(at, fmt::format("`{}` is defined twice", name));
  definition = {name, at, body};
}

Processes::Term Processes::prefix(LabelId action, Term rest) { return make(Kind::Prefix, action, {&rest, 1}); }

Processes::Term Processes::choice(std::vector<Term> options) {
  std::erase(options, nil);
  sort_unique(options);
  return options.size() == 1 ? options.front() : make(Kind::Choice, 0, options);
}

Processes::Term Processes::imported(StoredGraph graph, const std::string& name) {
  const StateId initial = graph.initial;
  imports_.emplace_back(name, std::move(graph));
  return make(Kind::Imported, static_cast<std::uint32_t>(imports_.size() - 1), {&initial, 1});
}

Processes::Mapping Processes::mapping(const Changes& changes, const std::string& written) {
  budget_.spend(16 * changes.size() + written.size() / 8);
  std::vector<Channel> words;
  for (const bool second_half : {false, true}) {
    for (const auto& [from, to] : changes) {
      if (from != to) words.push_back(second_half ? to : from);
    }
  }
  const auto [number, fresh] = mappings_.add(words);
  if (!fresh) return number;
  ask_room_to_add(mapping_texts_, budget_);
  mapping_texts_.push_back(written);
  return number;
}

Sequences::Words Processes::changed(Mapping mapping) const {
  return mappings_[mapping].first(mappings_[mapping].size() / 2);
}

Sequences::Words Processes::images(Mapping mapping) const {
  return mappings_[mapping].last(mappings_[mapping].size() / 2);
}

Processes::Channel Processes::image(Mapping mapping, Channel channel) const {
  const Sequences::Words channels = changed(mapping);
  const auto found = std::ranges::lower_bound(channels, channel);
  return found != channels.end() && *found == channel ? images(mapping)[found - channels.begin()] : channel;
}

Processes::Mapping Processes::merged(Mapping inner, Mapping outer) {
  return memoized(merged_, {inner, outer}, [&] {
    Changes changes;
    for (const Mapping either : {inner, outer}) {
      for (const Channel each : changed(either))
        changes.emplace_hint(changes.end(), each, image(outer, image(inner, each)));
    }
    return mapping(changes, mapping_texts_[inner] + mapping_texts_[outer]);
  });
}

Processes::Term Processes::mapped(Term term, Mapping mapping) {
  std::vector<Term> parts{term};
  return composed(mapping, parts);
}

Processes::Term Processes::composed(Mapping outer, std::vector<Term>& parts) {
  for (std::size_t i = parts.size(); i-- > 0;) {
    const Sequences::Words words = terms_[parts[i]];
    if (parts[i] != nil && (words[0] != static_cast<std::uint32_t>(Kind::Composition) || words[1] != 0)) continue;
    budget_.spend(words.size() / 4);
    parts[i] = parts.back();
    parts.pop_back();
    parts.insert(parts.end(), words.begin() + 2, words.end());
  }
  if (parts.empty() || (parts.size() == 1 && outer == 0)) return parts.empty() ? nil : parts.front();
  if (parts.size() == 1 && kind(parts.front()) == Kind::Composition) {
    const Mapping both = merged(own(parts.front()), outer);
    parts = operands(parts.front());
    return composed(both, parts);
  }
  std::sort(parts.begin(), parts.end());
  return make(Kind::Composition, outer, parts);
}

std::span<const Arc> Processes::moves(StateId state) {
  latest_moves_.clear();
  add_moves(state, latest_moves_);
  sort_unique(latest_moves_);
  return latest_moves_;
}

/// Operands recur in many states, which the states themselves do not.
const std::vector<Arc>& Processes::remembered_moves(Term term) {
  return *memoized(known_moves_, term, [&] {
    std::vector<Arc> arcs;
    add_moves(term, arcs);
    budget_.spend(4 + 2 * arcs.size());
    sort_unique(arcs);
    return &kept_moves_.emplace_back(std::move(arcs));
  });
}

void Processes::add_moves(Term term, std::vector<Arc>& arcs) {
  switch (kind(term)) {
    case Kind::Prefix: return arcs.push_back({own(term), terms_[term][2]});
    case Kind::Composition: return add_joint_moves(term, arcs);
    case Kind::Imported:
      for (const Arc arc : imports_[own(term)].second.graph.out(terms_[term][2]))
        arcs.push_back({arc.label, make(Kind::Imported, own(term), {&arc.state, 1})});
      return;
    default:
      for (const Term operand : operands(term)) std::ranges::copy(remembered_moves(operand), std::back_inserter(arcs));
  }
}

void Processes::add_joint_moves(Term composition, std::vector<Arc>& arcs) {
  const Mapping outer = own(composition);
  const std::vector<Term> parts = operands(composition);
  std::vector<std::pair<Arc, std::uint32_t>> offers;
  offers.reserve(2 * parts.size());
  std::vector<Term> after;
  for (std::uint32_t i = 0; i < parts.size(); ++i) {
    // Of equal parts, one is enough to move alone, and two to meet.
    if (i >= 2 && parts[i] == parts[i - 2]) continue;
    for (const Arc arc : remembered_moves(parts[i])) {
      const Use use = use_of(arc.label);
      if (use != Use::Handshake) offers.emplace_back(arc, i);
      const Channel seen = use == Use::Handshake ? 0 : image(outer, channel_of(arc.label));
      if (seen == blocked || (i >= 1 && parts[i] == parts[i - 1])) continue;
      (after = parts)[i] = arc.state;
      arcs.push_back({use == Use::Handshake ? arc.label
                      : seen == hidden      ? tau
                                            : event(seen, use),
                      composed(outer, after)});
    }
  }
  std::ranges::sort(offers, {}, [](const auto& offer) { return offer.first.label; });
  for (auto input = offers.begin(); input != offers.end(); ++input) {
    if (use_of(input->first.label) != Use::Input) continue;
    for (auto output = input + 1; output != offers.end() && output->first.label <= input->first.label + 1; ++output) {
      if (output->first.label == input->first.label || output->second == input->second) continue;
      (after = parts)[input->second] = input->first.state;
      after[output->second] = output->first.state;
      arcs.push_back({event(channel_of(input->first.label), Use::Handshake), composed(outer, after)});
    }
  }
}

Graph Processes::uses(bool guarded_too) const {
  ask_room(3 * sizeof(Term) * terms_.size(), budget_);
  Graph graph;
  for (Term term = 0; term < terms_.size(); ++term) {
    budget_.spend(8);
    if (guarded_too || kind(term) != Kind::Prefix) {
      for (const Term operand : operands(term)) graph.add({0, operand});
    }
    graph.end_state();
  }
  return graph;
}

void Processes::check_definitions() {
  const std::vector<StateId> component = uses(false).components(budget_);
  for (const auto& [name, span, body] : definitions_) {
    if (!body)
      throw InputError(span, fmt::format("`{}` is not defined", name), suggest_spelling(name, defined_names()));
    if (component[*body] == component[named(name, span)])
      throw InputError(span, fmt::format("`{}` can become itself without a step", name),
                       "put an action before the recursive use");
  }
}

std::vector<std::string_view> Processes::defined_names() const {
  std::vector<std::pair<std::uint32_t, std::string_view>> placed;
  for (const Definition& each : definitions_) {
    if (each.body) placed.emplace_back(each.span.begin, each.name);
  }
  std::ranges::sort(placed);
  std::vector<std::string_view> names(placed.size());
  std::ranges::transform(placed, names.begin(), [](const auto& each) { return each.second; });
  return names;
}

StateId Processes::start(const std::string& process) {
  if (definition_numbers_.contains(process)) return named(process, {});
  const std::vector<std::string_view> all = defined_names();
  if (!process.empty())
    throw InputError({}, fmt::format("the model has no process `{}`", process), suggest_spelling(process, all));
  // With no name given, the process is the one that no other uses, if there is just one. Users come first.
  const Graph graph = uses(true);
  const std::vector<StateId> component = graph.components(budget_);
  const auto term_of = [&](std::string_view name) { return named(std::string(name), {}); };
  std::vector<Term> names(all.size());
  std::ranges::transform(all, names.begin(), term_of);
  std::vector<Term> users_first = names;
  std::ranges::stable_sort(users_first, std::greater{}, [&](Term name) { return component[name]; });
  BitSet used = graph.none();
  BitSet unused = graph.none();
  for (const Term name : users_first) {
    unused.bits[name] = !used.has(name);
    for (std::vector<Term> pending{name}; !pending.empty();) {
      const Term term = pending.back();
      pending.pop_back();
      if (used.bits.test_set(term)) continue;
      for (const Arc arc : graph.out(term)) pending.push_back(arc.state);
    }
  }
  std::vector<std::string_view> roots;
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (unused.has(names[i])) roots.push_back(all[i]);
  }
  if (roots.size() == 1) return term_of(roots.front());
  throw InputError({}, "the model has several processes, and none is the main one",
                   shortened(fmt::format("choose one with --process, such as {}", fmt::join(roots, ", ")), 200));
}

std::vector<LabelId> Processes::events_in(const BitSet& terms) const {
  std::vector<LabelId> events;
  terms.for_each([&](Term term) {
    if (kind(term) == Kind::Prefix) events.push_back(own(term));
    for (const Channel to : images(kind(term) == Kind::Composition ? own(term) : 0)) {
      if (to != blocked) events.push_back(to == hidden ? tau : event(to, Use::Input));
    }
    const Graph* graph = kind(term) == Kind::Imported ? &imports_[own(term)].second.graph : nullptr;
    for (StateId state = 0; graph != nullptr && state < graph->size(); ++state) {
      for (const Arc arc : graph->out(state)) events.push_back(arc.label);
    }
  });
  return events;
}

std::vector<std::uint32_t> Processes::independent_parts(StateId state) {
  const auto only_restricts = [&](Term term) {
    return std::ranges::all_of(images(own(term)), [](Channel to) { return to == blocked; });
  };
  // Channels are joined if one operand of the outermost compositions uses both. Tau counts as a channel, the first.
  const auto place = [](LabelId label) { return label == tau ? 0 : channel_of(label) + 1; };
  const Graph graph = uses(true);
  LargeVector<Arc> ties;
  LargeVector<StateId> sources;
  for (std::vector<Term> pending{state}; !pending.empty();) {
    const Term term = pending.back();
    pending.pop_back();
    if (kind(term) == Kind::Name || (kind(term) == Kind::Composition && only_restricts(term))) {
      std::ranges::copy(operands(term), std::back_inserter(pending));
      continue;
    }
    const std::vector<LabelId> events = events_in(graph.closure(graph.set_of({&term, 1}), true, budget_));
    for (const LabelId each : events) {
      sources.insert(sources.end(), {place(each), place(events.front())});
      ties.insert(ties.end(), {{0, place(events.front())}, {0, place(each)}});
    }
  }
  const std::vector<StateId> joined =
      Graph(static_cast<StateId>(channels_.size() + 1), ties, sources, budget_).components(budget_);
  std::vector<std::uint32_t> parts;
  for (LabelId label = 0; label <= 3 * channels_.size(); ++label) parts.push_back(joined[place(label)]);
  return parts;
}

std::string Processes::text(Term term, Kind context) const {
  const auto enclosed = [&](const std::string& inside) { return kind(term) < context ? "(" + inside + ")" : inside; };
  if (term == nil) return "0";
  if (kind(term) == Kind::Name) return definitions_[own(term)].name;
  if (kind(term) == Kind::Imported)
    return fmt::format("{}@{}", imports_[own(term)].first, imports_[own(term)].second.name(terms_[term][2]));
  if (kind(term) == Kind::Prefix) {
    std::string actions;
    Term rest = term;
    for (; kind(rest) == Kind::Prefix; rest = terms_[rest][2]) {
      const LabelId action = own(rest);
      actions += fmt::format("{}{}.", use_of(action) == Use::Output ? "'" : "",
                             action == tau ? "tau" : channels_[channel_of(action)]);
    }
    return enclosed(actions + text(rest, Kind::Prefix));
  }
  // The order of the operands' numbers depends on what has been explored, and a saved trace must not.
  const std::vector<Term> parts = operands(term);
  std::vector<std::string> texts;
  for (const Term part : parts) texts.push_back(text(part, parts.size() == 1 ? Kind::Name : kind(term)));
  std::ranges::sort(texts);
  const std::string joined = fmt::to_string(fmt::join(texts, kind(term) == Kind::Choice ? " + " : " | "));
  if (own(term) == 0) return enclosed(joined);
  return (parts.size() == 1 ? joined : "(" + joined + ")") + mapping_texts_[own(term)];
}

}  // namespace quia
