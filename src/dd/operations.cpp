#include "dd/operations.hpp"

#include <algorithm>

#include "dd/memo.hpp"

namespace quia::dd::operations {
namespace {

Edge skip_above(const Store& store, Edge cube, Level level) {
  while (store.level(cube) < level) cube = store.node(cube).high;
  return cube;
}

/// The relational product. Renaming moves a variable by one level, so it is fused in: on the way out for an image,
/// on the way in for a preimage.
template <Tag tag>
Edge product(Store& store, Edge f, Edge g, Edge cube) {
  if (f == false_edge || g == false_edge) return false_edge;
  if constexpr (tag != Tag::Preimage) {
    if (f == (g ^ 1)) return false_edge;
    if (f == g) f = true_edge;
    if (f > g) std::swap(f, g);
  }
  if (f == true_edge && g == true_edge) return true_edge;

  const Level f_level = store.level(f);
  Level top = std::min(f_level, store.level(g));  // NOLINT(misc-const-correctness): preimages change both
  cube = skip_above(store, cube, top);
  if (tag != Tag::Image && cube == true_edge) return conjoin(store, f, g);
  Level f_split = top;  // NOLINT(misc-const-correctness)
  if constexpr (tag == Tag::Preimage) {
    if (f_level == (top & ~1U) && store.level(cube) == (top | 1)) {
      // f's variable stands for its next copy, one level down.
      top = std::min(f_level + 1, store.level(g));
      f_split = top - 1;
      if (top == f_level) f_split = free_level;
    }
  }

  Memo memo(store, tag, f, g, cube);
  if (memo.hit()) return memo.result();
  store.step();
  const auto [f0, f1] = store.cofactors(f, f_split);
  const auto [g0, g1] = store.cofactors(g, top);
  store.prefetch(f0, f1, g0, g1);
  if (store.level(cube) == top) {
    const Edge rest = store.node(cube).high;
    const Edge low = product<tag>(store, f0, g0, rest);
    return memo.keep(low == true_edge ? low : disjoin(store, low, product<tag>(store, f1, g1, rest)));
  }
  const Edge low = product<tag>(store, f0, g0, cube);
  const Edge high = product<tag>(store, f1, g1, cube);
  return memo.keep(store.make(tag == Tag::Image ? top & ~1U : top, low, high));
}

}  // namespace

Edge conjoin(Store& store, Edge f, Edge g) {
  if (f > g) std::swap(f, g);
  if (f <= true_edge) return f == true_edge ? g : false_edge;
  if ((f ^ g) <= 1) return f == g ? f : false_edge;
  Memo memo(store, Tag::Ite, f, g, false_edge);
  if (memo.hit()) return memo.result();
  store.step();
  const Level top = std::min(store.level(f), store.level(g));
  const auto [f0, f1] = store.cofactors(f, top);
  const auto [g0, g1] = store.cofactors(g, top);
  Memo(store, Tag::Ite, std::min(f1, g1), std::max(f1, g1), false_edge).prefetch();
  store.prefetch(f0, f1, g0, g1);
  const Edge low = conjoin(store, f0, g0);
  const Edge high = conjoin(store, f1, g1);
  if (low == f0 && high == f1) return memo.keep(f);
  if (low == g0 && high == g1) return memo.keep(g);
  return memo.keep(store.make(top, low, high));
}

Edge exclusive_or(Store& store, Edge f, Edge g) { return ite(store, f, g ^ 1, g); }

Edge ite(Store& store, Edge f, Edge g, Edge h) {
  if (f <= true_edge) return f == true_edge ? g : h;
  if (g == h) return g;
  if (g == true_edge || g == f) return disjoin(store, f, h);
  if (g == false_edge || g == (f ^ 1)) return conjoin(store, f ^ 1, h);
  if (h == false_edge || h == f) return conjoin(store, f, g);
  if (h == true_edge || h == (f ^ 1)) return disjoin(store, f ^ 1, g);
  if ((f & 1) != 0) return ite(store, f ^ 1, h, g);
  if ((g & 1) != 0) return ite(store, f, g ^ 1, h ^ 1) ^ 1;
  Memo memo(store, Tag::Ite, f, g, h);
  if (memo.hit()) return memo.result();
  store.step();
  const Level top = std::min({store.level(f), store.level(g), store.level(h)});
  const auto [f0, f1] = store.cofactors(f, top);
  const auto [g0, g1] = store.cofactors(g, top);
  const auto [h0, h1] = store.cofactors(h, top);
  const Edge low = ite(store, f0, g0, h0);
  return memo.keep(store.make(top, low, ite(store, f1, g1, h1)));
}

bool intersects(Store& store, Edge f, Edge g) {
  if (f > g) std::swap(f, g);
  if (f <= true_edge) return f == true_edge;
  if ((f ^ g) <= 1) return f == g;
  Memo memo(store, Tag::Set, f, g, false_edge);
  if (memo.hit()) return memo.result() == true_edge;
  store.step();
  const Level top = std::min(store.level(f), store.level(g));
  const auto [f0, f1] = store.cofactors(f, top);
  const auto [g0, g1] = store.cofactors(g, top);
  return memo.keep(intersects(store, f0, g0) || intersects(store, f1, g1) ? true_edge : false_edge) == true_edge;
}

Edge and_exists(Store& store, Edge f, Edge g, Edge cube) { return product<Tag::Product>(store, f, g, cube); }
Edge image(Store& store, Edge f, Edge g, Edge cube) { return product<Tag::Image>(store, f, g, cube); }
Edge preimage(Store& store, Edge f, Edge g, Edge cube) { return product<Tag::Preimage>(store, f, g, cube); }

Edge prime(Store& store, Edge f, Edge cube) {
  if (f <= true_edge) return f;
  if ((f & 1) != 0) return prime(store, f ^ 1, cube) ^ 1;
  const Node top = store.node(f);
  cube = skip_above(store, cube, top.level + 1);
  if (cube == true_edge) return f;
  Memo memo(store, Tag::Rename, f, cube, false_edge);
  if (memo.hit()) return memo.result();
  store.step();
  const Edge low = prime(store, top.low, cube);
  const Level level = store.level(cube) == top.level + 1 ? top.level + 1 : top.level;
  return memo.keep(store.make(level, low, prime(store, top.high, cube)));
}

Edge restrict(Store& store, Edge f, Edge care) {
  if (care <= true_edge || f <= true_edge) return f;
  if ((f ^ care) <= 1) return f == care ? true_edge : false_edge;
  if ((f & 1) != 0) return restrict(store, f ^ 1, care) ^ 1;
  Memo memo(store, Tag::Set, f, care, true_edge);
  if (memo.hit()) return memo.result();
  store.step();
  const Node top = store.node(f);
  const auto [care0, care1] = store.cofactors(care, std::min(top.level, store.level(care)));
  if (store.level(care) < top.level) return memo.keep(restrict(store, f, disjoin(store, care0, care1)));
  if (care0 == false_edge) return memo.keep(restrict(store, top.high, care1));
  const Edge low = restrict(store, top.low, care0);
  if (care1 == false_edge) return memo.keep(low);
  return memo.keep(store.make(top.level, low, restrict(store, top.high, care1)));
}

}  // namespace quia::dd::operations
