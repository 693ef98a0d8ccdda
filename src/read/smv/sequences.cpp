#include "read/smv/sequences.hpp"

#include "read/nesting.hpp"

namespace quia::smv {
namespace {

constexpr std::size_t longest_repetition = 10'000;
constexpr std::size_t most_operators = 1'000'000;

class Translation {
 public:
  Translation(ExpressionParser& maker, Span span) : maker_(maker), span_(span) {}

  const Syntax* match(const Sequence& sequence, const Syntax* after) {
    const auto& [kind, condition, left, right, may_be_empty, depth] = sequence;
    switch (kind) {
      case Sequence::Kind::Empty: return make(Form::False, {});
      case Sequence::Kind::Step: return make(Form::And, {condition, after});
      case Sequence::Kind::Steps: return make(Form::Until, {condition, make(Form::And, {condition, after})});
      case Sequence::Kind::Fused: return match(*left, match(*right, after));
      case Sequence::Kind::Either: return make(Form::Or, {match(*left, after), match(*right, after)});
      case Sequence::Kind::Then: {
        const Syntax* rest = match(*right, after);
        const Syntax* from_left = make(Form::Next, {rest});
        if (right->may_be_empty) from_left = make(Form::Or, {after, from_left});
        const Syntax* whole = match(*left, from_left);
        return left->may_be_empty ? make(Form::Or, {whole, rest}) : whole;
      }
      default: break;
    }
    const Syntax* any = make(Form::False, {});
    for (const Word& word : words(sequence)) {
      if (word.empty()) continue;
      const Syntax* rest = make(Form::And, {word.back(), after});
      for (std::size_t step = word.size() - 1; step-- > 0;)
        rest = make(Form::And, {word[step], make(Form::Next, {rest})});
      any = make(Form::Or, {any, rest});
    }
    return any;
  }

 private:
  using Word = std::vector<const Syntax*>;

  void count(std::size_t operators) {
    made_ += operators;
    if (made_ > most_operators) throw InputError(span_, "this sequence is too long to check");
  }

  const Syntax* make(Form form, std::vector<const Syntax*> operands) {
    count(1);
    return maker_.make(form, {}, std::move(operands));
  }

  /// The ways to match a sequence of bounded length, each a condition for every step.
  std::vector<Word> words(const Sequence& sequence) {
    if (sequence.kind == Sequence::Kind::Empty) return {Word{}};
    if (sequence.kind == Sequence::Kind::Step) return {Word{sequence.condition}};
    if (sequence.kind == Sequence::Kind::Steps)
      throw InputError(span_, "unbounded repetition under `&` or `&&` is not supported");
    const std::vector<Word> lefts = words(*sequence.left);
    std::vector<Word> rights = words(*sequence.right);
    if (sequence.kind == Sequence::Kind::Either) {
      rights.insert(rights.end(), lefts.begin(), lefts.end());
      return rights;
    }
    std::vector<Word> result;
    for (const Word& left : lefts) {
      for (const Word& right : rights) {
        if (sequence.kind == Sequence::Kind::BothAtOnce && left.size() != right.size()) continue;
        if (sequence.kind == Sequence::Kind::Fused && (left.empty() || right.empty())) continue;
        const std::size_t start = sequence.kind == Sequence::Kind::Then    ? left.size()
                                  : sequence.kind == Sequence::Kind::Fused ? left.size() - 1
                                                                           : 0;
        result.push_back(overlaid(left, right, start));
      }
    }
    return result;
  }

  Word overlaid(Word word, const Word& other, std::size_t start) {
    count(1 + word.size() + other.size());
    for (const Syntax* condition : other) {
      if (start == word.size()) {
        word.push_back(condition);
      } else {
        word[start] = make(Form::And, {word[start], condition});
      }
      ++start;
    }
    return word;
  }

  ExpressionParser& maker_;
  Span span_;
  std::size_t made_ = 0;
};

}  // namespace

Sequence::Pointer Sequence::of(Sequence::Kind kind, const Syntax* condition) {
  return std::make_shared<Sequence>(
      Sequence{.kind = kind, .condition = condition, .may_be_empty = kind == Sequence::Kind::Empty});
}

Sequence::Pointer Sequence::join(Sequence::Kind kind, Pointer left, Pointer right, Span span) {
  const bool may_be_empty = kind == Sequence::Kind::Either
                                ? left->may_be_empty || right->may_be_empty
                                : kind != Sequence::Kind::Fused && left->may_be_empty && right->may_be_empty;
  const std::uint32_t depth = 1 + std::max(left->depth, right->depth);
  require_shallow(depth, span);
  return std::make_shared<Sequence>(Sequence{kind, nullptr, std::move(left), std::move(right), may_be_empty, depth});
}

Sequence::Pointer Sequence::repeated(const Pointer& body, Window times, Span span) {
  if (!times.bounded() && body->kind != Sequence::Kind::Step)
    throw InputError(span, "only a single step can be repeated without bound");
  if ((times.bounded() ? times.high : times.low) > longest_repetition)
    throw InputError(span, "this repeats more than 10000 times");
  const Pointer empty = of(Sequence::Kind::Empty);
  Pointer result =
      times.bounded() ? empty : join(Sequence::Kind::Either, empty, of(Sequence::Kind::Steps, body->condition), span);
  for (std::uint32_t count = times.bounded() ? times.high : times.low; count > 0; --count) {
    result = result == empty ? body : join(Sequence::Kind::Then, body, result, span);
    if (count > times.low) result = join(Sequence::Kind::Either, empty, result, span);
  }
  return result;
}

const Syntax* match_then(const Sequence& sequence, const Syntax* after, ExpressionParser& maker, Span span) {
  return Translation(maker, span).match(sequence, after);
}

}  // namespace quia::smv
