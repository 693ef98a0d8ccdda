#pragma once

#include "encode/encoding.hpp"
#include "model/property.hpp"

namespace quia {

/// The model with its properties as a circuit, in AIGER 1.9 (Biere, Heljanko and Wieringa, 2011). Each property fails
/// exactly if its bad output can be reached, or its justice property met. Throws InputError unless the properties are
/// all conditions to be kept, or are one that single runs decide.
std::string export_aiger(Encoding& encoding, const std::vector<Property>& properties, bool binary);

}  // namespace quia
