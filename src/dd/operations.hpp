#pragma once

#include "dd/store.hpp"

/// The recursive algorithms, on bare edges. Manager documents what each computes.
namespace quia::dd::operations {

Edge conjoin(Store& store, Edge f, Edge g);
inline Edge disjoin(Store& store, Edge f, Edge g) { return conjoin(store, f ^ 1, g ^ 1) ^ 1; }
Edge exclusive_or(Store& store, Edge f, Edge g);
Edge ite(Store& store, Edge f, Edge g, Edge h);
bool intersects(Store& store, Edge f, Edge g);
Edge and_exists(Store& store, Edge f, Edge g, Edge cube);
Edge image(Store& store, Edge f, Edge g, Edge cube);
Edge preimage(Store& store, Edge f, Edge g, Edge cube);
Edge prime(Store& store, Edge f, Edge cube);
Edge restrict(Store& store, Edge f, Edge care);

}  // namespace quia::dd::operations
