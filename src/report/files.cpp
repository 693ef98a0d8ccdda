#include "base/files.hpp"

#include <fmt/core.h>

#include <cstdio>
#include <system_error>

#include "base/process.hpp"
#include "base/utf8.hpp"
#include "quia/output.hpp"
#include "report/json.hpp"

namespace quia {
namespace {

template <class Job>
auto with_public_errors(const Job& job) {
  try {
    return job();
  } catch (const InputError& error) {
    throw Error({.message = error.what()});
  }
}

/// Graphviz runs as a program: linking it would slow the start of every check, and it keeps global state.
std::string laid_out(const std::string& dot, const std::string& format) {
  try {
    Ended ended = run_program({"dot", "-T" + format}, dot);
    std::fputs(ended.err.c_str(), stderr);
    if (!ended.succeeded()) throw Error({.message = "Graphviz could not lay the picture out"});
    return std::move(ended.out);
  } catch (const std::system_error&) {
    throw Error(
        {.message = "cannot run Graphviz's `dot`", .hint = "install the package graphviz, or write a .dot file"});
  }
}

}  // namespace

void save_trace(const Trace& trace, const std::string& path) {
  const std::string format = extension_of(path);
  if (format != "json" && format != "vcd")
    throw Error({.message = fmt::format("cannot tell the format of {}", path), .hint = "name it .json or .vcd"});
  with_public_errors([&] { write_file(path, format == "json" ? saved_trace_json(trace) : to_vcd(trace)); });
}

void save_picture(const std::string& dot, const std::string& path) {
  const std::string format = extension_of(path);
  const bool is_source = format == "dot" || format == "gv";
  if (!is_source && format != "svg" && format != "png" && format != "pdf") {
    throw Error(
        {.message = fmt::format("cannot tell the format of {}", path), .hint = "name it .svg, .png, .pdf or .dot"});
  }
  with_public_errors([&] { write_file(path, is_source ? dot : laid_out(dot, format)); });
}

void save_text(const std::string& text, const std::string& path) {
  with_public_errors([&] { write_file(path, text); });
}

std::vector<Trace> load_traces(const std::string& path) {
  return parse_traces(with_public_errors([&] { return as_utf8(read_file(path)); }), path);
}

}  // namespace quia
