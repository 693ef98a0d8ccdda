#pragma once

#include <unistd.h>

#include <cerrno>
#include <string_view>
#include <system_error>
#include <utility>

namespace quia {

/// Returns what a system call returned. Throws std::system_error if it failed.
template <class Number>
Number checked(Number returned) {
  if (returned < 0) throw std::system_error(errno, std::generic_category());
  return returned;
}

/// An open file, which is closed with the object. Failures throw std::system_error.
class Descriptor {
 public:
  explicit Descriptor(int number) : number_(checked(number)) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() {
    if (number_ >= 0) ::close(number_);
  }

  [[nodiscard]] int number() const { return number_; }
  void write(std::string_view bytes) const {
    while (!bytes.empty())
      bytes.remove_prefix(checked(TEMP_FAILURE_RETRY(::write(number_, bytes.data(), bytes.size()))));
  }
  void close() { checked(::close(std::exchange(number_, -1))); }

 private:
  int number_;
};

}  // namespace quia
