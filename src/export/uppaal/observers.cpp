#include "export/uppaal/observers.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/sequences.hpp"
#include "base/text.hpp"
#include "export/uppaal/conditions.hpp"

namespace quia::uppaal {
namespace {

using Sign = patterns::Observer::Test::Sign;

std::pair<std::int64_t, bool> cut_of(const patterns::Observer::Test& test) {
  return {test.bound, test.sign == Sign::AtMost || test.sign == Sign::Greater};
}

std::string any_of(const std::vector<std::string>& parts) { return fmt::format("({})", fmt::join(parts, " || ")); }

constexpr std::string_view data = R"(
// The observer guesses a phase for each state as it is entered, and checks the guess as it is left.
// Phase 0 stands for any initial phase. Phase 1 follows nothing, and is always on offer, so no move is ever blocked.
int[0,{last_phase}] {0}phase = 0;

bool {0}fits(int {0}p) {{
{fits}  return false;
}}

// Whether the present state is in this phase.
bool {0}in(int {0}p) {{
  return ({0}phase == {0}p || ({0}phase == 0 && {is_initial})) && {0}fits({0}p);
}}

// The moves of phase p are those from {0}first[p] up to {0}first[p + 1].{legend}
const int {0}first[{phases} + 1] = {{{first}}};
const struct {{ int from; int to;{fields} }} {0}moves[{count}] = {{
{moves}
}};

int {0}move(int {0}c) {{
  return {0}c == 0 || {0}first[{0}phase] + {0}c > {0}first[{0}phase + 1] ? 0 : {0}first[{0}phase] + {0}c - 1;
}}
)";

constexpr std::string_view untimed_steps = R"(
bool {0}may(int {0}c) {{ return {0}c == 0 || {0}fits({0}moves[{0}move({0}c)].from); }}

void {0}take(int {0}c) {{ {0}phase = {0}moves[{0}move({0}c)].to; }}
)";

constexpr std::string_view timed_steps = R"(
clock {0}clock;
{memory}
bool {0}timed(int {0}c) {{ return {0}moves[{0}move({0}c)].timed; }}

bool {0}may(int {0}c, int {0}s) {{
  int {0}m = {0}move({0}c);
  return ({0}c == 0 || {0}fits({0}moves[{0}m].from)) && {0}moves[{0}m].least <= {0}s && {0}s <= {0}moves[{0}m].most;
}}

void {0}take(int {0}c, int {0}s) {{
  int {0}m = {0}move({0}c);
  {0}phase = {0}moves[{0}m].to;
  if ({0}moves[{0}m].restarts) {0}clock = 0;
{remember}}}
)";

}  // namespace

std::string Observers::comparison(const Test& test) const {
  constexpr std::array signs{"<", "<=", ">=", ">"};
  return fmt::format("{}clock {} {}", prefix_, signs.at(static_cast<std::size_t>(test.sign)), test.bound);
}

std::vector<std::string> Observers::add(const patterns::Requirement& requirement,
                                        const std::vector<std::string>& slots) {
  const patterns::Observer observer = observer_of(requirement, true);
  const std::size_t base = phases_.size();
  std::vector<std::string> finals;
  std::vector<std::string> begins;
  std::vector<std::string> lasts;
  bool waits = false;
  fits_ += fmt::format("  // {}\n", on_one_line(requirement.sentence()));
  for (Phase phase : observer.phases) {
    fits_ += fmt::format("  if ({}p == {}) return {};\n", prefix_, phases_.size(), all_of(phase.holds, slots));
    const std::string is_here = fmt::format("{}in({})", prefix_, phases_.size());
    const std::string is_done = phase.exit ? fmt::format("({} && {})", is_here, comparison(*phase.exit)) : is_here;
    if (phase.is_final) finals.push_back(is_done);
    if (phase.is_lasting) {
      begins.push_back(is_done);
      lasts.push_back(is_here);
      waits |= phase.exit.has_value();
    }
    for (const std::optional<Test>& test : {phase.entry, phase.exit}) {
      if (test) cuts_.push_back(cut_of(*test));
    }
    for (std::size_t& next : phase.next) next += base;
    phases_.push_back(std::move(phase));
  }
  sort_unique(cuts_);
  for (const std::size_t each : observer.initial) initial_.push_back(base + each);

  std::vector<std::string> queries;
  if (!finals.empty()) queries.push_back("A[] !" + any_of(finals));
  if (lasts.empty()) return queries.empty() ? std::vector<std::string>{"A[] true"} : queries;
  // The start may be left as another phase than the one that has waited long enough, so it has a query of its own.
  if (waits) queries.push_back(fmt::format("{0}phase == 0 && {1} --> {0}phase != 0", prefix_, any_of(begins)));
  queries.push_back(
      fmt::format("{}{} --> !{}", waits ? prefix_ + "phase != 0 && " : "", any_of(begins), any_of(lasts)));
  return queries;
}

