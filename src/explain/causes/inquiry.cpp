#include "explain/causes/inquiry.hpp"

#include <fmt/format.h>

#include <map>
#include <queue>

#include "base/text.hpp"
#include "explain/causes/event_sets.hpp"
#include "explain/causes/paddings.hpp"
#include "explain/narration.hpp"
#include "explain/traces.hpp"
#include "explain/verification.hpp"

namespace quia::causes {
namespace {

/// In work, where a second is about 2^28.
constexpr Budget::Work for_determinising = 1 << 29;
constexpr Budget::Work for_searching = 1 << 29;
constexpr Budget::Work for_one_story = 1 << 27;
constexpr Budget::Work for_details = 1 << 22;
constexpr std::size_t most_words = 1'000'000;

class Inquiry {
 public:
  Inquiry(const Survey& survey, const Arena& arena, const Request& options, Extent extent, Findings& findings)
      : survey_(survey),
        listing_(*survey.listing),
        budget_(listing_.budget),
        arena_(arena),
        options_(options),
        extent_(extent),
        findings_(findings),
        told_(findings.explanation) {
    // A handshake goes by its channel's name, unless the channel's own action happens too.
    HashSet<std::string> plain;
    std::vector<bool> used(listing_.labels.size());
    for (StateId state = 0; state < arena.graph->size(); ++state) {
      for (const Arc arc : arena.graph->out(state)) used[arc.label] = true;
    }
    for (const enumerated::Label& label : listing_.labels) {
      const bool silent = listing_.system.events[label.event].silent;
      if (used[names_.size()] && !silent) plain.insert(label.name);
      names_.push_back(silent && plain.contains(label.name) ? label.name + " [tau]" : label.name);
    }
  }

  void run() {
    std::vector<StateId> already;
    for (const StateId state : arena_.initial)
      (arena_.effect.has(state) && extent_ != Extent::Independent ? already : starts_).push_back(state);
    if (options_.words) told_.words.emplace();
    if (!already.empty() && !starts_.empty()) told_.already = described(already);
    if (starts_.empty()) told_.notes.emplace_back("It is so from the start, so no event causes it.");
    const std::optional<Route> way = arena_.graph->shortest_route(starts_, arena_.effect, budget_);
    findings_.is_reachable = way || !already.empty();
    if (!way && !starts_.empty())
      told_.notes.emplace_back(already.empty() ? "No run reaches it, so there is nothing to explain."
                                               : "No other initial state reaches it.");
    find_cut_sets(arena_.initial);
    if (options_.projection) told_.projection = projection();
    if (!way) return;

    findings_.is_deterministic = arena_.graph->is_deterministic();
    if (extent_ == Extent::Independent && !findings_.is_deterministic) return;
    if (within(for_determinising, [&] { language_.emplace(arena_, budget_); })) {
      escapable_ = lasting(*language_->graph, ~language_->accepting);
      search();
    } else {
      told_.incomplete = "the model is too nondeterministic for its causes to be found";
    }
    if (told_.causes.empty()) explain_lack(*way);
    if (options_.projection) told_.projection = projection();
    if (extent_ == Extent::Sample) return;
    if (!told_.causes.empty()) find_necessary();
    told_.removals = removal_sets(arena_, starts_, names_, options_.most_removals, budget_);
    if (options_.full) told_.avoiding = trace_along(avoiding());
  }

 private:
  struct Group {
    Story story;
    /// Places among the arena's initial states.
    std::vector<std::size_t> starts;
  };

  /// The allowance grows with the graph, since a few passes over that must fit.
  bool within(Budget::Work allowance, const std::function<void()>& job) {
    return budget_.attempt(allowance + 64 * arena_.graph->arc_count(), job);
  }

  [[nodiscard]] BitSet lasting(const Graph& graph, const BitSet& states) const {
    return graph.lasting(states, graph.dead_ends(), budget_);
  }

  StateSet described(std::vector<StateId> states) {
    for (StateId& state : states) state = arena_.origin(state);
    return state_set_of(listing_.system, survey_.describe(states));
  }

