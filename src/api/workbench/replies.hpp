#pragma once

#include "report/request.hpp"

/// The workbench's replies, as JSON. They throw Error and Stopped.
namespace quia::workbench {

/// What the editor of requirements is called in diagnostics.
constexpr const char* requirements_name = "<requirements>";

/// Nothing if the request needs a model.
std::optional<std::string> reply_without_model(const Request& request);
std::string reply_about(Model& model, const Request& request);
/// The run so far, and the steps that may follow.
std::string walk_reply(const Walk& walk, const std::vector<Step>& options, bool has_more);
std::string stopped_reply(const std::string& reason);

}  // namespace quia::workbench
