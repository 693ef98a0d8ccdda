#pragma once

#include <vector>

#include "dd/store.hpp"

namespace quia::dd {

/// A run of adjacent levels that moves as one.
struct Block {
  Level first;
  Level length;
};

/// Rudell's sifting (ICCAD 1993) over blocks, which cover all levels from the top down. The store holds no garbage.
/// Stops early after about `allowance` work, and goes back to the old order unless it saved the share `least_gain` of
/// the nodes. Returns the blocks in their new order, each with its old first level, and adds the work done to `work`.
std::vector<Block> sift(Store& store, std::vector<Block> blocks, Budget::Work allowance, double least_gain,
                        Budget::Work& work);

}  // namespace quia::dd
