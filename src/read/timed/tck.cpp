/// TChecker's format: a flat list of declarations, in which everything is global.

#include <fmt/core.h>

#include "base/spelling.hpp"
#include "base/text.hpp"
#include "read/nesting.hpp"
#include "read/timed/grammars.hpp"
#include "read/timed/term_parser.hpp"
#include "read/timed/timed_reading.hpp"

namespace quia::timed {
namespace {

class Numbering {
 public:
  explicit Numbering(const char* what) : what_(what) {}

  void add(const Token& name) {
    if (!numbers_.try_emplace(name.text, numbers_.size()).second)
      throw InputError(name.span, fmt::format("the {} `{}` is declared twice", what_, name.text));
  }
  [[nodiscard]] std::int32_t of(const Token& name) const {
    if (const auto found = numbers_.find(name.text); found != numbers_.end()) return found->second;
    std::vector<std::string_view> known;
    for (const auto& [each, number] : numbers_) known.push_back(each);
    throw InputError(name.span, fmt::format("the {} `{}` is not declared", what_, name.text),
                     suggest_spelling(name.text, known));
  }

 private:
  const char* what_;
  HashMap<std::string_view, std::int32_t> numbers_;
};

class TckReader {
 public:
  TckReader(TimedReading& reading, const Passage& passage)
      : reading_(reading),
        network_(*reading.network),
        lowering_(reading.lowering),
        tokens_(passage, tchecker_grammar()),
        parser_(tokens_, reading.arena, reading.warnings) {}

  void read() {
    tokens_.expect("system");
    tokens_.expect(":");
    raw_until("{#\n");
    attributes([](std::string_view) { return false; });
    while (!tokens_.at_end()) declaration();
    if (parts_.empty()) tokens_.refuse("a `process`");
    HashSet<std::pair<std::uint32_t, std::int32_t>> joined;
    for (const std::vector<Participant>& vector : network_.vectors) {
      for (const Participant& each : vector) joined.emplace(each.process, each.event);
    }
    for (std::uint32_t number = 0; Part & part : parts_) {
      if (std::ranges::none_of(part.process.locations, &Location::initial))
        throw InputError(part.name.span, fmt::format("`{}` has no initial location", part.name.text),
                         "mark one with {initial:}");
      for (Edge& edge : part.process.edges) {
        if (joined.contains({number, network_.terms[edge.channel].value})) edge.role = Edge::Role::Joins;
      }
      lowering_.locals.emplace_back();
      reading_.add_process(std::move(part.process), part.name.text, {});
      ++number;
    }
    for (const auto& [label, process, location] : labels_) {
      TermId& term = lowering_.visible.names.try_emplace(label, Meaning{Meaning::Kind::Number}).first->second.term;
      term = network_.terms.make(Code::Or, term, lowering_.is_at(process, location));
    }
  }

 private:
  struct Part {
    Token name;
    Process process;
    Numbering locations{"location"};
  };

  std::string_view raw_until(std::string_view ends) {
    const std::string_view text = tokens_.rest().substr(0, tokens_.rest().find_first_of(ends));
    tokens_.seek(tokens_.peek().offset + text.size());
    return trimmed(text);
  }

  Token name() {
    tokens_.expect(":");
    if (tokens_.peek().kind == Token::Kind::Number) return tokens_.take();
    return tokens_.expect_name("a name");
  }

  std::int32_t integer() {
    tokens_.expect(":");
    return lowering_.constant(*parser_.expression());
  }

  /// `read` takes the value of a key that it knows.
  void attributes(const std::function<bool(std::string_view)>& read) {
    if (!tokens_.accept("{") || tokens_.accept("}")) return;
    do {
      const Token key = tokens_.expect_name("the name of an attribute");
      tokens_.expect(":");
      if (read(key.text)) continue;
      raw_until(":}");
      const std::string hint =
          suggest_spelling(key.text, {"initial", "invariant", "labels", "urgent", "committed", "provided", "do"});
      if (unknown_.insert(key.text).second)
        reading_.warnings.push_back({key.span, fmt::format("the attribute `{}` is ignored here", key.text), hint});
    } while (tokens_.accept(":"));
    tokens_.expect("}");
  }

