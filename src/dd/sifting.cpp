#include "dd/sifting.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

namespace quia::dd {
namespace {

/// While sifting, a node's `level` is its level at the start, and serves as the name of its variable; its `handles`
/// counts parents too. The unique table is left stale: a swap needs only a small table of its own.
class Sifter {
 public:
  Sifter(Store& store, std::vector<Block> blocks) : store_(store), blocks_(std::move(blocks)) {
    const Level levels = blocks_.back().first + blocks_.back().length;
    layers_.resize(levels);
    block_of_.resize(levels);
    for (std::uint32_t block = 0; block < blocks_.size(); ++block) {
      std::fill_n(block_of_.begin() + blocks_[block].first, blocks_[block].length, block);
    }
    order_.resize(blocks_.size());
    std::iota(order_.begin(), order_.end(), 0);
    held_.emplace_back(0, node(0).handles);
    for (std::uint32_t index = 1; index < store_.end(); ++index) {
      if (index % work_between_looks == 0) store_.budget().require_time();
      if (node(index).level == free_level) continue;
      layers_[node(index).level].push_back(index);
      if (node(index).handles != 0) held_.emplace_back(index, node(index).handles);
    }
    find_interactions();
  }

  void run(Budget::Work allowance) {
    count_parents();
    std::vector<std::uint32_t> largest_first = order_;
    std::ranges::stable_sort(largest_first, std::greater{}, [&](std::uint32_t block) { return size_of(block); });
    for (const std::uint32_t block : largest_first) {
      if (work_ >= allowance || size_of(block) == 0 || store_.budget().expired()) break;
      sift_block(block);
    }
  }

  void restore_order() {
    for (std::size_t next = 1; next < order_.size(); ++next) {
      for (std::size_t place = next; place > 0 && order_[place - 1] > order_[place]; --place) swap_blocks(place - 1);
    }
  }

  /// It cannot be stopped, so it goes through the nodes once, in the order of memory.
  std::vector<Block> finish(Budget::Work& work) {
    std::vector<Level> levels(layers_.size());
    std::vector<Block> result;
    Level level = 0;
    for (const std::uint32_t block : order_) {
      result.push_back(blocks_[block]);
      for (Level offset = 0; offset < blocks_[block].length; ++offset) levels[blocks_[block].first + offset] = level++;
    }
    for (std::uint32_t index = 1; index < store_.end(); ++index) {
      Node& each = node(index);
      if (each.level != free_level) each = {levels[each.level], each.low, each.high, 0};
    }
    for (const auto& [index, handles] : held_) node(index).handles = handles;
    store_.rehash();
    work += work_;
    return result;
  }

 private:
  [[nodiscard]] Node& node(std::uint32_t index) const { return store_.node(index << 1); }

  void count_parents() {
    for (std::uint32_t index = 1; index < store_.end(); ++index) {
      if (index % work_between_looks == 0) store_.budget().require_time();
      if (node(index).level == free_level) continue;
      ++store_.node(node(index).low).handles;
      ++store_.node(node(index).high).handles;
    }
  }

  [[nodiscard]] std::size_t size_of(std::uint32_t block) const {
    std::size_t size = 0;
    for (Level offset = 0; offset < blocks_[block].length; ++offset)
      size += layers_[blocks_[block].first + offset].size();
    return size;
  }

  /// Two blocks interact if some function depends on both. Others pass each other without touching a node.
  /// Roots are walked from the top, so a function that is part of another is never walked by itself.
  void find_interactions() {
    words_ = blocks_.size() / 64 + 1;
    interacts_.assign(blocks_.size() * words_, 0);
    std::vector<std::uint32_t> seen_from(store_.end());
    std::vector<std::uint32_t> pending;
    for (const auto& layer : layers_) {
      for (const std::uint32_t root : layer) {
        if (seen_from[root] != 0) continue;
        if (work_ > 8 * store_.used()) return std::ranges::fill(interacts_, ~std::uint64_t{0}), void();
        std::vector<std::uint64_t> support(words_);
        for (pending = {root}; !pending.empty(); ++work_) {
          if (work_ % work_between_looks == 0) store_.budget().require_time();
          const Node& each = node(pending.back());
          pending.pop_back();
          support[block_of_[each.level] / 64] |= std::uint64_t{1} << block_of_[each.level] % 64;
          for (const std::uint32_t child : {each.low >> 1, each.high >> 1}) {
            if (child != 0 && std::exchange(seen_from[child], root) != root) pending.push_back(child);
          }
        }
        for (std::size_t word = 0; word < words_; ++word) {
          for (std::uint64_t rest = support[word]; rest != 0; rest &= rest - 1) {
            std::uint64_t* row = &interacts_[(word * 64 + std::countr_zero(rest)) * words_];
            for (std::size_t other = 0; other < words_; ++other) row[other] |= support[other];
          }
        }
      }
    }
  }

  [[nodiscard]] bool interact(std::uint32_t a, std::uint32_t b) const {
    return (interacts_[a * words_ + b / 64] >> b % 64 & 1) != 0;
  }

