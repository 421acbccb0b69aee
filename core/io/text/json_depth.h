#pragma once

#include <exception>
#include <string_view>

namespace stipple {

inline constexpr int deepestJson = 32;
/// A parsed value takes up to a hundred bytes, however short its text.
inline constexpr std::size_t mostJsonValues = 8'100'000;

/// Throws Error for text that is nested deeper than deepestJson, or has more than mostJsonValues. Call it
/// before parsing: copying or printing a JSON value recurses, and the parser's own way to watch the depth
/// takes quadratic time on long lists.
void checkJsonDepth(std::string_view text);

/// Its message, without the code that the JSON library puts before its own.
std::string_view causeOf(const std::exception& error);

}  // namespace stipple