  [[nodiscard]] bool at_end_of_value() const { return tokens_.at(":") || tokens_.at("}"); }

  /// Runs the job unless the value is empty, and adds the value to the label.
  void value(std::string& label, const char* joint, const std::function<void()>& job) {
    if (at_end_of_value()) return;
    const char* start = tokens_.rest().data();
    job();
    if (tokens_.rest().data() == start) return;
    label.append(label.empty() ? "" : joint).append(start, tokens_.previous_text().end());
  }

  const Statement* block() {
    const auto level = deeper(depth_, tokens_.peek().span);
    Statement all;
    do {
      if (at_end_of_value() || tokens_.at("end") || tokens_.at("else")) break;
      if (!tokens_.accept("nop")) all.parts.push_back(&reading_.statements.emplace_back(statement()));
    } while (tokens_.accept(";"));
    return &reading_.statements.emplace_back(std::move(all));
  }

  Statement statement() {
    if (tokens_.accept("local")) {
      Declaration local{.name = tokens_.expect_name("a name"), .type = {.name = {.text = "int32_t"}}};
      if (tokens_.accept("[")) local.dimensions = parser_.list("]");
      if (tokens_.accept("=")) local.value = parser_.expression();
      return {.kind = Statement::Kind::Declare, .declarations = {local}};
    }
    if (!tokens_.at("if") && !tokens_.at("while")) {
      const Syntax* assignment = parser_.expression();
      if (assignment->form != Form::Assign) throw InputError(assignment->span, "expected an assignment");
      return {Statement::Kind::Evaluate, {}, {assignment}};
    }
    const bool loops = tokens_.take().text == "while";
    Statement made{loops ? Statement::Kind::While : Statement::Kind::If, {}, {parser_.expression()}};
    tokens_.expect(loops ? "do" : "then");
    made.parts.push_back(block());
    if (!loops && tokens_.accept("else")) made.parts.push_back(block());
    tokens_.expect("end");
    return made;
  }

  void variable(bool is_clock, Span span) {
    const std::int32_t size = integer();
    const Shape* shape =
        lowering_.keep(is_clock ? Shape{Shape::Kind::Clock} : Shape{Shape::Kind::Integer, integer(), integer()});
    const std::int32_t first = is_clock ? 0 : integer();
    const Token declared = name();
    if (size < 1) throw InputError(span, "a size must be at least 1");
    if (first < shape->low || first > shape->high)
      throw InputError(declared.span,
                       fmt::format("the first value {} is outside [{}, {}]", first, shape->low, shape->high));
    const Shape indices{Shape::Kind::Integer, 0, size - 1};
    if (size > 1) shape = lowering_.array_of(shape, &indices, span);
    const Address address = lowering_.allocate(*shape, std::string(declared.text), Cell::Kind::Variable, span);
    for (std::int32_t offset = 0; offset < size && !is_clock; ++offset) network_.cells[address + offset].value = first;
    lowering_.globals.define(declared, {Meaning::Kind::Place, network_.terms.constant(address), shape});
  }

  void location() {
    const std::int32_t owner = processes_.of(name());
    const Token declared = name();
    Part& part = parts_[owner];
    part.locations.add(declared);
    Location made{std::string(declared.text)};
    std::string text;
    attributes([&](std::string_view key) {
      if (key == "invariant") {
        value(text, " && ", [&] { reading_.add_invariant(parser_.expression(), made); });
      } else if (key == "labels") {
        do {
          if (const std::string_view label = raw_until(",:}"); !label.empty())
            labels_.emplace_back(label, owner, part.locations.of(declared));
        } while (tokens_.accept(","));
      } else if (key == "initial" || key == "urgent" || key == "committed") {
        (key == "initial" ? made.initial : key == "urgent" ? made.urgent : made.committed) = true;
        raw_until(":}");
      } else {
        return false;
      }
      return true;
    });
    reading_.automata[owner].locations.push_back(
        {made.name, {made.name}, {text}, {}, made.initial, made.urgent, made.committed});
    part.process.locations.push_back(std::move(made));
  }

