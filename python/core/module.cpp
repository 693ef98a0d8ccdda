/// quia._core: the public C++ interface, call for call. The package beside it adds names, locks and displays.

#include <pybind11/stl.h>

#include "convert.hpp"
#include "quia/inputs.hpp"
#include "quia/sets.hpp"
#include "quia/workbench.hpp"

namespace quia::python {
namespace {

using Unlocked = py::call_guard<py::gil_scoped_release>;

/// The limits of one call, with the flag that cancels it.
struct Call {
  Call(double seconds, std::size_t bytes, unsigned threads)
      : limits{.seconds = seconds, .bytes = bytes, .cancel = &cancelled, .threads = threads} {}

  std::atomic<bool> cancelled = false;
  Limits limits;
};

template <class Job>
py::str unlocked_text(const Job& job) {
  std::string text;
  {
    const py::gil_scoped_release others_may_run;
    text = job();
  }
  return text_object(text);
}

const Trace* given(const std::optional<Trace>& trace) { return trace ? &*trace : nullptr; }

void translate(std::exception_ptr failure) {  // NOLINT(performance-unnecessary-value-param): pybind11's signature
  const auto raise = [](const char* name, const py::object& argument) {
    const py::object type = py::module_::import("quia.errors").attr(name);
    PyErr_SetObject(type.ptr(), type(argument).ptr());
  };
  try {
    if (failure) std::rethrow_exception(failure);
  } catch (const Error& error) {
    raise("Error", to_python(error.diagnostic()));
  } catch (const Stopped& stopped) {
    raise("Stopped", text_object(stopped.what()));
  }
}

void add_model(py::module_& module) {
  py::class_<Call>(module, "Call").def(py::init<double, std::size_t, unsigned>()).def("cancel", [](Call& call) {
    call.cancelled = true;
  });
  py::class_<Model>(module, "Model")
      .def_static("read",
                  [](const std::string& name, std::string text, LoadOptions options, const Call& call) {
                    options.limits = call.limits;
                    std::optional<Model> model;
                    const std::vector<std::string> included = files_read_by([&] {
                      const py::gil_scoped_release unlocked;
                      model = Model::from_text(name, std::move(text), options);
                    });
                    return std::pair(std::move(*model), std::vector<py::bytes>(included.begin(), included.end()));
                  })
      .def("set_limits", [](Model& model, const Call& call) { model.set_limits(call.limits); })
      .def("warnings", [](const Model& model) { return to_python(model.warnings()); })
      .def("check", &Model::check, Unlocked())
      .def("states", &Model::states, Unlocked())
      .def("why", &Model::why, Unlocked())
      .def("replay", &Model::replay, Unlocked())
      .def("compare", &Model::compare, Unlocked())
      .def("suggest", &suggest, Unlocked())
      .def("answer", &answer_request, Unlocked())
      .def("tree", &Model::tree, Unlocked())
      .def("influences", &Model::influences, Unlocked())
      .def(
          "graph",
          [](Model& model, GraphOptions options, const std::optional<Trace>& trace) {
            options.trace = given(trace);
            return model.graph(options);
          },
          Unlocked())
      .def("automata_dot",
           [](const Model& model, const std::optional<Trace>& trace) {
             const std::vector<TimedAutomaton> automata = model.automata();
             return text_object(automata.empty() ? "" : to_dot(automata, given(trace)));
           })
      .def("convert", [](Model& model, const ExportOptions& options) {
        return unlocked_text([&] { return model.convert(options); });
      });
  py::class_<Walk>(module, "Walk")
      .def(py::init([](Model& model, std::uint64_t seed) {
             const py::gil_scoped_release others_may_run;
             return Walk(model, seed);
           }),
           py::keep_alive<1, 2>())
      .def("step_at_random", &Walk::step_at_random, Unlocked())
      .def("trace", &Walk::trace, Unlocked());
}

void add_sets(py::module_& module) {
  py::class_<States>(module, "States")
      .def_static("reachable", &States::reachable, Unlocked())
      .def_static("initial", &States::initial, Unlocked())
      .def_static("dead_ends", &States::dead_ends, Unlocked())
      .def_static("attractors", &States::attractors, Unlocked())
      .def_static("where", &States::where, Unlocked())
      .def_static("unpack", &States::unpack, Unlocked())
      .def("pack", &States::pack, Unlocked())
      .def("intersection", &States::operator&, Unlocked())
      .def("union", &States::operator|, Unlocked())
      .def("difference", &States::operator-, Unlocked())
      .def("complement", &States::operator~, Unlocked())
      .def("equals", &States::operator==, Unlocked())
      .def("successors", &States::successors, Unlocked())
      .def("predecessors", &States::predecessors, Unlocked())
      .def("future", &States::future, Unlocked())
      .def("past", &States::past, Unlocked())
      .def("hull", &States::hull, Unlocked())
      .def("empty", &States::empty)
      .def("count", [](const States& states) { return count_object(unlocked_text([&] { return states.count(); })); })
      .def("describe", &States::describe, Unlocked())
      .def(
          "table",
          [](const States& states, std::size_t most, const std::vector<std::string>& over, States::Bookmark bookmark) {
            StateTable table = states.table(most, over, &bookmark);
            return std::pair(std::move(table), std::move(bookmark));
          },
          Unlocked());
  py::class_<Components>(module, "Components")
      .def(py::init<States, decltype(Components::parts), decltype(Components::formulas), std::size_t>())
      .def_static("whole", &Components::whole, Unlocked())
      .def("parts", [](const Components& components) { return components.parts; })
      .def("formulas", [](const Components& components) { return components.formulas; })
      .def_readonly("next_number", &Components::next_number)
      .def("after", &Components::after, Unlocked())
      .def("split", &Components::split, Unlocked())
      .def("graph", &Components::graph, Unlocked());
}

template <class... Reports>
void add_reports(py::module_& module) {
  (module.def("text",
              [](const Reports& report, const TextStyle& style) { return text_object(to_text(report, style)); }),
   ...);
  (module.def("json", [](const Reports& report) { return text_object(to_json(report)); }), ...);
}

template <class... Pictured>
void add_pictures(py::module_& module) {
  (module.def("dot", [](const Pictured& pictured) { return text_object(to_dot(pictured)); }), ...);
}

void add_output(py::module_& module) {
  add_reports<CheckReport, StatesReport, WhyReport, CompareReport, ReplayReport, SuggestReport>(module);
  add_pictures<StateGraph, ComponentGraph, InfluenceGraph, Explanation>(module);
  module.def("text", [](const Trace& trace, const TextStyle& style) { return text_object(to_text(trace, style)); })
      .def("diagnostic_text", [](const Diagnostic& diagnostic,
                                 const std::string& severity) { return text_object(to_text(diagnostic, severity)); })
      .def("trace_dot", [](const Trace& trace, const std::vector<Evidence>& evidence,
                           const std::string& title) { return text_object(to_dot(trace, evidence, title)); })
      .def("fault_tree_dot",
           [](const EventSets& cut_sets, const std::string& effect) { return text_object(to_dot(cut_sets, effect)); })
      .def("save_picture", &save_picture, Unlocked())
      .def("save_trace", &save_trace, Unlocked())
      .def("load_traces", &load_traces, Unlocked());
}

}  // namespace
}  // namespace quia::python

PYBIND11_MODULE(_core, module) {  // NOLINT: the macro's own code
  module.attr("version") = QUIA_VERSION;
  pybind11::register_local_exception_translator(quia::python::translate);
  quia::python::add_model(module);
  quia::python::add_sets(module);
  quia::python::add_output(module);
}
