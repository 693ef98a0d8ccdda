#include "api/workbench/replies.hpp"

#include <algorithm>
#include <filesystem>

#include "api/workbench/conditions.hpp"
#include "api/workbench/wizard.hpp"
#include "base/files.hpp"
#include "base/given_files.hpp"
#include "explain/colouring.hpp"
#include "explain/state_graph.hpp"
#include "explain/traces.hpp"
#include "report/json_object.hpp"
#include "report/layout.hpp"
#include "report/stories.hpp"

namespace quia::workbench {
namespace {

using json::json_string;
using json::Object;

/// Beyond these, Graphviz takes too long and the page lays the graph out itself.
constexpr std::size_t most_nodes_laid_out = 64;
constexpr std::size_t most_edges_laid_out = 200;
constexpr std::size_t most_components_laid_out = 100;
constexpr std::size_t most_states = 5000;

/// Adds the members of one object to another, which is not empty.
std::string joined(std::string reply, Object more) {
  const std::string members = more.close();
  if (members == "{}") return reply;
  reply.erase(reply.rfind('}'));
  return reply.append(", ").append(members, 1);
}

std::string svg_of(const std::string& dot) {
  std::string folder = std::filesystem::temp_directory_path() / "quia-XXXXXX";
  if (mkdtemp(folder.data()) == nullptr) throw Error({.message = "cannot make a temporary folder"});
  const std::shared_ptr<void> cleaning(nullptr, [&](void*) {
    std::error_code ignored;
    std::filesystem::remove_all(folder, ignored);
  });
  save_picture(dot, folder + "/picture.svg");
  return read_file(folder + "/picture.svg");
}

/// A picture that cannot be drawn must not cost the rest of the answer.
void add_picture(Object& object, Messages& messages, const std::function<std::string()>& dot) {
  try {
    object.text("svg", svg_of(dot()));
  } catch (const Error& error) {
    messages.warnings.push_back(error.diagnostic());
  }
}

std::string form_json(const Form& form) {
  const auto slot_json = [](const Form::Slot& slot) {
    return Object()
        .text("letter", {slot.letter})
        .plain("least", slot.least)
        .plain("optional", slot.is_optional)
        .plain("repeats", slot.repeats)
        .close();
  };
  return Object()
      .text("name", form.name)
      .text("words", form.words)
      .plain("branching", form.is_branching)
      .array("slots", form.slots, slot_json)
      .text("bound", form.bound)
      .close();
}

Object composition_object(const Composition& composition) {
  return Object()
      .text("sentence", composition.sentence)
      .text("formula", composition.formula)
      .text_if_any("dense_formula", composition.dense_formula)
      .plain("complete", composition.is_complete);
}

class Replies {
 public:
  Replies(Model& model, const Request& request)
      : model_(model), state_(model.state()), request_(request), messages_{{}, model.warnings()} {}

  std::string describe() {
    std::vector<Conditions> conditions;
    state_.guarded([&] {
      conditions = conditions_of(state_);
      const GivenFiles given(requirements_);
      for (const Property& property : state_.properties(questions(), false)) {
        if (property.error) messages_.errors.push_back(state_.located(*property.error));
        for (const Remark& warning : property.warnings) messages_.warnings.push_back(state_.located(warning));
      }
      state_.add_new_warnings(messages_);
    });
    const auto conditions_json = [](const Conditions& each) {
      return Object()
          .text("name", each.name)
          .text("description", each.description)
          .array("texts", each.texts, json_string, ", ")
          .close();
    };
    return json::with_messages(messages_)
        .text("kind", state_.is_timed()             ? "timed"
                      : state_.system().transitions ? "graph"
                                                    : "variables")
        .array("conditions", conditions, conditions_json)
        .close();
  }

  std::string check() {
    const GivenFiles given(requirements_);
    const Questions asked = questions();
    return joined(to_json(model_.check(asked)), Object().plain("stored", asked.stored.size()));
  }

  std::string wizard() {
    const Composition composition = compose(request_.draft);
    return joined(composition.is_complete ? to_json(model_.check({.texts = {composition.sentence}, .witness = true}))
                                          : to_json(messages_),
                  composition_object(composition));
  }

  std::string why() {
    WhyReport report = model_.why(request_.questions, {.effect = request_.formula});
    if (report.explanations.size() != 1) throw Error({.message = "give an effect, or one property"});
    const Explanation& told = report.explanations.front();
    const auto provisos_json = [](const Cause& cause) {
      return Object()
          .array("unless", stories::exceptions(cause, false), json_string)
          .array("undone_by", stories::exceptions(cause, true), json_string)
          .close();
    };
    Object more = Object().array("provisos", told.causes, provisos_json);
    if (!told.causes.empty()) add_picture(more, report, [&] { return to_dot(told); });
    return joined(to_json(report), more);
  }

  std::string graph() {
    if (state_.is_timed()) return json::with_messages(messages_).text("svg", svg_of(to_dot(model_.automata()))).close();
    const StateGraph graph = listed_graph();
    Object more = graph_object(graph);
    if (graph.nodes.size() <= most_nodes_laid_out && graph.edges.size() <= most_edges_laid_out)
      add_picture(more, messages_, [&] { return to_dot(graph); });
    try {
      if (!request_.formula.empty()) more.raw("satisfies", fmt::format("[{}]", fmt::join(colours(graph), ",")));
    } catch (const Error& error) {
      messages_.errors.push_back(error.diagnostic());
    } catch (const Stopped& stopped) {
      messages_.warnings.push_back({.message = fmt::format("the graph is not coloured: {}", stopped.what())});
    }
    return joined(to_json(messages_), more);
  }

