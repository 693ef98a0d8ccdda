/// The part of TimedReading that makes the edges of a process.

#include <fmt/core.h>

#include "read/nesting.hpp"
#include "read/timed/timed_reading.hpp"

namespace quia::timed {
namespace {

constexpr std::size_t most_selected = 1000;
constexpr std::size_t most_edges = 1'000'000;
constexpr std::size_t most_edges_in_all = 5'000'000;
constexpr std::size_t most_branches = 50'000'000;

void require_few_edges(std::size_t count, Span span) {
  if (count > most_edges) throw InputError(span, fmt::format("a process can have at most {} edges", most_edges));
}

void require_few_edges_in_all(std::size_t count, Span span) {
  if (count > most_edges_in_all)
    throw InputError(span, fmt::format("a model can have at most {} edges", most_edges_in_all));
}

/// A branch point is no state: an edge into it and any one out of it are a single step.
class Joining {
 public:
  Joining(const Template& automaton, Span span, std::vector<Edge>& edges)
      : automaton_(automaton), span_(span), edges_(edges), paths_(edges.size()) {
    for (std::size_t index = 0; index < edges.size(); ++index) {
      if (branches(edges[index].from)) ways_out_[edges[index].from].push_back(index);
    }
  }

  void run(Terms& terms, Budget& budget) {
    for (std::size_t index = 0; index < edges_.size(); ++index) {
      if (branches(edges_[index].from) || !branches(edges_[index].to)) continue;
      for (const std::size_t other : ways_out_[edges_[index].to]) {
        budget.spend(16);
        join(index, other, terms);
      }
    }
    const auto is_partial = [&](const Edge& edge) { return branches(edge.from) || branches(edge.to); };
    for (std::size_t index = 0; index < edges_.size(); ++index) {
      if (is_partial(edges_[index])) continue;
      budget.spend(paths_[index].length);
      edges_[index].branches.resize(paths_[index].length);
      for (Path path = paths_[index]; path.length > 0; path = paths_[path.before])
        edges_[index].branches[path.length - 1] = path.last;
    }
    std::erase_if(edges_, is_partial);
  }

 private:
  /// The branches that an edge has taken. It links to the edge that lacks the last, so that a chain is not copied.
  struct Path {
    std::size_t length = 0;
    std::size_t before = 0;
    std::uint32_t last = 0;
  };

  [[nodiscard]] bool branches(std::int32_t location) const {
    return automaton_.picture.locations[location].branch_point;
  }

  void join(std::size_t first, std::size_t second, Terms& terms) {
    Edge joined = edges_[first];
    const Edge& leaving = edges_[second];
    const auto refuse = [&](const char* why) {
      throw InputError(span_, fmt::format("{}: {}", automaton_.place_of_edge(leaving.written), why));
    };
    const bool syncs = leaving.role != Edge::Role::Internal;
    if ((syncs && joined.role != Edge::Role::Internal) || ((syncs || leaving.guard != one) && joined.update != zero))
      refuse("a branch can have a guard or a channel only if the edge before it has no channel and no update");
    const std::size_t length = paths_[first].length + 1;
    taken_ += branches(leaving.to) ? 0 : length;
    if (length > ways_out_.size() || edges_.size() > most_edges || taken_ > most_branches)
      refuse("branch points form a cycle, or too many paths");
    require_shallow(length, span_);
    if (syncs) std::tie(joined.role, joined.channel) = std::tie(leaving.role, leaving.channel);
    joined.guard = terms.make(Code::And, joined.guard, leaving.guard);
    joined.to = leaving.to;
    joined.update = terms.make(Code::Sequence, joined.update, leaving.update);
    paths_.push_back({length, first, leaving.written});
    edges_.push_back(std::move(joined));
  }

  const Template& automaton_;
  Span span_;
  std::vector<Edge>& edges_;
  std::vector<Path> paths_;  // by edge
  HashMap<std::int32_t, std::vector<std::size_t>> ways_out_;
  /// The length of all complete paths.
  std::size_t taken_ = 0;
};

/// Counts the edges that every process of a template is sure to have, whatever its arguments.
class SureEdges {
 public:
  SureEdges(const Declaration& declaration, Lowering& lowering)
      : automaton_(*declaration.automaton), lowering_(lowering) {
    for (const Declaration& each : declaration.parameters) note(each);
    for (const Declaration& each : automaton_.declarations) note(each);
  }

  std::size_t count() {
    std::size_t total = 0;
    for (std::size_t written = 0; written < automaton_.edges.size(); ++written) {
      const TimedAutomaton& picture = automaton_.picture;
      if (picture.locations[picture.edges[written].from].branch_point ||
          picture.locations[picture.edges[written].to].branch_point)
        continue;
      within([&] { return automaton_.place_of_edge(written); }, [&] { total += copies_of(automaton_.edges[written]); });
    }
    return total;
  }

 private:
  void note(const Declaration& own) {
    const Meaning* type = lowering_.globals.find(own.type.name.text);
    const bool may_be_constant = own.type.constant || is_variable_.contains(own.type.name.text) ||
                                 (type != nullptr && type->shape != nullptr && type->shape->constant);
    is_variable_[own.name.text] = own.kind == Declaration::Kind::Variable && !may_be_constant;
  }

