#include "admission.hpp"

#include <fmt/format.h>
#include <sys/random.h>
#include <unistd.h>

#include <array>
#include <charconv>

#include "quia/results.hpp"

namespace quia::serve {
namespace {

constexpr std::uint64_t most_bytes = 32 << 20;

/// The time taken does not tell how much of a guess is right.
bool starts_with_secret(std::string_view text, std::string_view secret) {
  if (text.size() < secret.size()) return false;
  int difference = 0;
  for (std::size_t at = 0; at < secret.size(); ++at) difference |= text[at] ^ secret[at];
  return difference == 0;
}

/// Any port will do, so that a tunnel works. The name is what shuts out a site that resolves to this machine.
bool is_loopback(const std::string& host) {
  const std::size_t colon = std::min(host.find(':'), host.size());
  const std::string name = host.substr(0, colon);
  return (name == "127.0.0.1" || name == "localhost") &&
         host.find_first_not_of("0123456789", colon + 1) == std::string::npos;
}

/// cpp-httplib does not bound a body that is chunked, compressed or of no stated length.
std::optional<Refusal> refusal_of_body(const httplib::Request& request) {
  if (request.get_header_value("Content-Type") != "application/json" || request.has_header("Content-Encoding"))
    return Refusal{415, "The body must be plain JSON."};
  const std::string length = request.get_header_value("Content-Length");
  if (length.empty() || length.find_first_not_of("0123456789") != std::string::npos ||
      request.has_header("Transfer-Encoding"))
    return Refusal{411, "The body must have a Content-Length."};
  std::uint64_t bytes = UINT64_MAX;
  std::from_chars(length.data(), length.data() + length.size(), bytes);
  if (bytes > most_bytes) return Refusal{413, "The workbench takes at most 32 MB. Use the command line."};
  return std::nullopt;
}

}  // namespace

std::string new_token() {
  std::array<unsigned char, 16> bytes{};
  if (getentropy(bytes.data(), bytes.size()) != 0) throw Error({.message = "cannot draw random numbers"});
  return fmt::format("{:02x}", fmt::join(bytes, ""));
}

std::optional<Refusal> refusal_of(const httplib::Request& request, const std::string& token) {
  const std::string host = request.get_header_value("Host");
  if (!is_loopback(host)) return Refusal{403, "The workbench answers only as 127.0.0.1 or localhost."};
  if (request.has_header("Origin") && request.get_header_value("Origin") != "http://" + host)
    return Refusal{403, "The workbench answers only its own page."};
  if (!starts_with_secret(request.path, "/" + token + "/"))
    return Refusal{403, "Open the whole address that `quia serve` printed. It is new at each start."};
  if (request.method == "POST") return refusal_of_body(request);
  if (request.method != "GET") return Refusal{405, "Only GET and POST are served."};
  return std::nullopt;
}

}  // namespace quia::serve