std::pair<std::size_t, std::size_t> Observers::stretches(const std::optional<Test>& a,
                                                         const std::optional<Test>& b) const {
  std::pair<std::size_t, std::size_t> range{0, cuts_.size()};
  for (const std::optional<Test>& test : {a, b}) {
    if (!test) continue;
    const auto cut = static_cast<std::size_t>(std::ranges::find(cuts_, cut_of(*test)) - cuts_.begin());
    if (test->sign >= Sign::AtLeast) {
      range.first = std::max(range.first, cut + 1);
    } else {
      range.second = std::min(range.second, cut);
    }
  }
  return range;
}

std::vector<bool> Observers::needs_of_clock() const {
  std::vector<bool> needs(phases_.size());
  const auto is_needed_by = [&](std::size_t next) {
    return phases_[next].entry || (needs[next] && !phases_[next].starts_clock);
  };
  for (bool grew = true; std::exchange(grew, false);) {
    for (std::size_t each = 0; each < phases_.size(); ++each) {
      if (!needs[each] && (phases_[each].exit || std::ranges::any_of(phases_[each].next, is_needed_by)))
        needs[each] = grew = true;
    }
  }
  return needs;
}

std::string Observers::declarations(bool has_urgent_edges) const {
  const std::vector<bool> needs = needs_of_clock();
  std::vector<std::string> moves;
  const auto add_move = [&](std::size_t from, std::size_t to) {
    const Phase& target = phases_[to];
    const bool restarts = target.starts_clock || !needs[to];
    const bool is_tested = phases_[from].exit || target.entry || (has_urgent_edges && !restarts);
    const auto [least, most] = stretches(phases_[from].exit, target.entry);
    moves.push_back(is_timed() ? fmt::format("  {{{}, {}, {}, {}, {}, {}}}", from, to, is_tested, least,
                                             is_tested ? most : 0, restarts)
                               : fmt::format("  {{{}, {}}}", from, to));
  };
  add_move(1, 1);
  std::vector<std::size_t> first;
  for (std::size_t phase = 0; phase < phases_.size(); ++phase) {
    first.push_back(moves.size());
    for (const std::size_t from : phase == 0 ? initial_ : std::vector{phase}) {
      for (const std::size_t to : phases_[from].next) add_move(from, to);
    }
  }
  first.push_back(moves.size());
  std::vector<std::string> is_initial;
  for (const std::size_t each : initial_) is_initial.push_back(fmt::format("{}p == {}", prefix_, each));
  const std::string text =
      fmt::format(data, prefix_, fmt::arg("last_phase", phases_.size() - 1), fmt::arg("fits", fits_),
                  fmt::arg("is_initial", any_of(is_initial)),
                  fmt::arg("legend", is_timed() ? "\n// The bounds cut the clock's values into stretches, and a timed "
                                                  "move needs one from `least` to `most`."
                                                : ""),
                  fmt::arg("phases", phases_.size()), fmt::arg("first", fmt::to_string(fmt::join(first, ", "))),
                  fmt::arg("fields", is_timed() ? " bool timed; int least; int most; bool restarts;" : ""),
                  fmt::arg("count", moves.size()), fmt::arg("moves", fmt::to_string(fmt::join(moves, ",\n"))));
  if (!is_timed()) return text + fmt::format(untimed_steps, prefix_);
  const auto at_zero = std::ranges::count(cuts_, Cut{0, false});
  const std::string memory = fmt::format(
      "// An urgent channel allows no guard on clocks, but no delay either: the clock is in the stretch of the step "
      "before.\n"
      "int[0,{1}] {0}last = {2};\n",
      prefix_, cuts_.size(), at_zero);
  const std::string remember = fmt::format("  {0}last = {0}moves[{0}m].restarts ? {1} : {0}s;\n", prefix_, at_zero);
  return text + fmt::format(timed_steps, prefix_, fmt::arg("memory", has_urgent_edges ? memory : ""),
                            fmt::arg("remember", has_urgent_edges ? remember : ""));
}

Labels Observers::labels(bool is_urgent) const {
  if (empty()) return {};
  std::size_t choices = 0;
  for (const std::size_t each : initial_) choices += phases_[each].next.size();
  for (const Phase& phase : phases_) choices = std::max(choices, phase.next.size());
  Labels made{fmt::format("{}go : int[0,{}]", prefix_, choices)};
  std::string arguments = prefix_ + "go";
  if (is_timed() && is_urgent) arguments += fmt::format(", {0}timed({0}go) ? {0}last : 0", prefix_);
  if (is_timed() && !is_urgent) {
    made.select += fmt::format(", {}now : int[0,{}]", prefix_, cuts_.size());
    arguments += fmt::format(", {}now", prefix_);
    for (std::size_t index = 0; const auto& [bound, is_strict] : cuts_) {
      made.guard += fmt::format(" &&\n({0}now != {1} || !{0}timed({0}go) || {2}) && ({0}now != {3} || {4})", prefix_,
                                index, comparison({is_strict ? Sign::AtMost : Sign::Less, bound}), index + 1,
                                comparison({is_strict ? Sign::Greater : Sign::AtLeast, bound}));
      ++index;
    }
  }
  made.guard = fmt::format("{}may({}){}", prefix_, arguments, made.guard);
  made.update = fmt::format("{}take({})", prefix_, arguments);
  return made;
}

}  // namespace quia::uppaal
