#include "explain/causes/story.hpp"

#include <map>
#include <numeric>

namespace quia::causes {
namespace {

using Row = std::vector<std::uint32_t>;

bool is_subset(Sequences::Words a, Sequences::Words b) {
  for (std::size_t i = 0; i < a.size(); ++i) {
    if ((a[i] & ~b[i]) != 0) return false;
  }
  return true;
}

/// How much of each of some stories a word holds, as a bit for each occurrence. To match greedily loses nothing.
class Progress {
 public:
  void add(const Story& story) {
    std::map<LabelId, Chain> chains;
    for (std::uint32_t each = 0; each < story.events.size(); ++each)
      chains.try_emplace(story.events[each], Chain{&story, bits_}).first->second.occurrences.push_back(each);
    for (auto& [label, chain] : chains) chains_[label].push_back(std::move(chain));
    bits_ += story.events.size();
  }

  [[nodiscard]] std::size_t words() const { return words_for(bits_); }

  /// Returns false if the word now holds a whole story.
  [[nodiscard]] bool advance(std::span<std::uint32_t> row, LabelId label) const {
    const auto chains = chains_.find(label);
    for (std::size_t i = 0; chains != chains_.end() && i < chains->second.size(); ++i) {
      const Chain& chain = chains->second[i];
      const auto is_done = [&](std::uint32_t each) { return has_bit(row, chain.offset + each); };
      const auto next = std::ranges::partition_point(chain.occurrences, is_done);
      if (next == chain.occurrences.end() || !chain.story->is_ready(*next, row, chain.offset)) continue;
      set_bit(row, chain.offset + *next);
      auto missing = static_cast<std::uint32_t>(chain.story->events.size());
      while (missing > 0 && is_done(missing - 1)) --missing;
      if (missing == 0) return false;
    }
    return true;
  }

 private:
  struct Chain {
    const Story* story;
    std::size_t offset;
    std::vector<std::uint32_t> occurrences;
  };

  HashMap<LabelId, std::vector<Chain>> chains_;
  std::size_t bits_ = 0;
};

/// Keeps what the linearisations so far pass through, so that to drop one more pair costs only what is new.
class Generaliser {
 public:
  Generaliser(const std::vector<LabelId>& word, const Language& language, const std::vector<Story>& known,
              Budget& budget)
      : word_(word),
        size_(static_cast<std::uint32_t>(word.size())),
        width_(words_for(size_)),
        language_(language),
        budget_(budget),
        below_(size_, Row(width_)) {
    std::vector<LabelId> letters = word;
    std::ranges::sort(letters);
    for (const Story& story : known) {
      std::vector<LabelId> own = story.events;
      std::ranges::sort(own);
      if (std::ranges::includes(letters, own)) progress_.add(story);
    }
    for (std::uint32_t later = 1; later < size_; ++later) set_bit(below_[later] = below_[later - 1], later - 1);
  }

  void run(StateId start) {
    row_.assign(width_ + progress_.words(), 0);
    row_.push_back(start);
    nodes_.add(row_);
    close(0);
    // Nearer pairs go first, since a pair can go only when nothing lies between them.
    for (std::uint32_t distance = 1; distance < size_; ++distance) {
      for (std::uint32_t a = 0, b = distance; b < size_; ++a, ++b) {
        if (word_[a] != word_[b] && is_direct(a, b)) try_dropping(a, b);
      }
    }
  }

  [[nodiscard]] Story story() {
    if (trial_) set_bit(below_[trial_->second], trial_->first);
    Story result{word_, std::vector<Row>(size_)};
    for (std::uint32_t b = 0; b < size_; ++b) {
      for (std::uint32_t a = 0; a < b; ++a) {
        if (is_direct(a, b)) result.before[b].push_back(a);
      }
    }
    return result;
  }

 private:
  [[nodiscard]] bool is_direct(std::uint32_t a, std::uint32_t b) const {
    for (std::uint32_t between = a + 1; between < b; ++between) {
      if (has_bit(below_[b], between) && has_bit(below_[between], a)) return false;
    }
    return has_bit(below_[b], a);
  }

  [[nodiscard]] bool is_ready(std::uint32_t occurrence, std::uint32_t node) const {
    return !has_bit(nodes_[node], occurrence) && is_subset(below_[occurrence], nodes_[node]);
  }

  /// Returns false if some linearisation through this step is no new cause.
  bool take(std::uint32_t node, std::uint32_t occurrence) {
    budget_.spend(12 + row_.size());
    std::ranges::copy(nodes_[node], row_.begin());
    set_bit(row_, occurrence);
    row_.back() = language_.after(row_.back(), word_[occurrence]);
    if (row_.back() == no_state || !progress_.advance(std::span(row_).subspan(width_), word_[occurrence])) return false;
    std::uint32_t left = size_;
    for (std::size_t i = 0; i < width_; ++i) left -= std::popcount(row_[i]);
    nodes_.add(row_);
    return language_.distances[row_.back()] <= left;
  }

  bool close(std::uint32_t first) {
    for (std::uint32_t node = first; node < nodes_.size(); ++node) {
      budget_.spend(size_ / 4);
      for (std::uint32_t occurrence = 0; occurrence < size_; ++occurrence) {
        if (is_ready(occurrence, node) && !take(node, occurrence)) return false;
      }
    }
    return true;
  }

