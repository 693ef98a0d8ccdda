#pragma once

#include "quia/output.hpp"

/// Small means of laying out text for a terminal.
namespace quia::layout {

enum class Ink : std::uint8_t { Bold = 1, Faint = 2, Red = 31, Green = 32, Yellow = 33 };

std::string inked(std::string_view text, Ink ink, const TextStyle& style);
std::string padded(std::string text, std::size_t width);
std::string indented(std::string_view text, std::size_t spaces);
/// Joins the items into lines of at most `width` characters, where no item is longer than that.
std::vector<std::string> wrapped(const std::vector<std::string>& items, std::string_view separator, std::size_t width);
std::vector<std::string> paragraph(const std::string& text, std::size_t width);
/// If there are more lines, the last that is kept becomes "...".
std::vector<std::string> at_most(std::size_t most, std::vector<std::string> lines);
/// Aligned columns. Those that are empty below the first row are left out.
std::string table(const std::vector<std::vector<std::string>>& rows, const TextStyle& style);

/// Of a long trace, only the steps near its ends and its loop are shown, and those with notes.
bool is_shown(const Trace& trace, std::size_t step, const TextStyle& style);
std::string setting_text(const Signal& signal, const Value& value);
/// What led to a step: the process, or the rule with its tags.
std::string mover_text(const Step& step);
std::string states_text(const StateSet& states);
/// A numbered line, with the trace and the evidence under it.
std::string verdict_text(const Verdict& verdict, std::size_t number, std::size_t digits, const TextStyle& style);
const char* result_name(Result result);
const char* extent_name(ComponentGraph::Extent extent);

}  // namespace quia::layout
