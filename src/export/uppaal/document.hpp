#pragma once

#include "export/uppaal/conditions.hpp"
#include "export/uppaal/observers.hpp"
#include "export/uppaal/uppaal.hpp"

namespace quia::uppaal {

/// All that is added to a model.
struct Additions {
  struct Query {
    std::string formula;
    std::string comment;
  };

  Conditions conditions;
  Observers observers;
  /// Global ones, which may read the mirrors.
  std::string declarations;
  /// What runs before each move, on the state that is left.
  std::string watch;
  std::vector<Query> queries;
};

/// The model's XML with the additions. Throws InputError.
std::string document_of(const Original& original, const Additions& additions);

}  // namespace quia::uppaal
