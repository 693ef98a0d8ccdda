#pragma once

#include <httplib.h>

#include <optional>
#include <string>

/// Which requests are served at all. Other users of the machine, and any page in the browser, can reach the port.
namespace quia::serve {

struct Refusal {
  int status;
  const char* reason;
};

/// 128 random bits, in hexadecimal.
std::string new_token();

/// It looks at the headers alone, before any body is read.
std::optional<Refusal> refusal_of(const httplib::Request& request, const std::string& token);

}  // namespace quia::serve
