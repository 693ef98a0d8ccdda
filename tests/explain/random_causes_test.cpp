#include <fmt/core.h>

#include <numeric>

#include "support/random_graph.hpp"

namespace quia::test {
namespace THIS_FILE {

using States = RandomGraph::States;
using Words = std::set<std::string>;

constexpr std::size_t longest = 5;

/// Causes straight from their definition. The effect is that `h` is enabled.
struct Naive {
  const RandomGraph& graph;

  [[nodiscard]] States ends(const std::string& word) const {
    return std::accumulate(word.begin(), word.end(), States{0},
                           [&](const States& states, char label) { return graph.after(states, label); });
  }

  [[nodiscard]] std::size_t inside(const States& states) const {
    return std::ranges::count_if(states, [&](int state) { return !graph.after({state}, 'h').empty(); });
  }

  [[nodiscard]] bool qualifies(const std::string& word) const {
    if (word.empty() || ends(word).empty() || inside(ends(word)) < ends(word).size()) return false;
    std::vector<std::pair<States, std::size_t>> paddings{{ends(word.substr(0, 1)), 1}};
    for (std::size_t done = 0; done < paddings.size(); ++done) {
      const auto [states, matched] = paddings[done];
      if (matched == word.size() && inside(states) > 0 && inside(states) < states.size()) return false;
      for (const char label : {'a', 'b', 'c', 'h'}) {
        const std::pair next(graph.after(states, label), matched + (word[matched] == label ? 1 : 0));
        if (std::ranges::count(paddings, next) == 0) paddings.push_back(next);
      }
    }
    return true;
  }

  [[nodiscard]] Words causes() const {
    Words found;
    std::vector<std::string> words{""};
    for (std::size_t done = 0; done < words.size(); ++done) {
      const std::string word = words[done];
      const auto is_subword = [&](const std::string& small) {
        return std::accumulate(word.begin(), word.end(), std::size_t{0}, [&](std::size_t matched, char label) {
                 return matched + (small[matched] == label ? 1 : 0);
               }) == small.size();
      };
      if (ends(word).empty() || std::ranges::any_of(found, is_subword)) continue;
      if (qualifies(word)) found.insert(word);
      for (const char label : std::string(word.size() < longest ? "abch" : "")) words.push_back(word + label);
    }
    return found;
  }

