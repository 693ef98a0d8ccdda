#include "explain/causes/paddings.hpp"

#include <map>

#include "explain/causes/regular_expression.hpp"

namespace quia::causes {
namespace {

using Row = std::vector<std::uint32_t>;

/// Where the rest of a story can end, once something has been inserted.
class Endings {
 public:
  enum : std::uint8_t { inside = 1, outside = 2 };

  Endings(const Story& story, const Language& language, Budget& budget)
      : story_(story), language_(language), budget_(budget) {}

  std::uint8_t operator()(const Row& node) {
    const auto [number, fresh] = nodes_.add(node);
    if (!fresh) return endings_[number];
    endings_.push_back(0);
    budget_.spend(32 + story_.events.size());
    std::uint8_t found = 0;
    bool is_whole = true;
    for (std::uint32_t occurrence = 0; occurrence < story_.events.size(); ++occurrence) {
      if (!story_.is_ready(occurrence, node)) continue;
      is_whole = false;
      Row next = node;
      set_bit(next, occurrence);
      next.back() = language_.after(node.back(), story_.events[occurrence]);
      if (next.back() != no_state) found |= (*this)(next);
    }
    return endings_[number] = !is_whole ? found : std::uint8_t{language_.outside.has(node.back()) ? outside : inside};
  }

 private:
  const Story& story_;
  const Language& language_;
  Budget& budget_;
  Sequences nodes_;
  std::vector<std::uint8_t> endings_;
};

/// The places at which one event does harm: they all have `least` behind them, and nothing outside `most`.
struct Stretch {
  Row least;
  Row most;

  void include(const Row& node) {
    if (least.empty()) least = most = node;
    for (std::size_t i = 0; i < node.size(); ++i)
      std::tie(least[i], most[i]) = std::pair(least[i] & node[i], most[i] | node[i]);
  }

  [[nodiscard]] bool holds(Sequences::Words node) const {
    for (std::size_t i = 0; i + 1 < node.size(); ++i) {
      if (((least[i] & ~node[i]) | (node[i] & ~most[i])) != 0) return false;
    }
    return true;
  }

