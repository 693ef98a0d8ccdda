/// Chooses the properties to suggest: greedily, the preferred forms first, and keeping them independent.

#include <algorithm>
#include <utility>

#include "api/suggest/examiner.hpp"
#include "api/suggest/implication.hpp"

namespace quia {
namespace suggesting {
namespace {

/// Small, so that the counterexamples of one batch can thin out the next.
constexpr std::size_t batch_size = 6;

/// The suggestions that hold in one model, and fail in its rival if it has one.
class Selection {
 public:
  Selection(Examiner& own, Examiner* rival, const Vocabulary& vocabulary, const SuggestOptions& options)
      : own_(own), rival_(rival), vocabulary_(vocabulary), options_(options), implication_(vocabulary, own.subject()) {
    for (std::size_t form = 0; form < suggested_forms; ++form)
      queues_.push_back({candidates_of(static_cast<Form>(form), vocabulary, own.samples())});
  }

  /// Goes on until the form has `quota` suggestions, its list is full, or its candidates or its effort are used up.
  void extend(Form form, std::size_t quota) {
    Queue& queue = queues_[static_cast<std::size_t>(form)];
    while (queue.next < queue.candidates.size() && queue.spent < options_.effort && !is_full(form) &&
           queue.kept < quota) {
      const std::size_t before = checks();
      const Candidate& candidate = queue.candidates[queue.next];
      if (is_promising(candidate) && !own_.found(candidate, Result::Holds)) check_batch(queue);
      if (is_promising(candidate) && is_proved(candidate) && is_independent(candidate)) {
        kept_.push_back(candidate);
        ++queue.kept;
      }
      ++queue.next;
      queue.spent += checks() - before;
    }
  }

  void tell(std::size_t side, SuggestReport& report) {
    std::ranges::stable_sort(kept_, {}, &Candidate::form);
    for (const Candidate& candidate : kept_) {
      const patterns::Requirement requirement = candidate.requirement(vocabulary_);
      report.suggestions.push_back({kind_of(candidate.form), std::string(requirement.pattern->name),
                                    requirement.sentence(), patterns::formula_of(requirement, vocabulary_.is_timed),
                                    side,
                                    rival_ != nullptr ? std::optional(rival_->verdict(candidate)) : std::nullopt});
    }
    for (const Queue& queue : queues_) {
      if (queue.spent >= options_.effort && queue.next < queue.candidates.size() &&
          !is_full(queue.candidates.front().form))
        note_incomplete(report, "some forms of sentence were given up, after many checks");
    }
  }

 private:
  struct Queue {
    std::vector<Candidate> candidates;
    std::size_t next = 0;
    std::size_t kept = 0;
    std::size_t spent = 0;
  };

  [[nodiscard]] std::size_t checks() const {
    return own_.checks() + (rival_ != nullptr ? rival_->checks() : 0) + implication_.checks();
  }

  [[nodiscard]] bool is_full(Form form) const {
    const auto is_alike = [&](const Candidate& each) { return kind_of(each.form) == kind_of(form); };
    return std::cmp_greater_equal(std::ranges::count_if(kept_, is_alike), options_.most);
  }

  /// As far as can be told with no further check.
  bool is_promising(const Candidate& candidate) {
    const auto holds = [&](const Candidate& each) { return own_.found(each, Result::Holds); };
    return std::ranges::none_of(candidate.stronger(), holds) &&
           (rival_ == nullptr || !rival_->found(candidate, Result::Holds)) && !own_.is_doubted(candidate);
  }

  /// Checks the next few that are promising. Their stronger forms go first, since each of those can settle many.
  void check_batch(const Queue& queue) {
    std::vector<Candidate> batch;
    std::vector<Candidate> stronger;
    for (const Candidate& candidate : std::span(queue.candidates).subspan(queue.next)) {
      if (batch.size() == batch_size) break;
      if (!is_promising(candidate)) continue;
      batch.push_back(candidate);
      for (const Candidate& each : candidate.stronger()) {
        if (!own_.is_doubted(each)) stronger.push_back(each);
      }
    }
    own_.check(stronger);
    std::erase_if(batch, [&](const Candidate& each) { return !is_promising(each); });
    own_.check(batch);
  }

  /// Rests on checks alone, and on no sample.
  bool is_proved(const Candidate& candidate) {
    if (!own_.found(candidate, Result::Holds) || !own_.verdict(candidate).story.empty()) return false;
    if (rival_ != nullptr) {
      rival_->check({candidate});
      if (!rival_->found(candidate, Result::Fails)) return false;
    }
    const std::vector<Candidate> stronger = candidate.stronger();
    own_.check(stronger);
    return std::ranges::all_of(stronger, [&](const Candidate& each) { return own_.found(each, Result::Fails); });
  }

  /// One that would make an earlier suggestion redundant is refused too. Otherwise a few facts about single steps,
  /// which imply everything else, would crowd out what a reader wants to know.
  bool is_independent(const Candidate& candidate) {
    if (implication_.follows(candidate, kept_)) return false;
    for (std::size_t index = 0; index < kept_.size(); ++index) {
      std::vector<Candidate> others = kept_;
      others[index] = candidate;
      if (implication_.follows(kept_[index], others)) return false;
    }
    return true;
  }

  Examiner& own_;
  Examiner* rival_;
  const Vocabulary& vocabulary_;
  const SuggestOptions& options_;
  Implication implication_;
  /// By Form.
  std::vector<Queue> queues_;
  std::vector<Candidate> kept_;
};

void until_stopped(SuggestReport& report, const std::function<void()>& job) {
  try {
    job();
  } catch (const Stopped& limit) {
    note_incomplete(report, limit.what());
    report.stopped = true;
  }
}

void select(std::span<Subject> subjects, const SuggestOptions& options, SuggestReport& report) {
  const Vocabulary vocabulary = vocabulary_of(subjects, report);
  std::vector<Examiner> examiners;
  for (Subject& subject : subjects) examiners.emplace_back(subject, vocabulary);
  std::vector<Selection> selections;
  for (std::size_t side = 0; side < examiners.size(); ++side)
    selections.emplace_back(examiners[side], examiners.size() > 1 ? &examiners[1 - side] : nullptr, vocabulary,
                            options);
  until_stopped(report, [&] {
    // For variety, no form takes more than its share of a list until the others have had their turn.
    for (const std::size_t quota : {options.most / 3 + 1, options.most}) {
      for (std::size_t form = 0; form < suggested_forms; ++form) {
        for (Selection& selection : selections) selection.extend(static_cast<Form>(form), quota);
      }
    }
  });
  for (std::size_t side = 0; side < selections.size(); ++side) selections[side].tell(side, report);
  std::ranges::stable_sort(report.suggestions, {}, &Suggestion::kind);
}

}  // namespace
}  // namespace suggesting

SuggestReport suggest(Model& model, Model* other, const SuggestOptions& options) {
  SuggestReport report;
  if (other != nullptr) report.names.assign(options.names.begin(), options.names.end());
  suggesting::until_stopped(report, [&] {
    std::vector<suggesting::Subject> subjects;
    subjects.emplace_back(model, report);
    if (other != nullptr) subjects.emplace_back(*other, report);
    suggesting::select(subjects, options, report);
  });
  return report;
}

}  // namespace quia
