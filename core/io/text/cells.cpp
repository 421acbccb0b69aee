#include "core/io/text/cells.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>

namespace stipple {
namespace {

bool isBlank(char c) {
    return c == ' ' || c == '\t';
}

template <typename Number>
std::optional<Number> parseWhole(std::string_view text) {
    Number value{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
    return value;
}

std::string_view unquoted(std::string_view cell) {
    const bool quoted = cell.size() >= 2 && (cell[0] == '"' || cell[0] == '\'') && cell.back() == cell[0];
    return quoted ? cell.substr(1, cell.size() - 2) : cell;
}

/// Where the cell that starts at `at` ends. Separators inside double quotes belong to it.
std::size_t cellEnd(std::string_view line, std::size_t at, char separator) {
    while (at < line.size() && line[at] == ' ') ++at;
    while (at < line.size() && line[at] == '"') {
        const std::size_t closing = line.find('"', at + 1);
        if (closing == std::string_view::npos) break;
        at = closing + 1;
    }
    while (at < line.size() && line[at] != separator && (separator != ' ' || line[at] != '\t')) ++at;
    return at;
}

}  // namespace

std::string lowerCase(std::string_view text) {
    std::string lower(text);
    for (char& c : lower) c = lowerCase(c);
    return lower;
}

std::string_view trimmed(std::string_view text) {
    while (!text.empty() && isBlank(text.front())) text.remove_prefix(1);
    while (!text.empty() && isBlank(text.back())) text.remove_suffix(1);
    return text;
}

std::string textCell(const std::string& text) {
    const std::size_t first = text.find_first_not_of(" \t\r\n");
    const bool formula =
        first != std::string::npos && std::string_view("=+-@").find(text[first]) != std::string_view::npos;
    std::string cell = formula ? "\"'" : "\"";
    for (const char letter : text) cell.append(letter == '"' ? 2 : 1, letter);
    return cell + '"';
}

std::string excerpt(std::string_view text) {
    constexpr std::size_t longest = 100;
    std::string shown(text.substr(0, longest));
    std::ranges::replace_if(shown, [](unsigned char c) { return c < ' ' && c != '\t'; }, '?');
    return text.size() > longest ? shown + "..." : shown;
}

bool holdsNoData(std::string_view line) {
    if (!line.empty() && (isDigit(line[0]) || line[0] == '-')) return false;
    const std::size_t first = line.find_first_not_of(" \t,;\"\x1A");
    if (first == std::string_view::npos) return true;
    line = trimmed(line);
    // A spreadsheet's #DIV/0! or #N/A is a faulty value, and to skip its row would lose a point unseen.
    const std::string_view word = line.substr(0, line.find_first_of(" \t,;"));
    const bool faultyValue =
        word.size() > 2 && (word.ends_with('!') || word.ends_with('?') || word == "#N/A" || word == "#NV");
    return (line.starts_with('#') && !faultyValue) || line.starts_with("//");
}

void splitCells(std::string_view line, char separator, Cells& cells) {
    for (std::size_t at = 0; at <= line.size(); ++at) {
        if (separator == ' ') {
            while (at < line.size() && isBlank(line[at])) ++at;
            if (at == line.size()) return;
        }
        const std::size_t end = cellEnd(line, at, separator);
        cells.push_back(unquoted(trimmed(line.substr(at, end - at))));
        at = end;
    }
}

Cells cellsOf(std::string_view line, char separator) {
    Cells cells;
    splitCells(line, separator, cells);
    while (!cells.empty() && cells.back().empty()) cells.pop_back();
    return cells;
}

char guessSeparator(std::string_view line) {
    char best = ' ';
    std::pair<std::size_t, std::ptrdiff_t> bestScore{0, 0};
    for (const char separator : {';', '\t', ' ', ','}) {
        if (separator != ' ' && line.find(separator) == std::string_view::npos) continue;
        const Cells cells = cellsOf(line, separator);
        const std::size_t numbers = countNumbers(cells);
        const auto filled = std::ranges::count_if(cells, [](std::string_view cell) { return !cell.empty(); });
        if (const std::pair score{numbers, -filled}; score > bestScore) {
            best = separator;
            bestScore = score;
        }
    }
    return best;
}

std::optional<double> parseNumber(std::string_view cell) {
    cell = trimmed(cell);
    if (cell.starts_with('+')) cell.remove_prefix(1);
    if (const auto value = parseWhole<double>(cell)) return value;

    std::array<char, 64> copy;
    const std::size_t comma = cell.find(',');
    if (comma == std::string_view::npos || comma == 0 || comma + 1 == cell.size() ||
        cell.size() > copy.size()) {
        return std::nullopt;
    }
    std::ranges::replace_copy(cell, copy.begin(), ',', '.');
    return parseWhole<double>({copy.data(), cell.size()});
}

std::optional<std::uint64_t> parseCount(std::string_view cell) {
    return parseWhole<std::uint64_t>(cell);
}

std::size_t countNumbers(const Cells& cells) {
    return std::ranges::count_if(cells, [](std::string_view cell) { return parseNumber(cell).has_value(); });
}

std::optional<double> NumberParser::parse(std::string_view cell) {
    const auto value = parseNumber(cell);
    const auto* mark = std::ranges::find_if(cell, [](char c) { return c == '.' || c == ','; });
    if (!value || mark == cell.end()) return value;
    if (mark_ == 0) mark_ = *mark;
    return *mark == mark_ ? value : std::nullopt;
}

std::string NumberParser::complaint(std::string_view cell) {
    if (cell.empty()) return "a value is missing";
    if (!parseNumber(cell)) return fmt::format("\"{}\" is not a number", excerpt(cell));
    return fmt::format("\"{}\" is ambiguous, because the file has both decimal points and decimal commas",
                       cell);
}

}  // namespace stipple
