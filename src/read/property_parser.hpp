#pragma once

#include "model/property.hpp"
#include "read/expression_parser.hpp"

namespace quia {

/// Reads a property of a model whose runs may end, and tells its kind. If it cannot be read, it holds the error.
Property parsed_property(Span text, const std::function<Passage()>& expand, const Grammar& grammar, SyntaxArena& arena,
                         const ExpressionParser::IsDeclared& is_declared,
                         const std::function<const Formula*(const Syntax&)>& lower);

}  // namespace quia
