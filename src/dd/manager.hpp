#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <utility>
#include <vector>

#include "base/budget.hpp"
#include "base/integer.hpp"
#include "dd/saturation.hpp"

namespace quia::dd {

class Manager;

/// A variable's two copies, for the state before and after a step, lie side by side in the order.
using Variable = std::uint32_t;
struct Copy {
  Variable variable;
  bool next = false;
};
struct Literal {
  Copy copy;
  bool value;
};

/// A Boolean function, kept alive while a handle to it exists. Handles must not outlive their manager.
/// `&`, `|`, `-` and `~` read as well for functions as for the sets they describe.
class Bdd {
 public:
  Bdd() = default;
  Bdd(const Bdd& other) : Bdd(other.manager_, other.edge_) {}
  Bdd(Bdd&& other) noexcept : manager_(std::exchange(other.manager_, nullptr)), edge_(other.edge_) {}
  Bdd& operator=(Bdd other) noexcept {
    std::swap(manager_, other.manager_);
    std::swap(edge_, other.edge_);
    return *this;
  }
  inline ~Bdd();

  /// False for a default-constructed handle.
  [[nodiscard]] bool valid() const { return manager_ != nullptr; }
  [[nodiscard]] bool empty() const { return edge_ == false_edge; }
  [[nodiscard]] bool full() const { return edge_ == true_edge; }
  [[nodiscard]] bool intersects(const Bdd& other) const;
  bool operator==(const Bdd& other) const { return edge_ == other.edge_; }
  friend std::size_t hash_value(const Bdd& f) { return f.edge_; }

  Bdd operator~() const { return {manager_, edge_ ^ 1}; }
  Bdd operator&(const Bdd& other) const;
  Bdd operator^(const Bdd& other) const;
  Bdd operator|(const Bdd& other) const { return ~(~*this & ~other); }
  Bdd operator-(const Bdd& other) const { return *this & ~other; }
  Bdd& operator&=(const Bdd& other) { return *this = *this & other; }
  Bdd& operator|=(const Bdd& other) { return *this = *this | other; }
  Bdd& operator-=(const Bdd& other) { return *this = *this - other; }

 private:
  friend class Manager;
  inline Bdd(Manager* manager, Edge edge);

  Manager* manager_ = nullptr;
  Edge edge_ = false_edge;
};

/// Relations to be applied together in one direction, each on a few variables.
struct EventGroup {
  struct Event {
    Bdd relation;
    /// As for image(), or for preimage().
    Bdd cube;
    /// Whether its steps must start inside the gate.
    bool gated = false;
  };

  std::vector<Event> events;
  bool forward = true;
  /// A set of states. It is kept out of the relations, since one that reads much would leave none of them local.
  Bdd gate;
  /// The first of its numbers in the cache, once it has been used.
  std::uint32_t key = 0;
};

/// Reduced ordered binary decision diagrams with complement edges (Brace, Rudell and Bryant, DAC 1990).
/// Any operation may throw what the budget throws, and leaves the manager usable.
/// A "cube" argument is a conjunction of positive literals that names a set of copies.
class Manager {
 public:
  explicit Manager(Budget& budget) : store_(budget) {}

  /// Adds variables at the bottom of the order and returns the first. Reordering keeps them together.
  Variable add_block(std::uint32_t count);
  /// Adds variables at the top of the order, each a block of its own, and returns the first.
  Variable add_on_top(std::uint32_t count);
  [[nodiscard]] std::uint32_t variable_count() const { return static_cast<std::uint32_t>(position_.size()); }
  [[nodiscard]] std::uint32_t position(Variable variable) const { return position_[variable]; }

  Bdd constant(bool value) { return {this, value ? true_edge : false_edge}; }
  Bdd literal(Copy copy);
  /// A literal may be repeated, but not contradicted.
  Bdd conjunction(std::vector<Literal> literals);
  Bdd cube(std::span<const Copy> copies);