  /// The minimal sets of the labels whose removal makes the effect unreachable, or else that suffice with `h` to reach
  /// it.
  [[nodiscard]] Words minimal_sets(bool removed) const {
    const auto works = [&](const std::string& set) {
      std::string allowed = removed ? "abch" : set + "ch";
      if (removed) std::erase_if(allowed, [&](char label) { return set.find(label) != std::string::npos; });
      return (inside(graph.closure({0}, allowed)) == 0) == removed;
    };
    Words found;
    for (const std::string set : {"", "a", "b", "c", "ab", "ac", "bc", "abc"}) {
      const auto is_part = [&](const std::string& small) { return std::ranges::includes(set, small); };
      if ((removed || set.find('c') == std::string::npos) && works(set) && std::ranges::none_of(found, is_part))
        found.insert(set);
    }
    return found;
  }
};

std::string word_of(const EventNames& events) { return std::accumulate(events.begin(), events.end(), std::string()); }

Words words_of(const std::vector<EventNames>& all) {
  Words words;
  for (const EventNames& each : all) words.insert(word_of(each));
  return words;
}

Words linearisations(const Cause& cause) {
  Words words;
  std::vector<std::size_t> places(cause.events.size());
  std::iota(places.begin(), places.end(), 0);
  do {
    if (std::ranges::any_of(cause.order, [&](const auto& pair) { return places[pair.first] > places[pair.second]; }))
      continue;
    std::string word(places.size(), ' ');
    for (std::size_t each = 0; each < places.size(); ++each) word[places[each]] = cause.events[each][0];
    words.insert(word);
  } while (std::next_permutation(places.begin(), places.end()));
  return words;
}

/// Every word of every group, up to a length. No word may be in two.
Words words_of(const Explanation& told, std::size_t most) {
  Words words;
  for (const Cause& cause : told.causes) {
    if (cause.events.size() > most) continue;
    const Words own = linearisations(cause);
    EXPECT_EQ(cause.words, std::to_string(own.size()));
    for (const std::string& word : own) EXPECT_TRUE(words.insert(word).second) << word;
  }
  return words;
}

RandomGraph with_hazard(Dice& dice, const std::string& labels, char hazard, int most, int largest) {
  RandomGraph graph(dice, labels, most, largest);
  graph.edges.push_back({graph.size - 1, hazard, dice.below(graph.size)});
  return graph;
}

TEST(RandomCauses, AreThoseOfTheDefinition) {
  int grouped = 0;
  for (int seed = 0; seed < seeds(1500); ++seed) {
    Dice dice(seed);
    RandomGraph graph = with_hazard(dice, "abc", 'h', 1 + seed % 2, 9);
    graph.edges.insert(graph.edges.end(), {{graph.size, 'a', 0}, {graph.size, 'b', 0}});
    SCOPED_TRACE(graph.aut());
    const Naive naive{graph};
    const Explanation told = graph.model()
                                 .why({}, {.effect = "<h>true", .words = longest, .faults = {"a", "b"}, .full = true})
                                 .explanations.at(0);
    ASSERT_EQ(words_of(*told.words), naive.causes());
    ASSERT_EQ(words_of(told, longest), naive.causes());
    ASSERT_EQ(words_of(told.cut_sets->sets), naive.minimal_sets(false));
    if (told.cut_sets->sets.empty()) continue;
    ASSERT_EQ(words_of(told.removals.sets), naive.minimal_sets(true));
    ASSERT_EQ(told.causes.empty(), !told.notes.empty());
    for (const Cause& cause : told.causes) {
      grouped += cause.words != "1" ? 1 : 0;
      for (std::size_t member = 0; !cause.gaps.empty() && member < cause.gaps[0].size(); ++member) {
        std::string padding;
        for (std::size_t place = 0; place < cause.events.size(); ++place)
          padding += cause.events[place] + word_of(cause.gaps[place][member]);
        ASSERT_FALSE(naive.ends(padding).empty());
        ASSERT_EQ(naive.inside(naive.ends(padding)), 0U);
      }
      // An event inserted alone anywhere in the witness is named whenever it does harm.
      const std::string word = word_of(cause.events);
      for (std::size_t gap = 1; gap <= word.size(); ++gap) {
        for (const std::string label : {"a", "b", "c", "h"}) {
          const States ends = naive.ends(std::string(word).insert(gap, label));
          ASSERT_TRUE(ends.empty() || naive.inside(ends) > 0 ||
                      std::ranges::count(cause.unless, EventNames{label}, &Cause::Exception::events) > 0);
        }
      }
    }
  }
  EXPECT_GT(grouped, 0);
}

/// Asking for words or a projection makes quia search the product whole.
TEST(RandomCauses, DecomposeAsTheTheoremsSay) {
  const Scratch folder;
  int tried = 0;
  for (int seed = 0; seed < seeds(300); ++seed) {
    Dice dice(seed);
    const int most = seed % 4 == 0 ? 2 : 1;
    folder.write("left.aut", with_hazard(dice, "ab", 'h', most, 4).aut());
    folder.write("right.aut", with_hazard(dice, "cd", 'k', most, 4).aut());
    SCOPED_TRACE(folder.read("left.aut") + folder.read("right.aut"));
    const auto process = [&](const std::string& text) {
      return Model::load(folder.write("m.ccs", "P = " + text + ";"));
    };
    const auto project = [&](const std::string& text, const std::string& effect, const std::string& name) {
      const Explanation told = process(text).why({}, {.effect = effect, .projection = true}).explanations.at(0);
      folder.write(name, to_aut(*told.projection));
      return !told.causes.empty();
    };
    const std::string product = R"(import "left.aut" | import "right.aut")";
    const bool reachable =
        project("import \"left.aut\"", "<h>tt", "l.aut") && project("import \"right.aut\"", "<k>tt", "r.aut");
    for (const auto& [effect, composed] : {std::pair("<h>tt or <k>tt", R"(import "l.aut" + import "r.aut")"),
                                           {"<h>tt and <k>tt", R"(import "l.aut" | import "r.aut")"}}) {
      const Explanation parts = process(product).why({}, {.effect = effect}).explanations.at(0);
      const Explanation whole = process(product).why({}, {.effect = effect, .words = 6}).explanations.at(0);
      ASSERT_EQ(words_of(parts, 6), words_of(*whole.words)) << effect;
      ASSERT_EQ(parts.removals.sets, whole.removals.sets) << effect;
      ASSERT_THAT(parts.necessary, testing::UnorderedElementsAreArray(whole.necessary));
      if (most > 1 || !reachable) continue;
      ++tried;
      project(product, effect, "both.aut");
      Model other = process(composed);
      ASSERT_EQ(Model::load(folder.path("both.aut")).compare(other).result, Result::Holds) << effect;
    }
  }
  EXPECT_GT(tried, 0);
}

}  // namespace THIS_FILE
}  // namespace quia::test
