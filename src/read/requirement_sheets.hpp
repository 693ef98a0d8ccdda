#pragma once

#include "read/requirement_files.hpp"

namespace quia {

/// The rows of a spreadsheet that was saved as CSV. Throws InputError.
std::vector<ListedRequirement> split_requirement_sheet(Sources& sources, Span file);

/// Takes no-break spaces from the ends too, which come with text copied from a document.
std::string_view without_blanks(std::string_view text);
/// Whether the text could name a requirement, and is not the start of a formula.
bool can_be_name(std::string_view text);
/// `part` is a view into the text of `whole`.
Span span_of(std::string_view part, const Sources& sources, Span whole);

}  // namespace quia
