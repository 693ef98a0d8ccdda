#include "base/pages.hpp"

#include <sys/mman.h>
#include <sys/resource.h>

#include <memory>
#include <new>

namespace quia {
namespace {
constexpr std::size_t huge_page = std::size_t{2} << 20;
}

Pages::Pages(std::size_t bytes)
    : bytes_(bytes + 2 * huge_page),
      mapping_(mmap(nullptr, bytes_, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0)),
      start_(mapping_) {
  if (mapping_ == MAP_FAILED) throw std::bad_alloc();  // NOLINT(performance-no-int-to-ptr)
  std::size_t room = bytes_;
  std::align(huge_page, bytes, start_, room);
#ifdef MADV_NOHUGEPAGE
  // Where the system gives huge pages unasked, to clear one would cost a small model more than its check. An array
  // starts at one end, and a stack at the other.
  const std::size_t end = std::min(bytes, huge_page);
  for (const std::size_t offset : {std::size_t{0}, (bytes - end) / huge_page * huge_page})
    madvise(as<char>() + offset, std::min(bytes - offset, 2 * huge_page), MADV_NOHUGEPAGE);
#endif
}

Pages::~Pages() { munmap(mapping_, bytes_); }

std::size_t Pages::address_limit() {
  rlimit limit{RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(RLIMIT_AS, &limit);
  return limit.rlim_cur;
}

void prefer_huge([[maybe_unused]] void* start, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  if (bytes >= 2 * huge_page && std::align(huge_page, huge_page, start, bytes) != nullptr)
    madvise(start, bytes / huge_page * huge_page, MADV_HUGEPAGE);
#endif
}

}  // namespace quia
