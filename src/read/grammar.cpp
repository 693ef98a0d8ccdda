#include "read/grammar.hpp"

namespace quia {

template <class Change>
void Grammar::update(std::string_view spellings, const Change& change) {
  while (!spellings.empty()) {
    const std::string_view spelling = spellings.substr(0, spellings.find(' '));
    spellings.remove_prefix(std::min(spelling.size() + 1, spellings.size()));
    change(entries_[spelling]);
    std::size_t& longest = longest_[static_cast<unsigned char>(spelling.front())];
    longest = std::max(longest, spelling.size());
  }
}

void Grammar::prefix(std::string_view spellings, Operator meaning) {
  update(spellings, [&](Entry& entry) { entry.prefix = entry.prefix.power > 0 ? entry.prefix : meaning; });
}

void Grammar::infix(std::string_view spellings, Operator meaning) {
  update(spellings, [&](Entry& entry) { entry.infix = entry.infix.power > 0 ? entry.infix : meaning; });
}

void Grammar::constant(std::string_view spellings, Form meaning) {
  update(spellings, [&](Entry& entry) { entry.constant = meaning; });
}

void Grammar::reserve(std::string_view spellings) {
  update(spellings, [](Entry& entry) { entry.reserved = true; });
}

const Grammar::Entry* Grammar::find(std::string_view spelling) const {
  if (spelling.size() > longest_from(spelling.front())) return nullptr;
  const auto found = entries_.find(spelling);
  return found == entries_.end() ? nullptr : &found->second;
}

}  // namespace quia