  Trace trace_along(Route route) {
    route.start = arena_.origin(route.start);
    for (Arc& arc : route.arcs) arc.state = arena_.origin(arc.state);
    if (options_.tell) return options_.tell(route);
    const Run run = listing_.run_along(route, nullptr);
    verify(listing_.system, run, budget_);
    return trace_of(listing_.system, run);
  }

  /// Causes come out by length, over all initial states together.
  void search() {
    struct Candidate {
      std::size_t length;
      std::size_t start;
      std::optional<std::vector<LabelId>> word;

      bool operator<(const Candidate& other) const {
        return std::tie(other.length, other.start) < std::tie(length, start);
      }
    };
    std::priority_queue<Candidate> waiting;
    for (std::size_t start = 0; start < arena_.initial.size(); ++start) {
      if (extent_ == Extent::Independent || !arena_.effect.has(arena_.initial[start]))
        waiting.push({language_->distances[language_->starts[start]], start});
    }
    HashMap<std::size_t, std::vector<Story>> known;
    const Budget::Work end = budget_.work() + for_searching + 64 * arena_.graph->arc_count();
    while (!waiting.empty() && told_.incomplete.empty()) {
      Candidate next = waiting.top();
      waiting.pop();
      const StateId start = language_->starts[next.start];
      const bool is_asked_for = options_.words && next.length <= *options_.words;
      if (next.word) {
        Story story = generalised(*next.word, *language_, start, known[next.start], budget_,
                                  for_one_story + 32 * arena_.graph->arc_count());
        add(story, next.start, is_asked_for);
        known[next.start].push_back(std::move(story));
        if (!next.word->empty()) waiting.push({next.length, next.start});
      } else if (!budget_.attempt(is_asked_for ? Budget::unlimited : end - std::min(end, budget_.work()),
                                  [&] { next.word = next_cause(*language_, start, known[next.start], budget_); })) {
        told_.incomplete = fmt::format("the search for more, of {} or longer, was given up as too costly",
                                       counted(next.length, "event"));
      } else if (next.word) {
        waiting.push({next.word->size(), next.start, std::move(next.word)});
      }
    }
    for (std::size_t i = 0; i < groups_.size() && arena_.initial.size() > 1; ++i) {
      std::vector<StateId> states;
      for (const std::size_t start : groups_[i].starts) states.push_back(arena_.initial[start]);
      told_.causes[i].from = described(states);
    }
    if (told_.words) sort_unique(*told_.words);
  }

  void add(const Story& story, std::size_t start, bool is_asked_for) {
    const auto [number, fresh] = keys_.add(story.key());
    if (!fresh) return groups_[number].starts.push_back(start);
    if (groups_.size() >= options_.most_causes && !is_asked_for) {
      told_.incomplete = fmt::format("there are more, of {} or longer; --max-causes raises the limit",
                                     counted(story.events.size(), "event"));
      return;
    }
    if (is_asked_for) list_words(story);
    told_.causes.push_back(cause_of(story, start));
    groups_.push_back({story, {start}});
  }

  Cause cause_of(const Story& story, std::size_t place) {
    const StateId start = language_->starts[place];
    const Route route = run_into_effect(arena_, arena_.initial[place], story.events).first;
    Cause cause{.witness = trace_along(route)};
    findings_.events.emplace_back();
    StateId state = start;
    for (std::size_t each = 0; each < story.events.size(); ++each) {
      cause.events.push_back(names_[story.events[each]]);
      findings_.events.back().push_back(listing_.labels[story.events[each]].event);
      for (const std::uint32_t earlier : story.before[each]) cause.order.emplace_back(earlier, each);
      const StateId before = std::exchange(state, language_->after(state, story.events[each]));
      if (extent_ != Extent::Sample && decides(before, state)) cause.deciding.push_back(each);
      if (!arena_.memories.empty() && arena_.memories[route.at(each)] != arena_.memories[route.at(each + 1)])
        cause.watched.push_back(each);
    }
    budget_.attempt(for_one_story, [&] { cause.words = count(story).to_string(); });
    if (extent_ == Extent::Sample) return cause;
    for (const Story& orders : {story, Story::chain(story.events)}) {
      if (budget_.attempt(for_details,
                          [&] { cause.unless = single_exceptions(orders, *language_, start, names_, budget_); }))
        break;
    }
    if (story.events.empty()) return cause;
    const Paddings paddings(story.events, *language_, start, names_, budget_);
    paddings.add_exceptions(cause.unless);
    if (options_.full) paddings.spell_out(cause);
    return cause;
  }