  Bdd ite(const Bdd& condition, const Bdd& then, const Bdd& otherwise);
  Bdd exists(const Bdd& f, const Bdd& cube) { return and_exists(f, constant(true), cube); }
  Bdd and_exists(const Bdd& f, const Bdd& g, const Bdd& cube);
  /// and_exists, with the next copies that remain renamed to current ones. The current copy of each must be in the
  /// cube.
  Bdd image(const Bdd& states, const Bdd& relation, const Bdd& cube);
  /// and_exists(prime(states, cube), relation, cube), without building the renamed set.
  Bdd preimage(const Bdd& states, const Bdd& relation, const Bdd& cube);
  /// Renames to its next copy each variable whose next copy is in the cube. `states` has no next copy.
  Bdd prime(const Bdd& states, const Bdd& cube);
  /// A function that equals f wherever `care` holds, and is usually smaller (Coudert and Madre, ICCAD 1990).
  Bdd restrict(const Bdd& f, const Bdd& care);

  /// The union of the images, or of the preimages, by each event.
  Bdd step(const Bdd& states, EventGroup& group);
  /// Adds to `states` all that the events join to it inside `within`. If that is abandoned, much of it has been added.
  void saturate(Bdd& states, const Bdd& within, EventGroup& group);

  /// The conjunction, or an invalid handle if it would take more than `nodes` new nodes.
  Bdd and_exists_within(const Bdd& f, const Bdd& g, const Bdd& cube, std::size_t nodes);

  [[nodiscard]] std::size_t size(const Bdd& f);
  [[nodiscard]] std::vector<Copy> support(const Bdd& f);
  /// The valuations of the current copies of `variables` that satisfy f, which depends on nothing else.
  [[nodiscard]] Integer count(const Bdd& f, std::span<const Variable> variables) const;
  /// Changes as few of `values`, indexed by variable, as a greedy descent can, so that they satisfy f.
  /// f is not empty and has no next copy.
  void satisfy(const Bdd& f, std::vector<bool>& values) const;

  [[nodiscard]] bool holds(const Bdd& f, const std::function<bool(Variable)>& value_of) const;

  /// For f that is not constant: its top variable, and its cofactors.
  struct Split;
  Split split(const Bdd& f);

  /// Sifts now. Operations do so by themselves when diagrams grow. The order stays as it is unless this share of the
  /// nodes is saved.
  void reorder(double least_gain = 0);
  [[nodiscard]] Budget& budget() const { return store_.budget(); }

 private:
  friend class Bdd;

  template <class Operation>
  Bdd run(const Operation& operation, double least_gain = 0);
  template <class Operation>
  Edge within(std::size_t nodes, const Operation& operation);
  void maintain(double least_gain = 0);
  Sweep sweep_of(EventGroup& group);
  [[nodiscard]] Level level_of(Copy copy) const { return 2 * position_[copy.variable] + (copy.next ? 1 : 0); }
  [[nodiscard]] Copy copy_at(Level level) const { return {order_[level / 2], level % 2 == 1}; }

  Store store_;
  std::uint32_t next_key_ = 1;
  std::vector<Variable> order_;
  std::vector<std::uint32_t> position_;
  std::vector<std::uint32_t> block_length_;  // by variable; zero unless it is the first of its block

  static constexpr std::size_t least_worth_sifting = 1 << 13;
  std::size_t reorder_at_ = least_worth_sifting;  // live nodes
  Budget::Work sifting_work_ = 0;                 // spent so far
  Budget::Work work_at_reorder_ = 0;              // the store's work when it was last sifted
  Budget::Work last_sifting_work_ = 0;
};

struct Manager::Split {
  Copy copy;
  Bdd low;
  Bdd high;
};

Bdd::Bdd(Manager* manager, Edge edge) : manager_(manager), edge_(edge) {
  if (manager_ != nullptr) ++manager_->store_.node(edge_).handles;
}

Bdd::~Bdd() {
  if (manager_ != nullptr) --manager_->store_.node(edge_).handles;
}

}  // namespace quia::dd
