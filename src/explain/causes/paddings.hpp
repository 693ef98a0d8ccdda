#pragma once

/// What else could happen in a story, and would keep it from ending in the effect.

#include "explain/causes/story.hpp"
#include "quia/causes.hpp"

namespace quia::causes {

/// By label.
using Names = std::vector<std::string>;

/// Each event that does so alone, anywhere in any linearisation.
std::vector<Cause::Exception> single_exceptions(const Story& story, const Language& language, StateId start,
                                                const Names& names, Budget& budget);

/// The paddings of one word, as an automaton. Those with the fewest insertions are built first, up to a limit.
class Paddings {
 public:
  Paddings(const std::vector<LabelId>& word, const Language& language, StateId start, const Names& names,
           Budget& budget);

  /// Adds a few minimal ones that end outside the effect, and need none of the events that are named already.
  void add_exceptions(std::vector<Cause::Exception>& exceptions) const;
  /// Gives the cause all that end outside the effect, if they can be written down.
  void spell_out(Cause& cause) const;

 private:
  [[nodiscard]] std::uint32_t matched(StateId node) const { return nodes_[node][0]; }
  [[nodiscard]] std::vector<EventNames> gaps_of(const Route& route) const;

  std::size_t size_;
  const Names& names_;
  Budget& budget_;
  Sequences nodes_;  // how much of the word is matched, and the state
  Graph graph_;
  BitSet failing_;
  /// All with this many insertions or fewer are there.
  std::size_t exact_up_to_ = SIZE_MAX;
};

}  // namespace quia::causes
