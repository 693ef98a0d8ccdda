#pragma once

#include "read/timed/lowering.hpp"
#include "read/timed/timed.hpp"

namespace quia::timed {

/// What the timed languages share: a network that is built from declarations, and the language of queries.
class TimedReading : public Reading {
 public:
  TimedReading(Sources& sources, Budget& budget);

  // In queries.cpp.
  Property read_property(Span text) override;
  std::optional<std::vector<Property>> read_own_file(Span file) override;
  std::pair<std::int64_t, std::int64_t> range_named(Span name) override;
  /// Adds a query to those of the model, unless it is only a comment or a rule of dashes.
  void store(const Passage& passage) { add_query(passage, properties); }

  // In instances.cpp.
  /// Lowers the declarations. A missing system line is reported at `end`.
  void build(Span end, const Definitions& definitions);
  /// Gives the process its cell and its name in queries.
  void add_process(Process process, std::string_view family, std::vector<std::int32_t> arguments);
  /// Throws InputError unless the condition is convex.
  void add_invariant(const Syntax* syntax, Location& location);
  /// Throws InputError if no initial state keeps its invariants.
  void require_start(Budget& budget) const;

  // In blueprint.cpp.
  std::optional<std::string> strictly_spelt(std::string_view text, bool is_global) override;
  Blueprint blueprint(bool gets_monitors, const std::vector<std::uint32_t>& watched) override;

  SyntaxArena arena;
  Statements statements;
  std::vector<Declaration> declarations;
  Lowering lowering;
  bool names_have_dots = false;
  /// The file, if UPPAAL would read the same model in it.
  std::optional<Span> xml;
  std::optional<Span> xta;

 private:
  struct Argument {
    Meaning meaning;
    Span span;
  };

  void add_query(const Passage& passage, std::vector<Property>& into);
  Property read_query(const Passage& passage);
  void read_measure(TokenStream& tokens, class TermParser& parser, Property& property);
  const Formula* formula_of(const Syntax& syntax);

  void rank_channels(const Declaration& ranking);
  std::vector<std::vector<std::int32_t>> members_of(const Syntax& name);
  void start_family(const Syntax& name, int priority);
  void instantiate(const Declaration& declaration, const std::vector<Argument>& arguments, Process& process);

  // In edges.cpp.
  /// Refuses too many edges before any is made, as far as their number can be told.
  void foresee_edges(const Declaration& system_line);
  void add_edges(const Declaration& declaration, Process& process);
  void add_selected(const Template& automaton, std::uint32_t written, std::size_t chosen, Edge edge, Process& process);

  /// The instantiation that applies the process's template itself, if there is one.
  [[nodiscard]] const Declaration* instantiation_of(std::uint32_t process) const;
  /// The unchanging parameters that tell a process from the others of its template, or nothing if they do not.
  std::optional<std::string> identity_of(std::uint32_t process, bool within_instantiation);

  Sources& sources_;
  HashMap<const Template*, std::size_t> pictures_;
  /// Those of all the processes that are complete.
  std::size_t edges_ = 0;
};

}  // namespace quia::timed