  std::size_t copies_of(const Template::Edge& edge) {
    selected_.clear();
    for (const auto& [name, range] : edge.selects) selected_.insert(name.text);
    if (edge.guard != nullptr && !varies(*edge.guard)) return 0;
    std::size_t copies = 1;
    for (const auto& [name, range] : edge.selects) {
      if (!is_global(*range)) return 0;
      const Shape& values = *lowering_.range_of(*range);
      copies *= std::int64_t{values.high} - values.low + 1;
      require_few_edges(copies, range->span);
    }
    return copies;
  }

  [[nodiscard]] bool is_global(const Syntax& syntax) const {
    if (syntax.form == Form::Name)
      return !selected_.contains(syntax.text) && !is_variable_.contains(syntax.text) && !syntax.text.starts_with('"');
    return std::ranges::all_of(syntax.operands, [&](const Syntax* each) { return is_global(*each); });
  }

  /// An edge is dropped if its guard folds to false, which one that starts by reading a variable never does.
  [[nodiscard]] bool varies(const Syntax& syntax) const {
    if (syntax.form == Form::Name) {
      if (selected_.contains(syntax.text)) return false;
      if (const auto own = is_variable_.find(syntax.text); own != is_variable_.end()) return own->second;
      const Meaning* global = lowering_.globals.find(syntax.text);
      return global != nullptr && global->kind == Meaning::Kind::Place && !global->read_only;
    }
    if (syntax.form == Form::Operation || (syntax.form >= Form::Equal && syntax.form <= Form::AtLeast))
      return varies(syntax[0]) || varies(syntax[1]);
    return (syntax.form == Form::Index || syntax.form == Form::Field ||
            (syntax.form >= Form::Not && syntax.form <= Form::Implies)) &&
           varies(syntax[0]);
  }

  const Template& automaton_;
  Lowering& lowering_;
  /// Of each name that the template declares.
  HashMap<std::string_view, bool> is_variable_;
  HashSet<std::string_view> selected_;
};

}  // namespace

void TimedReading::foresee_edges(const Declaration& system_line) {
  HashMap<const Declaration*, std::size_t> counted;
  std::size_t total = 0;
  for (const std::vector<const Syntax*>& level : system_line.levels) {
    for (const Syntax* name : level) {
      const std::size_t processes = members_of(*name).size();
      const Declaration* origin = lowering.globals.at(name->text, name->span).declaration;
      while (origin->value != nullptr) origin = lowering.globals.at(origin->value->text, name->span).declaration;
      total += processes * memoized(counted, origin, [&] { return SureEdges(*origin, lowering).count(); });
      require_few_edges_in_all(total, name->span);
    }
  }
}

void TimedReading::add_edges(const Declaration& declaration, Process& process) {
  const Template& automaton = *declaration.automaton;
  for (std::uint32_t written = 0; written < automaton.edges.size(); ++written) {
    const Edge edge{.from = static_cast<std::int32_t>(automaton.picture.edges[written].from),
                    .to = static_cast<std::int32_t>(automaton.picture.edges[written].to),
                    .written = written};
    within([&] { return automaton.place_of_edge(written); },
           [&] { add_selected(automaton, written, 0, edge, process); });
  }
  Joining(automaton, declaration.name.span, process.edges).run(network->terms, lowering.budget());
  edges_ += process.edges.size();
  require_few_edges_in_all(edges_, declaration.name.span);
}

void TimedReading::add_selected(const Template& automaton, std::uint32_t written, std::size_t chosen, Edge edge,
                                Process& process) {
  lowering.budget().spend(16);
  const Template::Edge& labels = automaton.edges[written];
  if (chosen < labels.selects.size()) {
    const auto& [name, range] = labels.selects[chosen];
    if (chosen == most_selected)
      throw InputError(name.span, fmt::format("an edge can select at most {} names", most_selected));
    const Shape& values = *lowering.range_of(*range);
    Scope scope{&lowering.scope()};
    const Lowering::Inside inside(lowering, scope);
    const std::string earlier = edge.selected + (chosen > 0 ? ", " : "");
    const auto copies = lowering.copied_for(values, range->span);
    for (std::int64_t value = values.low; value <= values.high; ++value) {
      scope.names[name.text] = lowering.known(static_cast<std::int32_t>(value));
      edge.selected = fmt::format("{}{} = {}", earlier, name.text, value);
      add_selected(automaton, written, chosen + 1, edge, process);
      require_few_edges(process.edges.size(), range->span);
    }
    return;
  }
  edge.guard = lowering.condition(labels.guard, Lowering::Use::Guard);
  if (labels.channel != nullptr) {
    const Meaning channel = lowering.meaning(*labels.channel, Lowering::Use::Guard);
    if (channel.kind != Meaning::Kind::Place || channel.shape->kind != Shape::Kind::Channel)
      throw InputError(labels.channel->span, "expected a channel");
    edge.role = labels.sends ? Edge::Role::Sends : Edge::Role::Receives;
    edge.channel = channel.term;
    const std::optional<Address> address = network->terms.known(edge.channel);
    if ((address ? network->channel_at(*address) : channel.shape->channel).urgent &&
        network->terms[edge.guard].is_timed)
      throw InputError(labels.guard->span, "an edge on an urgent channel cannot have a guard on clocks");
  }
  edge.update = lowering.update(labels.update);
  if (edge.guard != zero) process.edges.push_back(std::move(edge));
}

}  // namespace quia::timed
