#pragma once

#include <functional>
#include <istream>
#include <memory>
#include <string>
#include <string_view>

#include "base/budget.hpp"
#include "base/source.hpp"

namespace quia {

/// Throws InputError, at the place that names the file, if it cannot be read.
std::string read_file(const std::string& path, Span named_at = {});
/// Likewise, and keeps to the budget.
std::string read_file(const std::string& path, Budget& budget, Span named_at = {});

/// Likewise, for a file that is read in pieces.
std::unique_ptr<std::istream> open_file(const std::string& path, Span named_at = {});
std::string read_all(std::istream& input, const std::string& name, Budget& budget);

/// Runs the job, and tells `seen` of each file that this thread is about to open meanwhile, whether it exists or not.
void watch_files(const std::function<void(const std::string& path)>& seen, const std::function<void()>& job);

/// Replaces the file whole or not at all, and keeps its permissions. Throws InputError if it cannot.
void write_file(const std::string& path, std::string_view bytes);

/// Lower case, without the dot.
std::string extension_of(const std::string& path);

}  // namespace quia
