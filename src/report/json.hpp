#pragma once

#include "quia/results.hpp"

namespace quia {

/// The file format of a saved trace.
std::string saved_trace_json(const Trace& trace);
/// Throws Error. `path` is for its message.
std::vector<Trace> parse_traces(const std::string& text, const std::string& path);

}  // namespace quia
