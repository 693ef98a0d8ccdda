#include "read/preprocessor.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "base/files.hpp"
#include "base/text.hpp"
#include "read/constant_expression.hpp"
#include "read/nesting.hpp"

namespace quia {
namespace {

constexpr std::size_t longest_expansion = std::size_t{256} << 20;
constexpr std::size_t costliest_use = std::size_t{16} << 20;
constexpr int deepest_inclusion = 50;

std::size_t length_through(std::string_view text, std::size_t start, std::string_view end) {
  const std::size_t found = text.find(end, start);
  return found == std::string_view::npos ? text.size() : found + end.size();
}

Span part(Span whole, std::size_t begin, std::size_t end) {
  return {whole.source, whole.begin + static_cast<std::uint32_t>(begin), whole.begin + static_cast<std::uint32_t>(end)};
}

/// Splits `(a, f(b, c))` at the front of `rest` into arguments, and takes it off.
std::vector<std::string_view> take_arguments(std::string_view& rest, Span origin) {
  std::vector<std::string_view> arguments;
  std::size_t start = 1;
  int depth = 0;
  for (std::size_t at = 0; at < rest.size(); ++at) {
    depth += rest[at] == '(' ? 1 : rest[at] == ')' ? -1 : 0;
    if (depth > 1 || (depth == 1 && rest[at] != ',')) continue;
    arguments.push_back(trimmed(rest.substr(start, at - start)));
    start = at + 1;
    if (depth == 0) {
      rest.remove_prefix(start);
      return arguments;
    }
  }
  throw InputError(origin, "this macro's `(` is never closed");
}

}  // namespace

void Preprocessor::Output::append(std::string_view bytes, Span origin, bool copied) {
  if (bytes.empty()) return;
  if (text.size() + bytes.size() > longest_expansion) throw InputError(origin, "macros expand to more than 256 MB");
  // Two minus signs that an expansion brings together must not start a comment.
  if (text.ends_with('-') && bytes.starts_with('-')) text += ' ';
  if (copied || pieces.empty() || pieces.back().copied || pieces.back().origin != origin)
    pieces.push_back({text.size(), origin, copied});
  text += bytes;
}

Preprocessor::Preprocessor(Sources& sources, const Grammar& grammar, const Definitions& overrides, Budget& budget)
    : sources_(sources), grammar_(grammar), budget_(budget) {
  for (const auto& [name, body] : overrides) macros_[name] = {.body = body, .overriding = true};
}

Passage Preprocessor::read(Span file) {
  const std::string_view text = sources_.text(file);
  bool has_directive = false;
  for (std::size_t at = text.find('#'); at != std::string_view::npos && !has_directive; at = text.find('#', at + 1)) {
    const std::size_t before = text.substr(0, at).find_last_not_of(" \t");
    has_directive = before == std::string_view::npos || text[before] == '\n';
  }
  if (!has_directive && macros_.empty()) return {sources_, file, &budget_};
  Output output;
  process(file, output, 0);
  return finish(std::move(output), file);
}

Passage Preprocessor::expand(Span text) {
  if (macros_.empty()) return {sources_, text};
  Output output;
  substitute(sources_.text(text), text, output);
  return finish(std::move(output), text);
}

Passage Preprocessor::finish(Output output, Span origin) {
  output.pieces.push_back({output.text.size(), {origin.source, origin.end, origin.end}, false});
  Passage passage(sources_, sources_.add("", std::move(output.text)), &budget_);
  passage.pieces = std::move(output.pieces);
  return passage;
}

std::vector<std::string> Preprocessor::unused_overrides() const {
  std::vector<std::string> names;
  for (const auto& [name, macro] : macros_) {
    if (macro.overriding && !macro.used) names.push_back(name);
  }
  return names;
}

/// Where `#` also starts a comment, a directive is one of the known words, touching it.
bool Preprocessor::is_directive(std::string_view rest) const {
  constexpr std::array<std::string_view, 10> keywords{"define", "undef", "if",    "ifdef",   "ifndef",
                                                      "elif",   "else",  "endif", "include", "error"};
  return rest.starts_with('#') &&
         (!has_hash_comments() || std::ranges::count(keywords, rest.substr(1, word_length(rest.substr(1)))) > 0);
}

std::size_t Preprocessor::comment_length(std::string_view rest) const {
  // Those languages have free text, in which C's comments mean nothing.
  if (has_hash_comments()) return rest.starts_with('#') ? std::min(rest.find('\n'), rest.size()) : 0;
  if (rest.starts_with("/*")) return length_through(rest, 2, "*/");
  for (const auto& [open, close] : grammar_.block_comments) {
    if (rest.starts_with(open)) return length_through(rest, open.size(), close);
  }
  const auto starts = [&](std::string_view mark) { return rest.starts_with(mark); };
  const bool to_line_end = starts("//") || (std::ranges::any_of(grammar_.line_comments, starts) && !starts("-->"));
  return to_line_end ? std::min(rest.find('\n'), rest.size()) : 0;
}

void Preprocessor::process(Span file, Output& output, int depth) {
  const std::string_view text = sources_.text(file);
  std::vector<Conditional> open;
  std::size_t flushed = 0;
  const auto flush = [&](std::size_t end) {
    if (open.empty() || open.back().active)
      substitute(text.substr(flushed, end - flushed), part(file, flushed, end), output);
  };
  bool line_start = true;
  for (std::size_t at = 0; at < text.size();) {
    if (line_start && is_directive(text.substr(at))) {
      flush(at);
      std::size_t end = at;
      do {
        end = length_through(text, end, "\n");
      } while (end < text.size() && trimmed(text.substr(at, end - at)).ends_with('\\') && text[end] != '\n');
      obey(part(file, at, end), open, output, depth);
      at = flushed = end;
      continue;
    }
    budget_.spend(1);
    line_start = text[at] == '\n' || (line_start && (text[at] == ' ' || text[at] == '\t'));
    at += std::max<std::size_t>(comment_length(text.substr(at)), 1);
  }
  flush(text.size());
  if (!open.empty()) throw InputError(open.back().span, "this is never closed with `#endif`");
}

void Preprocessor::obey(Span line, std::vector<Conditional>& open, Output& output, int depth) {
  std::string plain;
  for (std::string_view rest = sources_.text(line).substr(1); !rest.empty();) {
    const std::size_t skipped = rest.front() == '\\' ? 1 : comment_length(rest);
    plain += skipped > 0 ? ' ' : rest.front();
    rest.remove_prefix(std::max<std::size_t>(skipped, 1));
  }
  const std::string_view keyword = trimmed(plain).substr(0, word_length(trimmed(plain)));
  const std::string_view rest = trimmed(trimmed(plain).substr(keyword.size()));
  if (keyword.starts_with("if") || keyword.starts_with("el") || keyword == "endif")
    return branch(keyword, rest, line, open);
  if (!open.empty() && !open.back().active) return;
  if (keyword == "define") return define(rest, line);
  if (keyword == "undef") {
    if (const auto found = macros_.find(rest); found != macros_.end() && !found->second.overriding)
      macros_.erase(found);
  } else if (keyword == "include") {
    if (rest.size() < 3 || rest.front() != '"' || rest.back() != '"')
      throw InputError(line, "expected `#include \"FILE\"`");
    if (depth >= deepest_inclusion) throw InputError(line, "files include each other without end");
    const std::string path = std::filesystem::path(sources_.name(line)).parent_path() / rest.substr(1, rest.size() - 2);
    process(sources_.add(path, read_file(path, budget_, line) + "\n"), output, depth + 1);
  } else if (keyword == "error") {
    throw InputError(line, std::string(rest));
  } else if (!keyword.empty() && !is_digit(keyword.front()) && keyword != "line" && keyword != "pragma" &&
             keyword != "warning") {
    throw InputError(line, fmt::format("`#{}` is no directive", keyword),
                     fmt::format("a comment starts with `{}`", grammar_.line_comments.front()));
  }
}

void Preprocessor::branch(std::string_view keyword, std::string_view rest, Span line, std::vector<Conditional>& open) {
  if (keyword.starts_with("if")) open.push_back({line, false, !open.empty() && !open.back().active});
  if (open.empty()) throw InputError(line, fmt::format("this `#{}` has no `#if`", keyword));
  if (keyword == "endif") return open.pop_back();
  const auto taken = [&] {
    if (keyword == "ifdef" || keyword == "ifndef") return is_defined(rest) == (keyword == "ifdef");
    if (keyword == "if" || keyword == "elif") return condition(rest, line);
    if (keyword != "else") throw InputError(line, fmt::format("`#{}` is no directive", keyword));
    return true;
  };
  open.back().active = !open.back().settled && taken();
  open.back().settled |= open.back().active;
}

void Preprocessor::define(std::string_view text, Span line) {
  const std::string name(text.substr(0, word_length(text)));
  if (name.empty() || is_digit(name.front())) throw InputError(line, "expected a name after `#define`");
  text.remove_prefix(name.size());
  Macro macro;
  if (text.starts_with('(')) {
    const std::vector<std::string_view> parameters = take_arguments(text, line);
    macro.parameters.emplace(parameters.begin(), parameters.end());
  }
  macro.body = trimmed(text);
  if (!is_defined(name) || !macros_[name].overriding) macros_[name] = std::move(macro);
}

bool Preprocessor::is_defined(std::string_view name) {
  const auto found = macros_.find(name);
  if (found != macros_.end()) found->second.used = true;
  return found != macros_.end();
}

bool Preprocessor::condition(std::string_view text, Span line) {
  std::string plain;
  while (!text.empty()) {
    const std::string_view word = text.substr(0, std::max<std::size_t>(word_length(text), 1));
    text.remove_prefix(word.size());
    if (word != "defined") {
      plain += word;
      continue;
    }
    text = trimmed(text);
    std::string_view name = text.substr(0, word_length(text));
    text.remove_prefix(name.size());
    if (name.empty() && text.starts_with('(')) name = take_arguments(text, line).front();
    plain += is_defined(name) ? " 1 " : " 0 ";
  }
  return c_condition_holds(substituted(plain, line), line);
}

std::string Preprocessor::substituted(std::string_view text, Span origin) {
  handle(text.size(), origin);
  const auto level = deeper(nesting_, origin);
  Output output;
  substitute(text, origin, output);
  return std::move(output.text);
}

/// Macros that double at each level are stopped long before they fill the text, even if they come to nothing.
void Preprocessor::handle(std::size_t bytes, Span use) {
  budget_.spend(bytes / 8);
  handled_ = bytes + (nesting_ > 0 ? handled_ : 0);
  if (handled_ > costliest_use) throw InputError(use, "expanding this macro goes through more than 16 MB of text");
}

void Preprocessor::substitute(std::string_view text, Span origin, Output& output) {
  // Inside an expansion the text is not the user's, and all of it stands at the macro's use.
  const auto place = [&](std::size_t begin, std::size_t end) {
    return nesting_ > 0 ? origin : part(origin, begin, end);
  };
  std::size_t flushed = 0;
  const auto skip = [&](std::size_t begin, std::size_t end) {
    output.append(text.substr(flushed, begin - flushed), place(flushed, begin), nesting_ == 0);
    return flushed = end;
  };
  for (std::size_t at = 0; at < text.size();) {
    budget_.spend(1);
    std::string_view rest = text.substr(at);
    if (const std::size_t comment = comment_length(rest); comment > 0) {
      at = skip(at, at + comment);
      output.append(" ", place(at - comment, at), false);
      continue;
    }
    const std::string_view word =
        rest.substr(0, rest.front() == '"' && !has_hash_comments() ? length_through(rest, 1, "\"")
                                                                   : std::max<std::size_t>(word_length(rest), 1));
    rest.remove_prefix(word.size());
    const auto found = is_letter(word.front()) ? macros_.find(word) : macros_.end();
    if (found == macros_.end() || found->second.expanding ||
        (found->second.parameters && !trimmed(rest).starts_with('('))) {
      at += word.size();
      continue;
    }
    Macro& macro = found->second;
    std::vector<std::string_view> arguments;
    if (macro.parameters) {
      rest.remove_prefix(rest.find('('));
      arguments = take_arguments(rest, place(at, at + word.size()));
    }
    const Span use = place(at, text.size() - rest.size());
    const std::string body = instantiate(macro, arguments, use);
    const Scoped expanding(macro.expanding, true);
    macro.used = true;
    at = skip(at, text.size() - rest.size());
    handle(body.size(), use);
    const auto level = deeper(nesting_, use);
    substitute(body, use, output);
  }
  skip(text.size(), text.size());
}

std::string Preprocessor::instantiate(const Macro& macro, const std::vector<std::string_view>& arguments, Span origin) {
  if (!macro.parameters) return macro.body;
  const std::vector<std::string>& parameters = *macro.parameters;
  if (arguments.size() != parameters.size()) {
    throw InputError(
        origin, fmt::format("this macro takes {}, not {}", counted(parameters.size(), "argument"), arguments.size()));
  }
  std::string result;
  bool pasting = false;
  for (std::string_view rest = macro.body; !rest.empty();) {
    const std::string_view word = rest.substr(0, std::max<std::size_t>(word_length(rest), 1));
    rest.remove_prefix(word.size());
    const bool pasted = std::exchange(pasting, trimmed(rest).starts_with("##")) || pasting;
    if (pasting) rest = trimmed(trimmed(rest).substr(2));
    const auto index = static_cast<std::size_t>(std::ranges::find(parameters, word) - parameters.begin());
    if (index < parameters.size() && result.ends_with('-') && arguments[index].starts_with('-')) result += ' ';
    result += index == parameters.size() ? std::string(word)
              : pasted                   ? std::string(arguments[index])
                                         : substituted(arguments[index], origin);
    if (result.size() > costliest_use) handle(result.size(), origin);
  }
  return result;
}

}  // namespace quia