  void sift_block(std::uint32_t block) {
    auto place = static_cast<std::size_t>(std::ranges::find(order_, block) - order_.begin());
    std::size_t best_place = place;
    std::size_t best_size = store_.used();
    const auto move_to = [&](std::size_t target) {
      for (; place < target; ++place) swap_blocks(place);
      for (; place > target; --place) swap_blocks(place - 1);
    };
    const auto explore = [&](bool down) {
      // Only the blocks still to be passed, and this one, can shrink (Drechsler and Günther, DAC 1999).
      std::size_t ahead = 0;
      for (std::size_t other = down ? place + 1 : 0; other < (down ? order_.size() : place); ++other) {
        if (interact(block, order_[other])) ahead += size_of(order_[other]);
      }
      while (ahead > 0 && store_.used() < best_size + ahead + size_of(block)) {
        const std::size_t target = down ? place + 1 : place - 1;
        if (interact(block, order_[target])) ahead -= size_of(order_[target]);
        move_to(target);
        if (store_.used() < best_size) {
          best_size = store_.used();
          best_place = place;
        }
        if (store_.used() > best_size + best_size / growth_divisor) break;
        if (store_.used() > large_store && store_.budget().expired()) break;
      }
    };
    const std::size_t start = place;
    const bool down_first = 2 * place > order_.size();
    explore(down_first);
    move_to(start);
    explore(!down_first);
    move_to(best_place);
  }

  void swap_blocks(std::size_t place) {
    const Block upper = blocks_[order_[place]];
    const Block lower = blocks_[order_[place + 1]];
    ++work_;
    if (interact(order_[place], order_[place + 1])) {
      if (store_.used() > large_store) store_.budget().require_time();
      for (Level x = upper.first + upper.length; x-- > upper.first;) {
        for (Level y = lower.first; y < lower.first + lower.length; ++y) swap_levels(x, y);
      }
    }
    std::swap(order_[place], order_[place + 1]);
  }

  /// Moves variable x from just above y to just below it. A node keeps its function, and so its index.
  void swap_levels(Level x, Level y) {
    std::vector<std::uint32_t>& xs = layers_[x];
    std::vector<std::uint32_t>& ys = layers_[y];
    if (xs.empty() || ys.empty()) return;
    work_ += xs.size() / 4 + 1;
    tangled_.clear();
    std::erase_if(xs, [&](std::uint32_t index) {
      if (store_.level(node(index).low) != y && store_.level(node(index).high) != y) return false;
      tangled_.push_back(index);
      return true;
    });
    if (tangled_.empty()) return;
    work_ += tangled_.size() + (xs.size() + ys.size()) / 4;

    table_.assign(std::bit_ceil(2 * xs.size() + 4 * tangled_.size()), 0);
    for (const std::uint32_t index : xs) slot(node(index).low, node(index).high) = index;
    for (const std::uint32_t index : tangled_) {
      const Node old = node(index);
      const auto [f00, f01] = store_.cofactors(old.low, y);
      const auto [f10, f11] = store_.cofactors(old.high, y);
      node(index) = {y, adopt(x, f00, f10), adopt(x, f01, f11), old.handles};
      --store_.node(old.low).handles;
      --store_.node(old.high).handles;
    }
    // Only nodes of y can have lost their last parent: the new nodes hold all that lies below.
    std::erase_if(ys, [&](std::uint32_t index) {
      const Node each = node(index);
      if (each.handles != 0) return false;
      --store_.node(each.low).handles;
      --store_.node(each.high).handles;
      store_.release(index);
      return true;
    });
    ys.insert(ys.end(), tangled_.begin(), tangled_.end());
  }

  std::uint32_t& slot(Edge low, Edge high) {
    const std::size_t mask = table_.size() - 1;
    for (std::size_t place = ((std::uint64_t{low} << 32 | high) * 0x9E37'79B9'7F4A'7C15) >> 32 >>
                             std::countl_zero(static_cast<std::uint32_t>(mask));
         ; place = (place + 1) & mask) {
      std::uint32_t& index = table_[place];
      if (index == 0 || (node(index).low == low && node(index).high == high)) return index;
    }
  }

  /// Finds or makes a node of x, and counts one more parent for it.
  Edge adopt(Level x, Edge low, Edge high) {
    Edge edge = low;
    if (low != high) {
      const Edge complement = low & 1;
      std::uint32_t& index = slot(low ^ complement, high ^ complement);
      if (index == 0) {
        index = store_.allocate();
        node(index) = {x, low ^ complement, high ^ complement, 0};
        ++store_.node(low).handles;
        ++store_.node(high).handles;
        layers_[x].push_back(index);
      }
      edge = index << 1 | complement;
    }
    ++store_.node(edge).handles;
    return edge;
  }

  static constexpr std::size_t growth_divisor = 10;
  static constexpr std::size_t large_store = 100'000;
  static constexpr Budget::Work work_between_looks = 1 << 14;

  Store& store_;
  std::vector<Block> blocks_;
  std::vector<std::uint32_t> order_;
  std::vector<std::uint32_t> block_of_;
  std::vector<std::vector<std::uint32_t>> layers_;
  /// The nodes that have handles of their own, and how many.
  std::vector<std::pair<std::uint32_t, std::uint32_t>> held_;
  std::vector<std::uint64_t> interacts_;
  std::size_t words_ = 0;
  std::vector<std::uint32_t> tangled_;
  std::vector<std::uint32_t> table_;
  Budget::Work work_ = 0;
};

}  // namespace

std::vector<Block> sift(Store& store, std::vector<Block> blocks, Budget::Work allowance, double least_gain,
                        Budget::Work& work) {
  const auto before = static_cast<double>(store.used());
  Sifter sifter(store, std::move(blocks));
  try {
    sifter.run(allowance);
    if (static_cast<double>(store.used()) > (1 - least_gain) * before) sifter.restore_order();
  } catch (const LimitReached&) {  // NOLINT(bugprone-empty-catch): any order is right, and the caller will stop too
  }
  return sifter.finish(work);
}

}  // namespace quia::dd
