#pragma once

#include "read/reader.hpp"

namespace quia {

/// Reads a formula or a sentence. `For each` gives a property for every value, and all but the first say so.
std::vector<Property> read_requirement(Reading& reading, Sources& sources, Span text);

/// A sentence as a property. If a slot cannot be read, it holds the error.
Property property_of(const patterns::Requirement& requirement, Reading& reading, Sources& sources);

/// The properties in a file: one a line, a spreadsheet's rows, or what the model's own language keeps in files.
/// Throws InputError if there is none.
std::vector<Property> read_requirements(Reading& reading, Sources& sources, Span file);

}  // namespace quia
