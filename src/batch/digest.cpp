#include "batch/digest.hpp"

#include <boost/uuid/name_generator_sha1.hpp>
#include <boost/uuid/uuid_io.hpp>
#include <filesystem>
#include <fstream>

namespace quia::batch {
namespace {

using boost::uuids::uuid;

/// A name-based UUID is Boost's public way to SHA-1.
uuid extended(const uuid& before, std::string_view bytes) {
  return boost::uuids::name_generator_sha1(before)(bytes.data(), bytes.size());
}

std::string text_of(const uuid& digest) {
  std::string text = to_string(digest);
  std::erase(text, '-');
  return text;
}

}  // namespace

std::string digest_of(std::string_view bytes) { return text_of(extended({}, bytes)); }

std::string digest_of_file(const std::string& path) {
  if (std::error_code missing; !std::filesystem::is_regular_file(path, missing)) return "";
  std::ifstream file(path, std::ios::binary);
  uuid digest{};
  for (std::string piece(1 << 16, '\0'); file.read(piece.data(), std::ssize(piece)).gcount() > 0;)
    digest = extended(digest, std::string_view(piece).substr(0, file.gcount()));
  return file.eof() ? text_of(digest) : "";
}

}  // namespace quia::batch
