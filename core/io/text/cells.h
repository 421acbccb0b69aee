#pragma once

// Rows of text as people and spreadsheets save them. Nothing here depends on the locale.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace stipple {

constexpr bool isDigit(char c) {
    return c >= '0' && c <= '9';
}
constexpr char lowerCase(char c) {
    return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
}
std::string lowerCase(std::string_view text);
std::string_view trimmed(std::string_view text);
/// A short, printable piece of `text` for a message.
std::string excerpt(std::string_view text);
/// In quotes, for CSV. Text that a spreadsheet would run as a formula gets a leading apostrophe.
std::string textCell(const std::string& text);

/// Blank, nothing but separators, or a comment that starts with # or //.
bool holdsNoData(std::string_view line);

using Cells = std::vector<std::string_view>;

/// Appends the cells of `line`, without quotes or padding. A space as `separator` means any run of blanks.
void splitCells(std::string_view line, char separator, Cells& cells);
/// The same, without the empty cells that pad a spreadsheet's row.
Cells cellsOf(std::string_view line, char separator = ' ');

/// The separator that finds the most numbers in `line`.
char guessSeparator(std::string_view line);

/// With a decimal point or a decimal comma.
std::optional<double> parseNumber(std::string_view cell);
std::optional<std::uint64_t> parseCount(std::string_view cell);
std::size_t countNumbers(const Cells& cells);

/// Parses the numbers of one file, which must agree on their decimal mark: beside 0.5, 1,234 may be either
/// about one or about a thousand.
class NumberParser {
public:
    std::optional<double> parse(std::string_view cell);
    /// Why parse() returned nothing.
    static std::string complaint(std::string_view cell);

private:
    char mark_ = 0;
};

}  // namespace stipple
