#include "quia/sets.hpp"

#include <mutex>

#include "api/states.hpp"
#include "engine/explicit/checker.hpp"
#include "engine/fixpoint/components.hpp"
#include "engine/symbolic/checker.hpp"
#include "explain/packed_sets.hpp"
#include "explain/sets.hpp"
#include "explain/state_table.hpp"

namespace quia {

using dd::Bdd;

struct States::Held {
  Held(std::shared_ptr<Sets> space, std::variant<Bdd, BitSet> states)
      : owner(std::move(space)), set(std::move(states)) {}
  Held(const Held&) = delete;
  Held& operator=(const Held&) = delete;
  ~Held();

  std::shared_ptr<Sets> owner;
  std::variant<Bdd, BitSet> set;
};

/// The space in which a model's sets live. It is not the engine's, which drops its diagrams whenever that suits it.
struct Model::Sets : std::enable_shared_from_this<Sets> {
  explicit Sets(std::shared_ptr<State> model) : state(std::move(model)) {
    Engine& engine = state->engine();
    state->budget.announce("finding the reachable states");
    if (engine.system().transitions) {
      listed = std::make_unique<enumerated::Checker>(enumerated::list_graph(engine.system(), {}, state->budget));
      return;
    }
    const Machine& machine = engine.encoding().machine();
    diagrams = symbolic::Checker::make(engine.encoding(), engine.stepper(), machine, machine.justice);
    diagrams->explored();
  }

  /// Runs a public call.
  template <class Job>
  auto call(const Job& job) {
    {
      const std::scoped_lock lock(dropping);
      dropped.clear();
    }
    std::optional<decltype(job())> result;
    state->guarded([&] { result = job(); });
    return std::move(*result);
  }

  /// Runs a job on the space and on the operands' sets, whichever their kind.
  template <class Job, class... Operands>
  auto with(const Job& job, const Operands&... operands) {
    return call([&] {
      return diagrams ? job(diagrams->ctl(), own<Bdd>(operands)...) : job(listed->ctl(), own<BitSet>(operands)...);
    });
  }

  /// Likewise, for a job that gives a set.
  template <class Job, class... Operands>
  States derive(const Job& job, const Operands&... operands) {
    return with([&](auto& ctl, const auto&... sets) { return hold(job(ctl.space(), sets...)); }, operands...);
  }

  template <class Set>
  const Set& own(const States& states) const {
    if (states.held_->owner.get() != this) throw InputError({}, "these are sets of different models");
    return std::get<Set>(states.held_->set);
  }

  States hold(std::variant<Bdd, BitSet> set) {
    return States(std::make_shared<States::Held>(shared_from_this(), std::move(set)));
  }

  /// Throws InputError for a graph.
  [[nodiscard]] fixpoint::Ctl<symbolic::Space>& symbolic_ctl() const {
    state->engine().encoding();
    return diagrams->ctl();
  }

  [[nodiscard]] std::vector<VariableId> variables(const std::vector<std::string>& names) const {
    return names.empty() ? std::vector<VariableId>() : variables_named(names, state->engine().encoding());
  }

  [[nodiscard]] Partition partition_of(const Components& components) const {
    static_cast<void>(symbolic_ctl());
    Partition partition;
    for (const auto& [number, states] : components.parts) partition.parts[number] = own<Bdd>(states);
    for (const auto& [name, states] : components.formulas) partition.formulas.emplace_back(name, own<Bdd>(states));
    partition.next_number = components.next_number;
    return partition;
  }

  Components components_of(const Partition& partition) {
    Components components{hold(symbolic_ctl().space().universe()), {}, {}, partition.next_number};
    for (const auto& [number, states] : partition.parts) components.parts.emplace(number, hold(states));
    for (const auto& [name, states] : partition.formulas) components.formulas.emplace_back(name, hold(states));
    return components;
  }

