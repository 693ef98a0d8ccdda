#include "engine/timed/exploration.hpp"

#include <atomic>

#include "base/room.hpp"

namespace quia::timed {
namespace {

constexpr std::size_t share = 16;
constexpr std::size_t largest_batch = 2048;
/// A smaller batch does not pay for waking a thread.
constexpr std::size_t smallest_shared_batch = 96;
constexpr std::size_t zone_words_in_a_batch = 1 << 18;
constexpr std::uint32_t options_between_looks = 256;
constexpr std::size_t words_between_surveys = 1 << 14;

}  // namespace

Exploration::Exploration(const Machine& machine, zone::Width width, Budget& budget, unsigned threads)
    : machine_(machine), width_(width), budget_(budget), threads_(threads), starts_(starts_of(machine.network)) {
  workers_.push_back({std::make_unique<Stepper>(machine, width), zone::Workbench::make(width)});
  for (StateId start = 0; start < starts_.size(); ++start) {
    budget_.spend(share);
    stepper().load_start(starts_[start]);
    try {
      if (!stepper().stand({})) continue;
    } catch (const Stumble& stumble) {
      throw InputError(stumble.remark);
    }
    for (std::uint32_t turn = 0; const Symbolic& state : stepper().arrive())
      insert(state, Sequences::hash_of(state.key), {start, turn++, true}, 0);
  }
}

bool Exploration::has_approximated() const {
  return std::ranges::any_of(workers_, [](const Worker& each) { return each.stepper->has_approximated; });
}

bool Exploration::is_covered(std::uint32_t state, const Symbolic& found, StateId oldest, zone::Workbench& judge) const {
  judge.compare_under(found.limits);
  return store_.find_cover(state, found.zone.data(), oldest, judge, [](StateId) { return true; }) != no_state;
}

/// Nodes before `oldest` are known not to cover it.
void Exploration::insert(const Symbolic& found, std::uint32_t hash, Link link, StateId oldest) {
  ask_room_to_add(store_.states, found.key, budget_);
  const auto [state, is_new] = store_.add_state(found.key, hash);
  zone::Workbench& judge = *workers_.front().judge;
  if (!is_new && is_covered(state, found, oldest, judge)) return;
  ask_room_to_add(store_.zones, budget_);
  dropped_.clear();
  const StateId added = store_.add(state, found, judge, &dropped_);
  bool is_urgent = false;
  for (const StateId node : dropped_) {
    links_[node].covered = true;
    is_urgent |= links_[node].expanded;
  }
  (is_urgent ? urgent_ : waiting_).push_back(added);
  links_.push_back(link);
}

void Exploration::visit(StateId node, const Test& test, bool expands, Worker& worker, Harvest& harvest) const {
  Stepper& stepper = *worker.stepper;
  const Symbolic source = store_[node];
  stepper.load(source);
  try {
    if (test && test(stepper)) harvest.findings.push_back({node});
  } catch (const Stumble& stumble) {
    harvest.findings.push_back({node, stumble});
    stepper.load(source);
  }
  if (!expands || !stepper.is_possible(machine_.horizon)) return;
  const std::vector<Stepper::Option>& options = stepper.options();
  harvest.work += (options.size() + 1) * (8 + source.zone.size() / 8);
  std::size_t next_survey = (harvest.words.size() / words_between_surveys + 1) * words_between_surveys;
  for (std::uint32_t option = 0; option < options.size(); ++option) {
    if ((option + 1) % options_between_looks == 0) budget_.require_time();
    if (!stepper.fire(options[option])) continue;
    for (std::size_t turn = option; const Symbolic& found : stepper.arrive()) {
      const auto taken = static_cast<std::uint32_t>(std::exchange(turn, turn + options.size()));
      const std::uint32_t hash = Sequences::hash_of(found.key);
      if (const auto state = store_.states.find(found.key, hash); state && is_covered(*state, found, 0, *worker.judge))
        continue;

      harvest.candidates.push_back({node, taken, hash, static_cast<std::uint32_t>(found.key.size()),
                                    static_cast<std::uint32_t>(found.zone.size())});
      for (const Sequences::Words part : {found.key, found.meta, found.zone})
        harvest.words.insert(harvest.words.end(), part.begin(), part.end());
      harvest.limits.insert(harvest.limits.end(), found.limits.begin(), found.limits.end());
      if (harvest.words.size() < next_survey) continue;
      // Nothing else surveys the memory during a batch.
      next_survey = harvest.words.size() + words_between_surveys;
      budget_.require_room(harvest.words.size() * sizeof(std::uint32_t) +
                           harvest.candidates.size() * sizeof(Candidate));
    }
  }
}

void Exploration::gather(Harvest& harvest, StateId oldest) {
  harvest.words.resize(harvest.words.size() + zone::slack);
  const std::uint32_t* words = harvest.words.data();
  const zone::Limits* limits = harvest.limits.data();
  const auto take = [](auto*& next, std::size_t count) { return std::span(std::exchange(next, next + count), count); };
  for (const Candidate& each : harvest.candidates) store_.states.expect(each.hash);
  for (StateId parent = no_state; const Candidate& each : harvest.candidates) {
    Symbolic found{take(words, each.key_size), take(words, machine_.metas.size()), take(words, each.zone_size)};
    found.limits = take(limits, found.zone.front());
    // What covers a parent will find better successors.
    if (each.parent != parent && links_[each.parent].covered) continue;
    links_[parent = each.parent].expanded = true;
    budget_.spend(1);
    insert(found, each.hash, {each.parent, each.turn}, oldest);
  }
}

std::vector<Exploration::Finding> Exploration::process(const Test& test, bool expands) {
  const std::size_t parts = (batch_.size() + share - 1) / share;
  if (harvests_.size() < parts) harvests_.resize(parts);
  std::atomic<std::size_t> next = 0;
  const std::function<void(unsigned)> job = [&](unsigned member) {
    workers_[member].stepper->catch_up();
    for (std::size_t part = next++; part < parts; part = next++) {
      Harvest& harvest = harvests_[part];
      harvest.candidates.clear();
      harvest.words.clear();
      harvest.limits.clear();
      for (const StateId node :
           std::span(batch_).subspan(part * share, std::min(share, batch_.size() - part * share))) {
        try {
          visit(node, test, expands, workers_[member], harvest);
        } catch (const Stumble& stumble) {
          harvest.findings.push_back({node, stumble, true});
        } catch (...) {
          harvest.failure = std::current_exception();
          next = parts;
          return;
        }
      }
      if (budget_.expired()) next = parts;
    }
  };
  const bool shares = threads_ > 1 && batch_.size() >= smallest_shared_batch;
  while (shares && workers_.size() < threads_)
    workers_.push_back({std::make_unique<Stepper>(machine_, width_), zone::Workbench::make(width_)});
  if (shares && !crew_) crew_.emplace(threads_);
  shares ? crew_->run(job) : job(0);
  if (budget_.expired()) budget_.check();

  std::vector<Finding> findings;
  const auto oldest = static_cast<StateId>(store_.nodes.size());
  for (Harvest& harvest : std::span(harvests_).first(parts)) {
    if (harvest.failure) std::rethrow_exception(std::exchange(harvest.failure, nullptr));
    budget_.spend(std::exchange(harvest.work, 0) + share);
    for (Finding& finding : std::exchange(harvest.findings, {})) {
      if (finding.in_network && !fault_) fault_ = finding;
      findings.push_back(std::move(finding));
    }
    gather(harvest, oldest);
  }
  return findings;
}

std::vector<Exploration::Finding> Exploration::review(const Test& test) {
  std::vector<Finding> findings;
  for (StateId node = 0; test && node < links_.size() && findings.size() < share;) {
    for (batch_.clear(); node < links_.size() && batch_.size() < largest_batch; ++node) {
      if (links_[node].expanded && is_live(node)) batch_.push_back(node);
    }
    std::ranges::move(process(test, false), std::back_inserter(findings));
  }
  if (fault_) findings.push_back(*fault_);
  return findings;
}

std::vector<Exploration::Finding> Exploration::advance(const Test& test) {
  const std::size_t zone_words = store_.zones.word_count() / std::max<std::size_t>(store_.zones.size(), 1) + 1;
  const std::size_t wanted = std::min({largest_batch, expanded_ / 16 + 1, zone_words_in_a_batch / zone_words + 1});
  std::deque<StateId>& queue = urgent_.empty() ? waiting_ : urgent_;
  for (batch_.clear(); batch_.size() < wanted && !queue.empty(); queue.pop_front()) {
    if (is_live(queue.front())) batch_.push_back(queue.front());
  }
  expanded_ += batch_.size();
  std::vector<Finding> findings = process(test, true);
  for (const StateId node : batch_) links_[node].expanded = true;
  return findings;
}

Trail Exploration::trail_to(StateId node) const {
  Trail trail;
  for (; !links_[node].initial; node = links_[node].parent) trail.turns.push_back(links_[node].turn);
  trail.turns.push_back(links_[node].turn);
  std::ranges::reverse(trail.turns);
  trail.start = links_[node].parent;
  return trail;
}

Path Exploration::follow(const Trail& trail) {
  Path path{starts_[trail.start]};
  Stepper& walker = stepper();
  const auto land = [&](std::size_t arrival) {
    const Symbolic& state = walker.arrive()[arrival];
    path.legs.push_back(walker.leg(state));
    walker.load(followed_.hold(state));
  };
  walker.load_start(path.start);
  walker.stand({});
  land(trail.turns.front());
  for (const std::uint32_t turn : std::span(trail.turns).subspan(1)) {
    const std::vector<Stepper::Option>& options = walker.options();
    walker.fire(options[turn % options.size()]);
    land(turn / options.size());
  }
  return path;
}

}  // namespace quia::timed
