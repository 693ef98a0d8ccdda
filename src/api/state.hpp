#pragma once

#include "base/deep_stack.hpp"
#include "engine/engine.hpp"
#include "explain/compare/lts.hpp"
#include "explain/timed/verdicts.hpp"
#include "quia/model.hpp"
#include "read/reader.hpp"

namespace quia {

struct Model::State {
  Sources sources;
  Budget budget;
  std::unique_ptr<Reading> reading;
  std::vector<Diagnostic> warnings;

  /// Made when first needed, so that a limit that strikes meanwhile still leaves the properties to list.
  /// Throws InputError for a timed model, which has a judge instead.
  Engine& engine();
  timed::Judge& judge();
  [[nodiscard]] bool is_timed() const { return reading->network != nullptr; }
  void set_limits(const Limits& limits);
  [[nodiscard]] System& system() const { return reading->system; }
  [[nodiscard]] Diagnostic located(const Remark& remark) const;

  /// The properties that are asked about. Those that cannot be read hold their errors.
  std::vector<Property> properties(const Questions& questions, bool stored_by_default);
  /// Adds its verdict to the report: an error, or else unknown so far.
  Verdict& list(const Property& property, CheckReport& report) const;
  using Keep = std::function<void(std::size_t place, Answer)>;
  /// Leaves the property of each verdict in `asked`, and the answer of an untimed engine in `answers`.
  CheckReport check(const Questions& questions, std::vector<Property>& asked,
                    std::vector<std::optional<Answer>>* answers = nullptr);
  /// Of an untimed model, and with no look at the model as a whole.
  void decide(std::vector<Property>& asked, CheckReport& report);
  void note_vacuity(const std::vector<Property>& asked, CheckReport& report);
  /// Until the result is dropped, the model starts from this process, if one is named.
  [[nodiscard]] std::shared_ptr<void> starting_from(const std::string& process) const;
  /// Throws LimitReached if the states are too many to list.
  Lts behaviour();
  /// Adds the warnings that reading properties has given since the last call.
  void add_new_warnings(Messages& messages) const;
  /// Leaves the error in the property, if one of its atoms can be undefined.
  void require_defined(Property& property);
  /// Throws InputError if it cannot be read, or can be undefined.
  Property sound_property(const std::string& text, const std::string& origin);
  /// A formula with no temporal operator. Throws InputError.
  const Formula& condition(const std::string& text, const std::string& origin);

  /// Runs the body of a public call: on the deep stack, and with internal exceptions made public.
  void guarded(const std::function<void()>& job) const;
  /// Runs a part of a call, and returns the reason if a limit or a fault in quia ended it.
  std::optional<std::string> stopped_by(const std::function<void()>& job);

 private:
  std::unique_ptr<Engine> engine_;
  std::unique_ptr<timed::Judge> judge_;
};

/// Keeps one verdict for all the instances of a sentence: the worst. Returns the places of those that it keeps.
std::vector<std::size_t> telling_instances(const std::vector<Property>& asked, std::vector<Verdict>& verdicts);

}  // namespace quia
