#include "core/io/poses/number_rows.h"

#include "core/io/arrays/npy.h"
#include "core/io/paths.h"
#include "core/io/text/cells.h"
#include "core/io/text/line_reader.h"

namespace stipple {
namespace {

constexpr std::size_t mostRows = 20'000'000;

std::vector<NumberRow> rowsOfArray(const Path& file) {
    const NpyArray array = openNpy(wholeFile(file));
    if (array.rows > mostRows) failIn(file, "has more than {} rows", mostRows);
    NpyReader reader(array);
    std::vector<NumberRow> rows;
    while (rows.size() < array.rows) {
        std::vector<double> numbers = reader.numbers(1);
        rows.push_back({rows.size() + 1, fmt::format("{}", numbers[0]), false, std::move(numbers)});
    }
    return rows;
}

}  // namespace

std::vector<NumberRow> readNumberRows(const Path& file, bool oneColumn, bool textAsNan) {
    if (extensionOf(file) == ".npy") return rowsOfArray(file);
    std::vector<NumberRow> rows;
    LineReader lines(file);
    NumberParser parser;
    char separator = ' ';
    while (const auto line = lines.next()) {
        if (holdsNoData(line->text)) continue;
        if (rows.empty()) separator = oneColumn ? ';' : guessSeparator(line->text);
        Cells cells = cellsOf(line->text, separator);
        if (rows.empty() && 2 * countNumbers(cells) <= cells.size()) continue;
        if (!oneColumn && cells.size() < 3) cells = cellsOf(line->text, guessSeparator(line->text));
        if (cells.empty()) continue;
        if (rows.size() == mostRows) failIn(file, "has more than {} rows", mostRows);

        NumberRow& row =
            rows.emplace_back(line->number, std::string(cells[0]), !oneColumn && !parseNumber(cells[0]));
        for (const std::string_view cell : std::span(cells).subspan(row.named ? 1 : 0)) {
            const auto number = parser.parse(cell);
            if (!number && !textAsNan)
                failIn(file, "line {}: {}", line->number, NumberParser::complaint(cell));
            row.numbers.push_back(number.value_or(std::nan("")));
        }
    }
    return rows;
}

}  // namespace stipple