  void try_dropping(std::uint32_t a, std::uint32_t b) {
    const std::uint32_t old = nodes_.size();
    trial_ = {a, b};
    set_bit(below_[b], a, false);
    bool fits = true;
    budget_.spend(old / 4);
    for (std::uint32_t node = 0; fits && node < old; ++node) {
      const std::uint32_t first = nodes_.size();
      if (!has_bit(nodes_[node], a) && is_ready(b, node)) fits = take(node, b) && close(first);
    }
    if (!fits) nodes_.truncate(old);
    set_bit(below_[b], a, !fits);
    trial_.reset();
  }

  const std::vector<LabelId>& word_;
  std::uint32_t size_;
  std::size_t width_;
  const Language& language_;
  Budget& budget_;
  std::vector<Row> below_;  // by occurrence: all that must come before it
  Progress progress_;
  Sequences nodes_;  // what has occurred, the progress, and the state
  Row row_;
  std::optional<std::pair<std::uint32_t, std::uint32_t>> trial_;
};

}  // namespace

Story Story::chain(const std::vector<LabelId>& word) {
  Story story{word, std::vector<Row>(word.size())};
  for (std::uint32_t each = 1; each < word.size(); ++each) story.before[each] = {each - 1};
  return story;
}

std::vector<std::uint32_t> Story::key() const {
  Row order(events.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::uint32_t each) { return events[each]; });
  Row rank(events.size());
  for (std::uint32_t place = 0; place < order.size(); ++place) rank[order[place]] = place;
  Row words;
  for (const std::uint32_t each : order) {
    words.insert(words.end(), {no_state, events[each]});
    for (const std::uint32_t earlier : before[each]) words.push_back(rank[earlier]);
    std::sort(words.end() - std::ssize(before[each]), words.end());
  }
  return words;
}

/// A* with the distance to acceptance as its estimate. At each state only an antichain is kept: a word is of no use
/// beside one that is no longer and holds no more of any story.
std::optional<std::vector<LabelId>> next_cause(const Language& language, StateId start, const std::vector<Story>& known,
                                               Budget& budget) {
  struct Visit {
    Arc arc;
    std::uint32_t length;
    std::uint32_t parent;
    std::uint32_t rival;  // the one before it at the same state
  };
  if (language.distances[start] == no_state) return std::nullopt;
  Progress progress;
  for (const Story& story : known) progress.add(story);
  const std::size_t width = progress.words();
  LargeVector<Visit> visits{{{0, start}, 0, no_state, no_state}};
  LargeVector<std::uint32_t> rows(width);
  const auto row_of = [&](std::uint32_t visit) { return Sequences::Words(rows).subspan(visit * width, width); };
  boost::unordered_flat_map<StateId, std::uint32_t, boost::hash<StateId>, std::equal_to<>,
                            HugeAllocator<std::pair<const StateId, std::uint32_t>>>
      latest{{start, 0}};
  std::map<std::uint32_t, std::vector<std::uint32_t>> waiting{{language.distances[start], {0}}};
  for (Row row(width); !waiting.empty();) {
    const std::uint32_t at = waiting.begin()->second.back();
    waiting.begin()->second.pop_back();
    if (waiting.begin()->second.empty()) waiting.erase(waiting.begin());
    if (language.accepting.has(visits[at].arc.state)) {
      std::vector<LabelId> word(visits[at].length);
      for (std::uint32_t each = at; each != 0; each = visits[each].parent)
        word[visits[each].length - 1] = visits[each].arc.label;
      return word;
    }
    const std::span<const Arc> arcs = language.graph->out(visits[at].arc.state);
    const std::uint32_t length = visits[at].length + 1;
    for (auto arc = arcs.rbegin(); arc != arcs.rend(); ++arc) {
      if (language.distances[arc->state] == no_state) continue;
      budget.spend(12 + width + known.size());
      std::ranges::copy(row_of(at), row.begin());
      if (!progress.advance(row, arc->label)) continue;
      std::uint32_t& newest = latest.try_emplace(arc->state, no_state).first->second;
      std::uint32_t rival = newest;
      for (; rival != no_state && (visits[rival].length > length || !is_subset(row_of(rival), row));
           rival = visits[rival].rival)
        budget.spend(2);
      if (rival != no_state) continue;
      visits.push_back({*arc, length, at, std::exchange(newest, static_cast<std::uint32_t>(visits.size()))});
      rows.insert(rows.end(), row.begin(), row.end());
      waiting[length + language.distances[arc->state]].push_back(newest);
    }
  }
  return std::nullopt;
}

Story generalised(const std::vector<LabelId>& word, const Language& language, StateId start,
                  const std::vector<Story>& known, Budget& budget, Budget::Work allowance) {
  constexpr std::size_t longest = 1000;
  if (word.size() > longest) return Story::chain(word);
  Generaliser generaliser(word, language, known, budget);
  budget.attempt(allowance, [&] { generaliser.run(start); });
  return generaliser.story();
}

Lattice::Lattice(const Story& story, const Graph& states, StateId start, Budget& budget) {
  Row row(words_for(story.events.size()));
  row.push_back(start);
  for (nodes.add(row); graph.size() < nodes.size(); graph.end_state()) {
    budget.spend(story.events.size());
    for (std::uint32_t occurrence = 0; occurrence < story.events.size(); ++occurrence) {
      if (!story.is_ready(occurrence, nodes[graph.size()])) continue;
      for (const Arc arc : states.out(nodes[graph.size()].back(), story.events[occurrence])) {
        budget.spend(12 + row.size());
        std::ranges::copy(nodes[graph.size()], row.begin());
        set_bit(row, occurrence);
        row.back() = arc.state;
        graph.add({occurrence, nodes.add(row).first});
      }
    }
  }
}

}  // namespace quia::causes