  /// A step decides if the effect becomes certain by it, or if it shuts a way on which the effect is out of reach.
  /// An independent step leaves such a way open, and so is not blamed for coming first.
  [[nodiscard]] bool decides(StateId before, StateId after) const {
    const auto escapes = [&](StateId state) { return state != no_state && language_->distances[state] == no_state; };
    return (escapable_.has(before) && !escapable_.has(after)) ||
           std::ranges::any_of(language_->graph->out(before), [&](Arc other) {
             return escapes(other.state) &&
                    (language_->accepting.has(after) || !escapes(language_->after(after, other.label)));
           });
  }

  /// The lattice of the order alone.
  Lattice orders_of(const Story& story) {
    Graph anything;
    for (const LabelId label : story.events) anything.add({label, 0});
    anything.end_state();
    return {story, anything, 0, budget_};
  }

  Integer count(const Story& story) {
    // The lattice of a long chain would take quadratic time.
    if (story.before == Story::chain(story.events).before) return 1;
    const Lattice lattice = orders_of(story);
    std::vector<Integer> ways(lattice.graph.size());
    ways.front() = 1;
    for (StateId node = 0; node < lattice.graph.size(); ++node) {
      for (const Arc arc : lattice.graph.out(node)) ways[arc.state] = ways[arc.state] + ways[node];
    }
    return ways.back();
  }

  void list_words(const Story& story) {
    if (count(story) + std::ssize(*told_.words) > static_cast<std::int64_t>(most_words))
      throw InputError(
          {}, fmt::format("more than {} causes have at most {}", most_words, counted(*options_.words, "event")),
          "ask for shorter ones with --words");
    const Lattice lattice = orders_of(story);
    EventNames word;
    const std::function<void(StateId)> extend = [&](StateId node) {
      if (word.size() == story.events.size()) told_.words->push_back(word);
      for (const Arc arc : lattice.graph.out(node)) {
        word.push_back(names_[story.events[arc.label]]);
        extend(arc.state);
        word.pop_back();
      }
    };
    extend(0);
  }

  void explain_lack(const Route& way) {
    told_.run = trace_along(way);
    if (!language_ || !language_->doubtful || !told_.incomplete.empty()) return;
    std::vector<LabelId> word;
    EventNames events;
    for (const Arc arc : language_->doubtful->arcs) events.push_back(names_[word.emplace_back(arc.label)]);
    const auto [route, choice] = run_into_effect(arena_, language_->doubtful->start, word);
    told_.run = trace_along(route);
    told_.run->steps[choice.value() + 1].notes.emplace_back("the same event can also lead elsewhere");
    told_.notes.push_back(fmt::format(
        "It can happen, but no events make sure of it. After {}, it hangs on which way {} goes, at step {}.",
        events.size() > 10 ? counted(events.size(), "event") : fmt::to_string(fmt::join(events, ", ")), events[*choice],
        *choice + 1));
  }

  void find_necessary() {
    told_.necessary = told_.causes.front().events;
    HashSet<std::string> seen;
    std::vector<StateId> starts;
    for (const StateId start : language_->starts) {
      if (language_->outside.has(start)) starts.push_back(start);
    }
    std::erase_if(told_.necessary, [&](const std::string& name) {
      const auto lacks = [&](const Cause& cause) { return std::ranges::count(cause.events, name) == 0; };
      if (!seen.insert(name).second || std::ranges::any_of(told_.causes, lacks)) return true;
      // Any word that qualifies holds a cause.
      return !told_.incomplete.empty() &&
             language_->graph->shortest_route(starts, language_->accepting, budget_,
                                              [&](Arc arc) { return names_[arc.label] != name; });
    });
  }