  void edge() {
    const std::int32_t owner = processes_.of(name());
    Part& part = parts_[owner];
    Edge made{.from = part.locations.of(name()),
              .to = part.locations.of(name()),
              .written = static_cast<std::uint32_t>(part.process.edges.size())};
    const Token event = name();
    made.channel = network_.terms.constant(events_.of(event));
    TimedAutomaton::Edge drawn{.from = static_cast<std::size_t>(made.from),
                               .to = static_cast<std::size_t>(made.to),
                               .sync = {std::string(event.text)}};
    Terms& terms = network_.terms;
    attributes([&](std::string_view key) {
      if (key == "provided")
        value(drawn.guard.text, " && ", [&] {
          made.guard =
              terms.make(Code::And, made.guard, lowering_.condition(parser_.expression(), Lowering::Use::Guard));
        });
      if (key == "do")
        value(drawn.update.text, "; ",
              [&] { made.update = terms.make(Code::Sequence, made.update, lowering_.routine(*block())); });
      return key == "provided" || key == "do";
    });
    reading_.automata[owner].edges.push_back(std::move(drawn));
    part.process.edges.push_back(std::move(made));
  }

  void vector() {
    std::vector<Participant>& made = network_.vectors.emplace_back();
    do {
      const Token owner = name();
      const auto process = static_cast<std::uint32_t>(processes_.of(owner));
      if (std::ranges::count(made, process, &Participant::process) > 0)
        throw InputError(owner.span, fmt::format("`{}` takes part twice", owner.text));
      tokens_.expect("@");
      made.push_back({process, events_.of(tokens_.expect_name("an event")), tokens_.accept("?")});
    } while (tokens_.at(":"));
  }

  void declaration() {
    const Token keyword = tokens_.peek();
    if (tokens_.accept("location")) return location();
    if (tokens_.accept("edge")) return edge();
    if (tokens_.accept("event")) {
      events_.add(name());
    } else if (tokens_.accept("process")) {
      const Token declared = name();
      processes_.add(declared);
      parts_.push_back({declared, {.name = std::string(declared.text), .automaton = parts_.size()}});
      reading_.automata.push_back({std::string(declared.text)});
    } else if (tokens_.accept("clock") || tokens_.accept("int")) {
      variable(keyword.text == "clock", keyword.span);
    } else if (tokens_.accept("sync")) {
      vector();
    } else {
      tokens_.refuse("`process`, `event`, `clock`, `int`, `location`, `edge` or `sync`");
    }
    attributes([](std::string_view) { return false; });
  }

  TimedReading& reading_;
  Network& network_;
  Lowering& lowering_;
  TokenStream tokens_;
  TermParser parser_;
  Numbering processes_{"process"};
  Numbering events_{"event"};
  std::vector<Part> parts_;
  std::vector<std::tuple<std::string_view, std::uint32_t, std::int32_t>> labels_;
  HashSet<std::string_view> unknown_;
  std::uint32_t depth_ = 0;
};

}  // namespace

std::unique_ptr<Reading> read_tck(Sources& sources, Span file, Budget& budget) {
  auto reading = std::make_unique<TimedReading>(sources, budget);
  reading->names_have_dots = true;
  reading->network->overflow_disables = true;
  const Passage passage(sources, file, &budget);
  TckReader(*reading, passage).read();
  reading->require_start(budget);
  return reading;
}

}  // namespace quia::timed
