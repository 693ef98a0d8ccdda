#pragma once

#include "quia/results.hpp"

namespace quia {

std::string junit_suite(const CheckReport& report, const std::string& suite, std::optional<double> seconds = {});
std::string junit_document(const std::string& suites);

}  // namespace quia
