#include <fmt/core.h>

#include <map>
#include <set>
#include <sstream>

#include "support/random_smv.hpp"

namespace quia::test {
namespace THIS_FILE {

/// Whether a circuit in AIGER's text form has a run that meets its one justice property, or nothing if it is too large
/// to list or has none.
std::optional<bool> has_just_run(const std::string& text) {
  std::istringstream header(text.substr(4, text.find('\n') - 4));
  std::array<std::size_t, 9> counts{};
  for (std::size_t& count : counts) header >> count;
  const auto [variables, inputs, latches, outputs, gates, bad, constraints, justice, fairness] = counts;
  if (inputs > 9 || justice != 1) return std::nullopt;
  std::istringstream body(text.substr(text.find('\n')));
  const auto read = [&](std::size_t count) {
    std::vector<std::size_t> numbers(count);
    for (std::size_t& number : numbers) body >> number;
    return numbers;
  };
  const std::vector<std::size_t> input_codes = read(inputs);
  const std::vector<std::size_t> latch_codes = read(2 * latches);
  const std::vector<std::size_t> conditions = read(read(1).front());
  const std::vector<std::size_t> gate_codes = read(3 * gates);

  naive::Graph graph{.justice = (1U << conditions.size()) - 1};
  std::vector<std::vector<bool>> states{std::vector<bool>(latches)};
  std::map<std::vector<bool>, int> numbers{{states.front(), 0}};
  std::vector<char> values(variables + 1);
  const auto value = [&](std::size_t code) { return (values[code / 2] != 0) != (code % 2 == 1); };
  for (; graph.size < std::ssize(states); ++graph.size) {
    if (graph.size > 150) return std::nullopt;
    std::set<std::pair<int, unsigned>> steps;
    for (std::size_t choice = 0; choice < std::size_t{1} << inputs; ++choice) {
      for (std::size_t i = 0; i < inputs; ++i) values[input_codes[i] / 2] = static_cast<char>(choice >> i & 1);
      for (std::size_t i = 0; i < latches; ++i) values[latch_codes[2 * i] / 2] = states[graph.size][i] ? 1 : 0;
      for (std::size_t i = 0; i < 3 * gates; i += 3)
        values[gate_codes[i] / 2] = value(gate_codes[i + 1]) && value(gate_codes[i + 2]) ? 1 : 0;
      std::vector<bool> next;
      for (std::size_t i = 0; i < latches; ++i) next.push_back(value(latch_codes[2 * i + 1]));
      unsigned marks = 0;
      for (std::size_t i = 0; i < conditions.size(); ++i) marks |= value(conditions[i]) ? 1U << i : 0;
      const auto [place, fresh] = numbers.try_emplace(next, states.size());
      if (fresh) states.push_back(next);
      steps.emplace(place->second, marks);
    }
    for (const auto& [to, marks] : steps) graph.edges.push_back({graph.size, to, marks});
  }
  return static_cast<bool>(graph.lasting(naive::States(graph.size, true), false).front());
}

TEST(Aiger, AbcAgreesOnInvariants) {
  const Scratch folder;
  std::string commands;
  std::string wanted;
  for (int seed = 0; seed < seeds(100); ++seed) {
    RandomSmv random(seed);
    const Questions questions{
        .texts = {"INVARSPEC " + (seed % 3 == 0 ? random.step_condition() : random.state_condition()).text}};
    Model model = smv(random.text());
    if (std::ranges::count(random.model().initial, true) == 0) continue;
    const std::string circuit = model.convert({"aig", questions});
    // ABC's pdr takes no circuit that has no latch.
    if (std::istringstream header(circuit);
        std::vector<std::string>(std::istream_iterator<std::string>(header), {})[3] == "0")
      continue;
    wanted += letters(model.check(questions));
    folder.write(fmt::format("{}.aig", seed), circuit);
    commands += fmt::format("read {}.aig; pdr\n", seed);
  }
  folder.write("script", commands);
  std::istringstream lines(shell("berkeley-abc -f script", folder).out);
  std::string found;
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("Property proved")) found += 'T';
    if (line.find("was asserted in frame") != std::string::npos) found += 'F';
  }
  EXPECT_EQ(found, wanted);
  EXPECT_THAT(wanted, testing::AllOf(HasSubstr("T"), HasSubstr("F")));
}

TEST(Aiger, JusticeIsMetExactlyWhereLtlFails) {
  std::string compared;
  for (int seed = 0; seed < seeds(100); ++seed) {
    RandomSmv random(seed);
    if (random.model().graph.edges.size() > 400 || std::ranges::count(random.model().initial, true) == 0) continue;
    const naive::Formula ltl = naive::random_ltl(
        random.dice(), [&] { return random.state_condition(); }, 2);
    const std::optional<bool> fails =
        has_just_run(smv(random.text()).convert({"aag", {.texts = {"LTLSPEC " + ltl.text()}}}));
    if (!fails) continue;
    EXPECT_NE(*fails, naive::holds_on_all_runs(random.model(), ltl)) << "seed " << seed << ": " << ltl.text();
    compared += *fails ? 'F' : 'T';
  }
  EXPECT_THAT(compared, testing::AllOf(HasSubstr("T"), HasSubstr("F")));
}

TEST(Aiger, RefusesWhatItCannotSay) {
  Model model = smv("VAR b : boolean;");
  const auto refusal_of = [&](std::vector<std::string> texts) {
    return first_error([&] { return model.convert({"aag", {.texts = std::move(texts)}}), CheckReport{}; });
  };
  EXPECT_THAT(refusal_of({}), HasSubstr("needs a property"));
  EXPECT_THAT(refusal_of({"AG EF b"}), HasSubstr("no single run refutes it"));
  EXPECT_THAT(refusal_of({"AG b", "G F b"}), HasSubstr("a circuit of its own"));
}

}  // namespace THIS_FILE
}  // namespace quia::test
