/// The part of Lowering that reads types and variables.

#include <fmt/core.h>

#include "read/nesting.hpp"
#include "read/timed/lowering.hpp"

namespace quia::timed {
namespace {

constexpr std::int64_t most_cells = 1 << 22;
constexpr std::size_t most_clocks = 4096;
constexpr std::int64_t most_name_bytes = 1 << 30;

void require_few(std::int64_t cells, Span span) {
  if (cells > most_cells)
    throw InputError(span, fmt::format("a model can have at most {} variables and array elements", most_cells));
}

/// Takes in `count` parts of one shape, each of which lengthens the names of its cells by `suffix` bytes.
void add_parts(Shape& whole, const Shape& part, std::int64_t count, std::int64_t suffix, Span span) {
  require_few(whole.size + count * part.size, span);
  whole.size += static_cast<std::int32_t>(count * part.size);
  whole.depth = std::max(whole.depth, part.depth + 1);
  require_shallow(whole.depth, span);
  whole.kinds_inside |= part.kinds_inside | 1U << static_cast<unsigned>(part.kind);
  whole.suffix_bytes += count * (part.suffix_bytes + suffix * part.size);
}

Meaning type_named(const Shape* shape) { return {.kind = Meaning::Kind::Type, .shape = shape}; }

/// Calls `visit(part, offset, suffix)` for each element or field.
template <class Visit>
void for_parts(const Shape& shape, const Visit& visit) {
  for (const Shape::Field& field : shape.fields) visit(*field.shape, field.offset, fmt::format(".{}", field.name));
  for (std::int32_t index = 0; shape.element != nullptr && index <= shape.high - shape.low; ++index)
    visit(*shape.element, index * shape.element->size, fmt::format("[{}]", shape.low + index));
}

}  // namespace

Lowering::Lowering(Network& network, std::vector<Remark>& warnings, Budget& budget)
    : network_(network),
      terms_(network.terms),
      warnings_(warnings),
      budget_(budget),
      any_number_(keep({Shape::Kind::Integer, INT32_MIN, INT32_MAX})) {
  builtins.names = {{"int", type_named(keep({Shape::Kind::Integer, INT16_MIN, INT16_MAX, false}))},
                    {"bool", type_named(keep({Shape::Kind::Boolean, 0, 1}))},
                    {"void", type_named(keep({}))},
                    {"clock", type_named(keep({Shape::Kind::Clock}))},
                    {"chan", type_named(keep({Shape::Kind::Channel}))},
                    {"double", type_named(keep({Shape::Kind::Statistical}))},
                    {"M_PI", {Meaning::Kind::Statistical}},
                    {"M_E", {Meaning::Kind::Statistical}}};
  for (const auto& [type, least, most, low, high] : {std::tuple("int8_t", "INT8_MIN", "INT8_MAX", INT8_MIN, INT8_MAX),
                                                     {"uint8_t", "", "UINT8_MAX", 0, UINT8_MAX},
                                                     {"int16_t", "INT16_MIN", "INT16_MAX", INT16_MIN, INT16_MAX},
                                                     {"uint16_t", "", "UINT16_MAX", 0, UINT16_MAX},
                                                     {"int32_t", "INT32_MIN", "INT32_MAX", INT32_MIN, INT32_MAX}}) {
    builtins.names[type] = type_named(keep({Shape::Kind::Integer, low, high}));
    if (low < 0) builtins.names[least] = known(low);
    builtins.names[most] = known(high);
  }
}

const Shape* Lowering::range_of(const Syntax& syntax) {
  if (const Meaning* type = syntax.form == Form::Name ? scope_->find(syntax.text) : nullptr;
      type != nullptr && type->kind == Meaning::Kind::Type) {
    if (!type->shape->is_number()) throw InputError(syntax.span, "expected a range of integers");
    return type->shape;
  }
  const bool is_size = syntax.form != Form::Range;
  const std::int32_t low = is_size ? 0 : constant(syntax[0]);
  const std::int32_t high = is_size ? std::max(constant(syntax), 0) - 1 : constant(syntax[1]);
  if (low > high)
    throw InputError(syntax.span,
                     is_size ? "a size must be at least 1" : fmt::format("the range [{}, {}] is empty", low, high));
  return keep({Shape::Kind::Integer, low, high});
}

Shape Lowering::structure_of(const TypeSyntax& type) {
  if (type.fields->empty()) throw InputError(type.name.span, "a `struct` needs a field");
  Shape shape{.kind = Shape::Kind::Structure, .size = 0};
  HashSet<std::string_view> names;
  // In `struct { ... } a, b;` the two share one type.
  const std::vector<Declaration>* last_read = nullptr;
  const Shape* common = nullptr;
  for (const Declaration& field : *type.fields) {
    if (field.kind != Declaration::Kind::Variable || field.value != nullptr)
      throw InputError(field.name.span, "a field has only a type and a name");
    if (!names.insert(field.name.text).second)
      throw InputError(field.name.span, fmt::format("`{}` is declared twice", field.name.text));
    if (last_read == nullptr || last_read != field.type.fields) common = shape_of(field.type);
    last_read = field.type.fields;
    const Shape* part = with_dimensions(common, field);
    shape.fields.push_back({field.name.text, part, shape.size});
    add_parts(shape, *part, 1, 1 + std::ssize(field.name.text), field.name.span);
  }
  return shape;
}

const Shape* Lowering::shape_of(const TypeSyntax& type) {
  Shape shape;
  if (type.range != nullptr) {
    shape = *range_of(*type.range);
  } else if (type.fields != nullptr) {
    shape = structure_of(type);
  } else {
    if (type.name.text == "string" && scope_->find("string") == nullptr)
      throw InputError(type.name.span, "strings are not supported");
    const Meaning& named = scope_->at(type.name.text, type.name.span);
    if (named.kind != Meaning::Kind::Type)
      throw InputError(type.name.span, fmt::format("`{}` is not a type", type.name.text));
    shape = *named.shape;
  }
  budget_.spend(8 + shape.fields.size());
  if (type.hybrid && shape.kind >= Shape::Kind::Array) throw InputError(type.name.span, "only a clock can be hybrid");
  if ((type.urgent || type.broadcast) && shape.kind != Shape::Kind::Channel)
    throw InputError(type.name.span, "only a channel can be urgent or broadcast");
  if (type.hybrid) shape.kind = Shape::Kind::Statistical;
  if (type.constant && !shape.bounded) std::tie(shape.low, shape.high) = std::pair(INT32_MIN, INT32_MAX);
  shape.constant |= type.constant;
  shape.meta |= type.meta;
  shape.channel.urgent |= type.urgent;
  shape.channel.broadcast |= type.broadcast;
  return keep(std::move(shape));
}

const Shape* Lowering::array_of(const Shape* element, const Shape* indices, Span span) {
  Shape shape{.kind = Shape::Kind::Array,
              .low = indices->low,
              .high = indices->high,
              .constant = element->constant,
              .meta = element->meta,
              .element = element,
              .size = 0};
  add_parts(shape, *element, std::int64_t{indices->high} - indices->low + 1, std::string_view("[0]").size(), span);
  return keep(std::move(shape));
}

const Shape* Lowering::with_dimensions(const Shape* shape, const Declaration& declaration) {
  for (auto size = declaration.dimensions.rbegin(); size != declaration.dimensions.rend(); ++size)
    shape = array_of(shape, range_of(**size), (*size)->span);
  if (shape->has(Shape::Kind::Void) && declaration.kind != Declaration::Kind::Function)
    throw InputError(declaration.type.name.span, "only a function can be `void`");
  return shape;
}

const Shape* Lowering::shape_of(const Declaration& declaration) {
  return with_dimensions(shape_of(declaration.type), declaration);
}

Address Lowering::allocate(const Shape& shape, const std::string& name, Cell::Kind kind, Span span) {
  const auto address = static_cast<Address>(network_.cells.size());
  require_few(std::int64_t{address} + shape.size, span);
  name_bytes_ += shape.suffix_bytes + shape.size * std::ssize(name);
  if (name_bytes_ > most_name_bytes)
    throw InputError(span, "the names of the model's variables and array elements come to more than 1 GB");
  std::string path = name;
  add_cells(shape, path, kind, span);
  return address;
}

void Lowering::add_cells(const Shape& shape, std::string& name, Cell::Kind kind, Span span) {
  budget_.spend(8);
  if (shape.meta && kind == Cell::Kind::Variable) kind = Cell::Kind::Meta;
  if (shape.kind >= Shape::Kind::Array) {
    return for_parts(shape, [&, length = name.size()](const Shape& part, std::int32_t, const std::string& suffix) {
      add_cells(part, name.append(suffix), kind, span);
      name.resize(length);
    });
  }
  const auto address = static_cast<Address>(network_.cells.size());
  Cell cell{
      shape.is_number() ? kind : Cell::Kind::Local, name, shape.low, shape.high, 0, shape.kind == Shape::Kind::Boolean};
  if (shape.kind == Shape::Kind::Clock || shape.kind == Shape::Kind::Channel) {
    if (kind == Cell::Kind::Local) throw InputError(span, "a function can have clocks and channels only by reference");
    const bool is_clock = shape.kind == Shape::Kind::Clock;
    cell.kind = is_clock ? Cell::Kind::Clock : Cell::Kind::Channel;
    cell.value = static_cast<std::int32_t>(is_clock ? network_.clocks.size() : network_.channels.size());
    is_clock ? network_.clocks.push_back(address) : network_.channels.push_back(shape.channel);
    if (network_.clocks.size() > most_clocks + 1)
      throw InputError(span, fmt::format("a model can have at most {} clocks", most_clocks));
  }
  network_.cells.push_back(std::move(cell));
}

Meaning Lowering::temporary(const Shape& shape, std::string_view name, Span span) {
  return {Meaning::Kind::Place, terms_.constant(allocate(shape, std::string(name), Cell::Kind::Local, span)), &shape,
          Meaning::local};
}

Address Lowering::reference_cell() { return allocate(*any_number_, "", Cell::Kind::Local, {}); }

TermId Lowering::refer(Address cell, TermId address) {
  network_.cells[cell].referents.push_back(address);
  return terms_.make(Code::Assign, terms_.constant(cell), address);
}

void Lowering::note_write(int owner, Span span) {
  if (owner == Meaning::local) return;
  if (function_ != nullptr) {
    (owner == Meaning::state ? function_->writes_state : function_->parameters[owner].is_written) = true;
  } else if (use_ != Use::Update) {
    throw InputError(span, "only an update can change a variable", "to compare, write `==`");
  }
}

TermId Lowering::assign(const Meaning& place, const Meaning& value, Span span) {
  const Shape& shape = *place.shape;
  if (shape.kind == Shape::Kind::Statistical) return then(effects_of(place), effects_of(value));
  if (shape.is_number()) {
    const TermId given = number(value, span);
    return terms_.make(Code::Assign, place.term, shape.kind == Shape::Kind::Boolean ? terms_.truth(given) : given,
                       span);
  }
  if (shape.kind == Shape::Kind::Clock) {
    const Meaning given = time(value, span);
    if (given.minus != zero)
      throw InputError(span, "a clock can be set to a number, or to another clock plus a number");
    return terms_.make({.code = Code::SetClock, .in = {place.term, given.plus, given.term}, .span = span});
  }
  if (shape.has(Shape::Kind::Clock) || shape.has(Shape::Kind::Channel))
    throw InputError(span, "channels and groups of clocks cannot be assigned");
  if (value.kind != Meaning::Kind::Place || !shape.matches(*value.shape))
    throw InputError(span, "the value does not have the variable's type");
  return terms_.make({.code = Code::Copy, .in = {place.term, value.term}, .value = shape.size, .span = span});
}

/// Outside a function the value is stored now. Inside one, the result stores it.
TermId Lowering::initialise(const Meaning& place, const Syntax* value, Span span) {
  const Shape& shape = *place.shape;
  const Address address = terms_.known(place.term).value();
  budget_.spend(8);
  if (value != nullptr) span = value->span;
  const bool is_list = value != nullptr && value->form == Form::Array;
  if (shape.kind >= Shape::Kind::Array && (value == nullptr || is_list)) {
    const std::size_t parts = shape.element != nullptr ? shape.high - shape.low + 1 : shape.fields.size();
    if (is_list && value->operands.size() != parts)
      throw InputError(span, fmt::format("expected {} values, but there are {}", parts, value->operands.size()));
    TermId all = zero;
    std::size_t index = 0;
    for_parts(shape, [&](const Shape& part, std::int32_t offset, const std::string&) {
      all = then(all, initialise({Meaning::Kind::Place, terms_.constant(address + offset), &part},
                                 is_list ? value->operands[index++] : nullptr, span));
    });
    return all;
  }
  if (value == nullptr && !shape.is_number()) return zero;
  if (shape.kind == Shape::Kind::Clock && constant(*value) == 0) return zero;
  if (shape.kind == Shape::Kind::Clock) throw InputError(span, "a clock starts at 0");
  const std::int32_t usual = std::clamp(0, shape.low, shape.high);
  if (value == nullptr && function_ == nullptr && usual != 0 && (warnings_.empty() || warnings_.back().span != span))
    warnings_.push_back(
        {span, fmt::format("`{}` starts at {}, since 0 is outside its range", network_.cells[address].name, usual),
         "give it a first value"});
  const TermId term = assign(place, value != nullptr ? lower(*value) : known(usual), span);
  if (function_ != nullptr) return term;
  fix(place, term, span);
  return zero;
}

void Lowering::fix(const Meaning& place, TermId assignment, Span span) {
  const Address address = terms_.known(place.term).value();
  const Shape& shape = *place.shape;
  if (shape.kind == Shape::Kind::Statistical) return;
  for (std::int32_t offset = 0; assignment != zero && offset < shape.size; ++offset) {
    TermId source = terms_[assignment].in[1];
    if (!shape.is_number())
      source =
          number({Meaning::Kind::Place, terms_.make(Code::Add, source, terms_.constant(offset)), any_number_}, span);
    const std::int32_t value = evaluate(source, span, !shape.constant);
    Cell& cell = network_.cells[address + offset];
    if (value < cell.low || value > cell.high) throw network_.range_fault(span, address + offset, value);
    cell.value = value;
  }
  if (assignment != zero) terms_.retire(assignment);
}

TermId Lowering::declare(const Declaration& declaration, const Syntax* value) {
  const Token& name = declaration.name;
  if (function_ == nullptr) use_ = Use::Guard;
  if (declaration.kind == Declaration::Kind::Function && function_ == nullptr) {
    define_function(declaration);
    return zero;
  }
  if (declaration.kind > Declaration::Kind::Type) throw InputError(name.span, "this can only be declared globally");
  const Shape* shape = shape_of(declaration);
  if (declaration.kind == Declaration::Kind::Type) {
    scope_->define(name, type_named(shape));
    return zero;
  }
  if (shape->constant && value == nullptr)
    throw InputError(name.span, fmt::format("the constant `{}` needs a value", name.text));
  const Cell::Kind kind = function_ != nullptr ? Cell::Kind::Local
                          : shape->constant    ? Cell::Kind::Constant
                                               : Cell::Kind::Variable;
  Meaning place{Meaning::Kind::Place,
                terms_.constant(allocate(*shape, scope_->prefix + std::string(name.text), kind, name.span)), shape,
                function_ != nullptr ? Meaning::local : Meaning::state, shape->constant};
  const TermId start = initialise(place, value, name.span);
  // A function's constant can then size an array.
  if (shape->constant && terms_[start].code == Code::Assign && terms_.known(terms_[start].in[1]))
    place = {Meaning::Kind::Number, terms_[start].in[1]};
  scope_->define(name, place);
  return start;
}

void Lowering::require_reference(const Shape& shape, const Meaning& argument, Span span) {
  if (argument.kind != Meaning::Kind::Place || !shape.matches(*argument.shape))
    throw InputError(span, "this is not a variable of the parameter's type");
  if (argument.read_only && !shape.constant)
    throw InputError(span, "a constant cannot be passed to a reference that is not `const`");
}

void Lowering::bind(const Declaration& parameter, const Meaning& argument, Span span) {
  const Shape& shape = *shape_of(parameter);
  const bool is_variable = argument.kind == Meaning::Kind::Place && !argument.read_only;
  if (is_variable && !parameter.is_reference && !passes_by_reference && !shape.constant &&
      !shape.has(Shape::Kind::Clock) && !shape.has(Shape::Kind::Channel)) {
    warnings_.push_back({span, fmt::format("`{}` gets a copy of this variable's first value", parameter.name.text),
                         "to share the variable, put `&` before the parameter's name"});
  }
  const bool is_shared = (is_variable && passes_by_reference && !shape.constant) || shape.has(Shape::Kind::Clock) ||
                         shape.has(Shape::Kind::Channel) ||
                         (parameter.is_reference && (argument.kind == Meaning::Kind::Place || !shape.constant));
  if (is_shared) {
    require_reference(shape, argument, span);
    return scope_->define(parameter.name, {Meaning::Kind::Place, terms_.constant(evaluate(argument.term, span)), &shape,
                                           Meaning::state, shape.constant});
  }
  const Address address = allocate(shape, scope_->prefix + std::string(parameter.name.text),
                                   shape.constant ? Cell::Kind::Constant : Cell::Kind::Variable, span);
  const Meaning place{Meaning::Kind::Place, terms_.constant(address), &shape, Meaning::state, shape.constant};
  fix(place, assign(place, argument, span), span);
  scope_->define(parameter.name, place);
}

}  // namespace quia::timed
