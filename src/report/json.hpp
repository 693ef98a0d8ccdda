#pragma once

#include <array>
#include <nlohmann/json_fwd.hpp>

#include "quia/results.hpp"

namespace quia {

constexpr int trace_version = 1;
/// By Trace::End.
constexpr std::array<std::string_view, 5> end_names{"", "waits", "stuck", "zeno", "loop"};

/// The file format of a saved trace.
std::string saved_trace_json(const Trace& trace);
/// Throws Error. `path` is for its message.
std::vector<Trace> parse_traces(const std::string& text, const std::string& path);

/// The library parses without recursion, but copies and prints with it.
bool nests_deeper_than(int levels, const nlohmann::json& json);

}  // namespace quia