  void find_cut_sets(const std::vector<StateId>& starts) {
    if (options_.faults.empty() || extent_ == Extent::Sample) return;
    Naming by_label(listing_.labels.size());
    Naming by_state(options_.conditions.empty() ? 0 : listing_.graph->size());
    for (const Fault& fault : options_.resolved) {
      const std::size_t observed =
          std::ranges::find(options_.step_conditions, fault.condition) - options_.step_conditions.begin();
      if (fault.events.empty() && observed == options_.step_conditions.size()) {
        listing_.satisfying(fault.condition).for_each([&](StateId state) { by_state[state].push_back(fault.name); });
        continue;
      }
      for (LabelId id = 0; id < by_label.size(); ++id) {
        const enumerated::Label& label = listing_.labels[id];
        if (fault.events.empty() ? label.observed[observed] : fault.events[label.event])
          by_label[id].push_back(fault.name);
      }
    }
    told_.cut_sets = cut_sets(arena_, starts, by_label, by_state, budget_);
  }

  StateGraph projection() {
    std::vector<StateId> roots;
    std::vector<std::pair<StateId, Arc>> steps;
    for (const auto& [story, starts] : groups_) {
      for (const std::size_t start : starts) {
        const Lattice lattice(story, *listing_.graph, roots.emplace_back(arena_.origin(arena_.initial[start])),
                              budget_);
        BitSet whole = lattice.graph.none();
        for (StateId node = 0; node < lattice.graph.size(); ++node) {
          const Sequences::Words row = lattice.nodes[node];
          whole.bits[node] = std::ranges::equal(row.first(row.size() - 1),
                                                lattice.nodes[lattice.graph.size() - 1].first(row.size() - 1));
        }
        const BitSet useful = lattice.graph.closure(whole, false, budget_);
        for (StateId node = 0; node < lattice.graph.size(); ++node) {
          for (const Arc arc : lattice.graph.out(node)) {
            if (useful.has(arc.state))
              steps.emplace_back(lattice.nodes[node].back(),
                                 Arc{story.events[arc.label], lattice.nodes[arc.state].back()});
          }
        }
      }
    }
    if (roots.empty() && !listing_.initial.empty()) roots = {listing_.initial.front()};
    sort_unique(roots);
    sort_unique(steps);
    Excerpt part = listing_.excerpt(roots, steps);
    for (std::size_t i = 0; i < steps.size(); ++i) part.edges[i].label = names_[steps[i].second.label];
    return graph_of(listing_.system, part);
  }

  /// A run that never meets the effect and closes a loop as soon as it can; failing that, one that ends outside it.
  Route avoiding() {
    const BitSet safe = lasting(*arena_.graph, ~arena_.effect);
    const auto start = std::ranges::find_if(starts_, [&](StateId state) { return safe.has(state); });
    if (start == starts_.end())
      return arena_.graph->shortest_route(starts_, arena_.graph->dead_ends() - arena_.effect, budget_)
          .value_or(Route{starts_.front()});
    Route route{*start};
    for (HashMap<StateId, std::size_t> places; !arena_.graph->out(route.end()).empty();) {
      if (!places.try_emplace(route.end(), route.arcs.size()).second) {
        route.loop = places[route.end()];
        break;
      }
      route.arcs.push_back(std::ranges::min(arena_.graph->out(route.end()), {}, [&](Arc arc) {
        return std::pair(!safe.has(arc.state), !places.contains(arc.state));
      }));
    }
    return route;
  }

  const Survey& survey_;
  const enumerated::Listing& listing_;
  Budget& budget_;
  const Arena& arena_;
  const Request& options_;
  Extent extent_;
  Findings& findings_;
  Explanation& told_;
  Names names_;
  std::vector<StateId> starts_;  // the initial states outside the effect
  std::optional<Language> language_;
  BitSet escapable_;  // the language's states from which some run never accepts
  std::vector<Group> groups_;
  Sequences keys_;
};

}  // namespace

void inquire(const Survey& survey, const Arena& arena, const Request& options, Extent extent, Findings& findings) {
  Inquiry(survey, arena, options, extent, findings).run();
}

}  // namespace quia::causes