  [[nodiscard]] Cause::Exception exception(const Story& story, const std::string& name) const {
    Cause::Exception found{{name}};
    Row last = least;
    for (std::uint32_t each = 0; each < story.events.size(); ++each) {
      for (const std::uint32_t earlier : has_bit(least, each) ? story.before[each] : Row{})
        set_bit(last, earlier, false);
    }
    for (std::uint32_t each = 0; each < story.events.size(); ++each) {
      if (has_bit(last, each)) found.after.push_back(each);
      if (story.is_ready(each, most)) found.before.push_back(each);
    }
    return found;
  }
};

}  // namespace

std::vector<Cause::Exception> single_exceptions(const Story& story, const Language& language, StateId start,
                                                const Names& names, Budget& budget) {
  const Lattice lattice(story, *language.graph, start, budget);
  Endings endings(story, language, budget);
  std::map<std::pair<bool, LabelId>, Stretch> harmful;  // by whether it comes after the whole story
  std::map<std::pair<bool, LabelId>, std::vector<StateId>> harmless;
  // Nothing is inserted before the first event.
  for (StateId node = story.events.empty() ? 0 : 1; node < lattice.graph.size(); ++node) {
    Row row = lattice.nodes.copy(node);
    for (const Arc arc : language.graph->out(row.back())) {
      row.back() = arc.state;
      const std::uint8_t ending = endings(row);
      const std::pair key(lattice.graph.out(node).empty(), arc.label);
      if ((ending & Endings::outside) != 0) harmful[key].include(row);
      if ((ending & Endings::inside) != 0) harmless[key].push_back(node);
    }
  }
  std::vector<Cause::Exception> found;
  for (const auto& each : harmful) {
    found.push_back(each.second.exception(story, names[each.first.second]));
    found.back().always = std::ranges::none_of(harmless[each.first],
                                               [&](StateId node) { return each.second.holds(lattice.nodes[node]); });
    // Where no one event bounds it, it still comes before the end.
    if (!each.first.first && found.back().before.empty())
      std::tie(found.back().before, found.back().always) = std::pair(std::vector{story.events.size() - 1}, false);
  }
  return found;
}

Paddings::Paddings(const std::vector<LabelId>& word, const Language& language, StateId start, const Names& names,
                   Budget& budget)
    : size_(word.size()), names_(names), budget_(budget) {
  constexpr std::size_t most_arcs = 50'000;
  LargeVector<Arc> arcs;
  LargeVector<StateId> sources;
  std::vector<bool> expanded;
  std::vector<StateId> layer{nodes_.add(std::array{0U, start}).first};
  for (std::size_t inserted = 0; !layer.empty(); ++inserted) {
    std::vector<StateId> later;
    for (std::size_t done = 0; done < layer.size() && arcs.size() < most_arcs; ++done) {
      const StateId node = layer[done];
      expanded.resize(nodes_.size());
      if (expanded[node]) continue;
      expanded[node] = true;
      for (const Arc arc : language.graph->out(nodes_[node][1])) {
        budget.spend(16);
        const bool matches = matched(node) < size_ && word[matched(node)] == arc.label;
        if (!matches && matched(node) == 0) continue;
        arcs.push_back({arc.label, nodes_.add(std::array{matched(node) + (matches ? 1 : 0), arc.state}).first});
        sources.push_back(node);
        (matches ? layer : later).push_back(arcs.back().state);
      }
    }
    if (arcs.size() >= most_arcs) exact_up_to_ = std::min(exact_up_to_, inserted);
    layer = std::move(later);
  }
  graph_ = Graph(nodes_.size(), std::move(arcs), std::move(sources), budget);
  for (StateId node = 0; node < nodes_.size(); ++node)
    failing_.bits.push_back(matched(node) == size_ && language.outside.has(nodes_[node][1]));
}

std::vector<EventNames> Paddings::gaps_of(const Route& route) const {
  std::vector<EventNames> gaps(size_);
  for (std::size_t step = 0; step < route.arcs.size(); ++step) {
    if (matched(route.at(step)) == matched(route.at(step + 1)))
      gaps[matched(route.at(step)) - 1].push_back(names_[route.arcs[step].label]);
  }
  return gaps;
}

void Paddings::add_exceptions(std::vector<Cause::Exception>& exceptions) const {
  constexpr int most = 3;
  HashSet<std::string> named;
  for (const Cause::Exception& each : exceptions) named.insert(each.events.front());
  for (int count = 0; count < most; ++count) {
    Graph rest;
    for (StateId node = 0; node < graph_.size(); ++node, rest.end_state()) {
      for (const Arc arc : graph_.out(node)) {
        if (matched(arc.state) > matched(node) || !named.contains(names_[arc.label])) rest.add(arc);
      }
    }
    const std::optional<Route> route = rest.shortest_route(std::array{0U}, failing_, budget_);
    // A shorter one could hide in what was not built.
    if (!route || route->arcs.size() - size_ > exact_up_to_) return;
    Cause::Exception& found = exceptions.emplace_back();
    const std::vector<EventNames> gaps = gaps_of(*route);
    for (std::size_t place = 0; place < size_; ++place) {
      if (gaps[place].empty()) continue;
      if (found.events.empty()) found.after = {place};
      found.events.insert(found.events.end(), gaps[place].begin(), gaps[place].end());
      found.before.assign(place + 1 < size_ ? 1 : 0, place + 1);
    }
    named.insert(found.events.begin(), found.events.end());
  }
}

void Paddings::spell_out(Cause& cause) const {
  constexpr std::size_t most_listed = 12;
  if (exact_up_to_ != SIZE_MAX) return;
  const BitSet useful = graph_.closure(failing_, false, budget_);
  const bool is_finite = graph_.lasting(useful, graph_.none(), budget_).empty();
  std::vector<std::vector<EventNames>> members;
  for (std::vector<Route> pending(is_finite && useful.has(0) ? 1 : 0);
       !pending.empty() && members.size() <= most_listed;) {
    const Route route = std::move(pending.back());
    pending.pop_back();
    if (failing_.has(route.end())) members.push_back(gaps_of(route));
    for (auto arc = graph_.out(route.end()).rbegin(); arc != graph_.out(route.end()).rend(); ++arc) {
      if (useful.has(arc->state)) pending.emplace_back(route).arcs.push_back(*arc);
    }
  }
  if (!is_finite || members.size() > most_listed) {
    cause.paddings = regular_expression(graph_, failing_, names_, budget_);
    return;
  }
  cause.gaps.resize(size_);
  for (const std::vector<EventNames>& member : members) {
    for (std::size_t place = 0; place < size_; ++place) cause.gaps[place].push_back(member[place]);
  }
}

}  // namespace quia::causes
