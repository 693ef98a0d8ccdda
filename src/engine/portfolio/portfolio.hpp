#pragma once

namespace quia::portfolio {
class Portfolio {};
}  // namespace quia::portfolio
