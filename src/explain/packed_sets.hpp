#pragma once

#include "engine/explicit/space.hpp"
#include "engine/symbolic/space.hpp"

/// Sets of states as numbers that mean the same in another copy of the model, whatever its variable order.
namespace quia {

using Packed = std::vector<std::uint32_t>;

Packed packed(const symbolic::Space& space, const dd::Bdd& states);
Packed packed(const enumerated::Space& space, const BitSet& states);

/// These throw InputError unless the numbers stand for a part of the universe.
dd::Bdd unpacked(const symbolic::Space& space, const Packed& numbers);
BitSet unpacked(const enumerated::Space& space, const Packed& numbers);

}  // namespace quia
