#pragma once

#include "quia/model.hpp"

/// What the browser page and the notebook widget ask, and the answers, both as JSON. docs/workbench.md lists the
/// requests.
///
/// Nothing here throws for bad input or for a limit: a reply always has `errors` and `warnings`, and has `stopped` if a
/// limit left it with no answer.
namespace quia {

/// Answers about this model, under its own limits. The request need not carry one.
std::string answer_request(Model& model, const std::string& request);

/// Answers requests that carry the text of their model, and keeps the last model for the next request. It reads no
/// file. One thread may use it at a time.
class Workbench {
 public:
  Workbench();
  Workbench(Workbench&& other) noexcept;
  Workbench& operator=(Workbench&& other) noexcept;
  ~Workbench();

  std::string answer(const std::string& request, const Limits& limits = {});

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace quia