  std::string components() {
    // Merging nothing gives the one component that there is at first.
    StatesReport report = model_.states({}, {.cuts = request_.cuts.empty() ? std::vector<Cut>(1) : request_.cuts});
    Object more;
    if (report.components && report.components->nodes.size() <= most_components_laid_out)
      add_picture(more, report, [&] { return to_dot(*report.components); });
    return joined(to_json(report), more);
  }

  std::string draw() {
    if (!request_.trace || request_.trace->steps.empty()) throw Error({.message = "there is no trace to draw"});
    Trace trace = *request_.trace;
    if (trace.loop >= trace.steps.size()) throw Error({.message = "the trace loops to a step that it does not have"});
    // JSON does not say which Booleans are written with a sign.
    for (const Signal& own : state_.is_timed() ? std::vector<Signal>() : signals_of(state_.system())) {
      const auto same = std::ranges::find(trace.signals, own.name, &Signal::name);
      if (same != trace.signals.end()) same->kind = own.kind;
    }
    return json::with_messages({}).text("svg", svg_of(to_dot(trace, {}, request_.title))).close();
  }

 private:
  /// Requirements come after all the stored properties.
  [[nodiscard]] Questions questions() const {
    Questions asked = request_.questions;
    if (!request_.requirements) return asked;
    asked.files = {requirements_name};
    asked.stored.clear();
    for (std::size_t number = 1; number <= state_.reading->properties.size(); ++number)
      asked.stored.push_back(std::to_string(number));
    return asked;
  }

  StateGraph listed_graph() {
    StateGraph graph;
    state_.guarded([&] {
      Engine& engine = state_.engine();
      state_.budget.announce("listing states");
      try {
        graph = explore_graph({.depth = request_.depth, .most_states = most_states}, nullptr, engine);
      } catch (const GraphTooLarge&) {
        throw InputError({},
                         fmt::format("the graph is too large: at most {} states and {} edges are drawn", most_states,
                                     edges_for_a_state * most_states),
                         "limit the depth, or look at the components instead");
      }
    });
    return graph;
  }

  std::vector<int> colours(const StateGraph& graph) {
    std::vector<bool> nodes;
    state_.guarded([&] {
      const Property property = state_.sound_property(request_.formula, "<formula>");
      if (property.question != Property::Question::Branching)
        throw InputError(property.span, "only a formula of CTL or the mu-calculus can colour states",
                         "put A or E before each temporal operator");
      state_.budget.announce("colouring states");
      nodes = satisfying_nodes(graph, *property.formula, state_.engine());
      state_.add_new_warnings(messages_);
    });
    return {nodes.begin(), nodes.end()};
  }

  static Object graph_object(const StateGraph& graph) {
    const auto node_json = [&](const StateGraph::Node& node) {
      std::vector<std::string> settings;
      for (std::size_t signal = 0; signal < graph.signals.size(); ++signal) {
        if (!graph.signals[signal].is_input)
          settings.push_back(layout::setting_text(graph.signals[signal], node.values[signal]));
      }
      return Object()
          .text("label", fmt::to_string(fmt::join(settings, ", ")))
          .plain("initial", node.initial)
          .plain("dead", node.dead)
          .plain("cut", node.cut)
          .close();
    };
    const auto edge_json = [](const StateGraph::Edge& edge) {
      return fmt::format("[{},{},{}]", edge.from, edge.to, json_string(fmt::to_string(fmt::join(edge.events, ", "))));
    };
    return Object().array("nodes", graph.nodes, node_json).array("edges", graph.edges, edge_json, ",");
  }

  Model& model_;
  Model::State& state_;
  const Request& request_;
  Messages messages_;
  GivenFiles::Texts requirements_{{requirements_name, request_.requirements.value_or("")}};
};

}  // namespace

std::optional<std::string> reply_without_model(const Request& request) {
  if (request.ask == "compose") return joined(to_json(Messages{}), composition_object(compose(request.draft)));
  if (request.ask != "catalogue") return std::nullopt;
  return json::with_messages({})
      .array("patterns", pattern_forms(), form_json)
      .array("scopes", scope_forms(), form_json)
      .close();
}

std::string reply_about(Model& model, const Request& request) {
  Replies replies(model, request);
  if (request.ask == "describe") return replies.describe();
  if (request.ask == "check") return replies.check();
  if (request.ask == "wizard") return replies.wizard();
  if (request.ask == "why") return replies.why();
  if (request.ask == "graph") return replies.graph();
  if (request.ask == "components") return replies.components();
  if (request.ask == "draw") return replies.draw();
  throw Error({.message = fmt::format("there is no request `{}`", request.ask)});
}

std::string walk_reply(const Walk& walk, const std::vector<Step>& options, bool has_more) {
  const Trace trace = walk.trace();
  const auto option_json = [&](const Step& step) { return json_string(to_text(step, trace.signals)); };
  return joined(to_json({}, trace), Object().array("options", options, option_json).plain("more", has_more));
}

std::string stopped_reply(const std::string& reason) { return json::with_messages({}).text("stopped", reason).close(); }

}  // namespace quia::workbench
