#pragma once

#include <deque>
#include <map>

#include "base/sequences.hpp"
#include "model/transitions.hpp"

namespace quia {

/// CCS (Milner, 1989). A state is a term, and equal terms have equal numbers. Operands are sorted and `0` is dropped,
/// so that equal components count up to symmetry. Steps are worked out only when they are asked for.
class Processes : public Transitions {
 public:
  using Term = StateId;
  using Channel = std::uint32_t;
  /// What becomes of a channel that is restricted, or renamed to tau.
  static constexpr Channel blocked = UINT32_MAX;
  static constexpr Channel hidden = UINT32_MAX - 1;
  using Changes = std::map<Channel, Channel>;
  /// The number of a restriction or a relabelling. Zero changes nothing.
  using Mapping = std::uint32_t;

  /// After tau, each channel has three events.
  enum class Use : std::uint8_t { Input, Output, Handshake };
  static constexpr LabelId tau = 0;
  static constexpr LabelId event(Channel channel, Use use) { return 1 + 3 * channel + static_cast<LabelId>(use); }

  explicit Processes(Budget& budget);

  Channel channel(const std::string& name);
  [[nodiscard]] const std::vector<std::string>& channels() const { return channels_; }

  static constexpr Term nil = 0;
  Term named(const std::string& name, Span use);
  Term prefix(LabelId action, Term rest);
  Term choice(std::vector<Term> options);
  Term parallel(std::vector<Term> parts) { return composed(0, parts); }
  /// `written` is how it is shown.
  Mapping mapping(const Changes& changes, const std::string& written);
  Term mapped(Term term, Mapping mapping);
  /// The graph's labels are events.
  Term imported(StoredGraph graph, const std::string& name);
  /// Throws InputError if the name is defined already.
  void define(const std::string& name, Span at, Term body);
  /// Throws InputError for a name that is undefined, or can become itself without a step.
  void check_definitions();

  StateId start(const std::string& process) override;
  std::span<const Arc> moves(StateId state) override;
  [[nodiscard]] std::string name(StateId state) const override { return text(state, Kind::Choice); }
  std::vector<std::uint32_t> independent_parts(StateId state) override;

 private:
  /// A term is its kind, one word of its own, and its operands. They are listed from the loosest to the tightest.
  /// A composition is a parallel composition with a mapping of channels around it.
  enum class Kind : std::uint8_t { Choice, Composition, Prefix, Name, Imported };

  struct Definition {
    std::string name;
    Span span;
    std::optional<Term> body;
  };

  Term make(Kind kind, std::uint32_t own, std::span<const Term> operands = {});
  [[nodiscard]] Kind kind(Term term) const { return static_cast<Kind>(terms_[term][0]); }
  [[nodiscard]] std::uint32_t own(Term term) const { return terms_[term][1]; }
  /// Those of a name are its body.
  [[nodiscard]] std::vector<Term> operands(Term term) const;
  Term composed(Mapping outer, std::vector<Term>& parts);
  Mapping merged(Mapping inner, Mapping outer);
  /// The channels that a mapping changes, and what becomes of each.
  [[nodiscard]] Sequences::Words changed(Mapping mapping) const;
  [[nodiscard]] Sequences::Words images(Mapping mapping) const;
  [[nodiscard]] Channel image(Mapping mapping, Channel channel) const;
  const std::vector<Arc>& remembered_moves(Term term);
  void add_moves(Term term, std::vector<Arc>& arcs);
  void add_joint_moves(Term composition, std::vector<Arc>& arcs);
  /// In the order of the file.
  [[nodiscard]] std::vector<std::string_view> defined_names() const;
  [[nodiscard]] Graph uses(bool guarded_too) const;
  [[nodiscard]] std::vector<LabelId> events_in(const BitSet& terms) const;
  [[nodiscard]] std::string text(Term term, Kind context) const;

  Budget& budget_;
  Sequences terms_;
  /// Each is the channels that it changes, sorted, and then their images.
  Sequences mappings_;
  std::vector<std::string> mapping_texts_;
  HashMap<std::pair<Mapping, Mapping>, Mapping> merged_;
  std::vector<std::string> channels_;
  HashMap<std::string, Channel> channel_numbers_;
  std::vector<Definition> definitions_;
  HashMap<std::string, std::uint32_t> definition_numbers_;
  std::vector<std::pair<std::string, StoredGraph>> imports_;
  HashMap<Term, const std::vector<Arc>*> known_moves_;
  std::deque<std::vector<Arc>> kept_moves_;
  std::vector<Arc> latest_moves_;
  std::vector<std::uint32_t> draft_;
};

}  // namespace quia