  std::shared_ptr<State> state;
  /// One of the two.
  std::unique_ptr<symbolic::Checker> diagrams;
  std::unique_ptr<enumerated::Checker> listed;
  /// To drop a diagram writes to its manager, which another thread may be using. So it waits here for the next call.
  std::mutex dropping;
  std::vector<Bdd> dropped;
};

States::Held::~Held() {  // NOLINT(bugprone-exception-escape): only if no memory is left for a handle
  if (Bdd* diagram = std::get_if<Bdd>(&set)) {
    const std::scoped_lock lock(owner->dropping);
    owner->dropped.push_back(std::move(*diagram));
  }
}

Model::Sets& States::sets_of(Model& model) {
  if (!model.sets_) model.state_->guarded([&] { model.sets_ = std::make_shared<Sets>(model.state_); });
  return *model.sets_;
}

Model::Sets& States::sets() const { return *held_->owner; }

States States::reachable(Model& model) {
  return sets_of(model).derive([](auto& space) { return space.universe(); });
}

States States::initial(Model& model) {
  return sets_of(model).derive([](auto& space) { return space.initial(); });
}

States States::dead_ends(Model& model) {
  return sets_of(model).derive([](auto& space) { return space.dead_ends(); });
}

States States::attractors(Model& model) {
  return sets_of(model).derive([](auto& space) {
    space.budget().announce("finding attractors");
    return space.descendants(fixpoint::attractor_representatives(space, space.universe(), space.bit_sets()),
                             space.universe());
  });
}

States States::where(Model& model, const std::string& formula) {
  // A slip of the pen is reported before the states are explored.
  const Formula* read = nullptr;
  model.state_->guarded([&] {
    model.state_->engine();
    read = set_reader(*model.state_, "<formula>")(formula);
  });
  Sets& sets = sets_of(model);
  return sets.with([&](auto& ctl) {
    ctl.space().budget().announce("finding the states that satisfy the formula");
    ctl.forget_heavy_sets();
    return sets.hold(ctl.where(*read));
  });
}

States States::operator&(const States& other) const {
  return sets().derive([](auto&, const auto& a, const auto& b) { return a & b; }, *this, other);
}

States States::operator|(const States& other) const {
  return sets().derive([](auto&, const auto& a, const auto& b) { return a | b; }, *this, other);
}

States States::operator-(const States& other) const {
  return sets().derive([](auto&, const auto& a, const auto& b) { return a - b; }, *this, other);
}

States States::operator~() const {
  return sets().derive([](auto& space, const auto& set) { return space.universe() - set; }, *this);
}

bool States::operator==(const States& other) const {
  return sets().with([](auto&, const auto& a, const auto& b) { return a == b; }, *this, other);
}

// To the engines a dead end may be its own successor.
States States::successors() const {
  return sets().derive([](auto& space, const auto& set) { return space.successors(set - space.dead_ends()); }, *this);
}

States States::predecessors() const {
  return sets().derive([](auto& space, const auto& set) { return space.predecessors(set) - space.dead_ends(); }, *this);
}

States States::future() const {
  return sets().derive([](auto& space, const auto& set) { return space.descendants(set, space.universe()); }, *this);
}

States States::past() const {
  return sets().derive([](auto& space, const auto& set) { return space.ancestors(set, space.universe()); }, *this);
}

States States::hull() const {
  return sets().derive([](auto& space, const auto& set) { return fixpoint::hull(space, set, space.dead_ends()); },
                       *this);
}

bool States::empty() const {
  return std::visit([](const auto& set) { return set.empty(); }, held_->set);
}

std::string States::count() const {
  return sets().with([](auto& ctl, const auto& set) { return ctl.space().count(set).to_string(); }, *this);
}

StateSet States::describe(const std::vector<std::string>& over) const {
  Sets& all = sets();
  if (all.listed && over.empty()) return {count(), empty() ? "FALSE" : "TRUE", empty()};
  return all.call([&] {
    const symbolic::Space& space = all.symbolic_ctl().space();
    return described_briefly(space, all.own<Bdd>(*this), all.variables(over));
  });
}

StateTable States::table(std::size_t most, const std::vector<std::string>& over, Bookmark* bookmark) const {
  Sets& all = sets();
  Bookmark start;
  Bookmark& place = bookmark != nullptr ? *bookmark : start;
  return all.call([&] {
    const std::vector<VariableId> columns = all.variables(over);
    if (all.listed) return table_of(all.listed->listing(), all.own<BitSet>(*this), most, place);
    return table_of(all.state->engine(), all.symbolic_ctl().space(), all.own<Bdd>(*this), columns, most, place);
  });
}

std::vector<std::uint32_t> States::pack() const {
  return sets().with([](auto& ctl, const auto& set) { return packed(ctl.space(), set); }, *this);
}

States States::unpack(Model& model, const std::vector<std::uint32_t>& packed) {
  return sets_of(model).derive([&](auto& space) { return unpacked(space, packed); });
}

Components Components::whole(Model& model) {
  States::Sets& sets = States::sets_of(model);
  return sets.call([&] { return sets.components_of(Partition(sets.symbolic_ctl().space())); });
}

Components Components::after(const Cut& cut) const {
  States::Sets& sets = reachable.sets();
  return sets.call([&] {
    sets.state->budget.announce("splitting components");
    Partition partition = sets.partition_of(*this);
    partition.apply(cut, sets.symbolic_ctl(), set_reader(*sets.state, "<split>"));
    return sets.components_of(partition);
  });
}

Components Components::split(const std::string& name, const States& by, const std::vector<std::size_t>& chosen) const {
  States::Sets& sets = reachable.sets();
  return sets.call([&] {
    Partition partition = sets.partition_of(*this);
    partition.split(name, sets.own<Bdd>(by), chosen, sets.symbolic_ctl());
    return sets.components_of(partition);
  });
}

ComponentGraph Components::graph(const std::vector<std::string>& over) const {
  States::Sets& sets = reachable.sets();
  return sets.call([&] {
    const Partition partition = sets.partition_of(*this);
    return component_graph(partition, sets.symbolic_ctl().space(), sets.variables(over));
  });
}

}  // namespace quia
