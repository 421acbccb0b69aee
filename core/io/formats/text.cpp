// Delimited text with or without a header: CSV, XYZ, PTS, Semantic3D and S3DIS.

#include <fmt/format.h>

#include <algorithm>

#include "core/io/ambiguity.h"
#include "core/io/formats/formats.h"
#include "core/io/formats/text_columns.h"
#include "core/io/paths.h"
#include "core/io/table/plain_cloud.h"
#include "core/io/text/cells.h"

namespace stipple {
namespace {

constexpr std::size_t sampledLines = 1000;
/// How far down a header may come after lines that look like data, such as a date in the title.
constexpr std::size_t longestTitle = 30;

struct TopLine {
    std::string text;
    TextPlace place;
};

struct HeaderLine {
    Row names;
    char separator = ' ';
    /// In the file, just after the last name.
    std::uint64_t end = 0;
    bool quoted = false;
};

HeaderLine headerOf(const TopLine& line, char separator) {
    std::string_view text = trimmed(line.text);
    text.remove_prefix(std::min(text.find_first_not_of("#/%"), text.size()));
    const Cells cells = cellsOf(text, separator);
    if (cells.empty() || countNumbers(cells) * 2 >= cells.size()) return {};
    const std::size_t end = afterCell(line.text, cells.back());
    return {{cells.begin(), cells.end()}, separator, line.place.offset + end, line.text[end - 1] == '"'};
}

/// Ouster's tools number each return's position: X1 (m), X2 (m).
void nameFirstReturn(Row& names) {
    for (std::string& name : names) {
        const std::string plain = plainName(name);
        if (plain == "x1" || plain == "y1" || plain == "z1") name.erase(name.find('1'), 1);
    }
}

bool looksLikeData(const TopLine& line) {
    if (holdsNoData(line.text)) return false;
    const Cells cells = cellsOf(line.text, guessSeparator(line.text));
    return countNumbers(cells) >= 3 && countNumbers(cells) * 2 > cells.size();
}

/// The top of a file: a title, perhaps a header, and the first rows.
class Top {
public:
    Top(const Path& file, Edition edition) : edition_(edition) {
        LineReader reader(file);
        while (const auto line = reader.next()) {
            if (lines_.empty()) ending = line->ending.empty() ? "\n" : line->ending;
            if (line->text.find('\0') != std::string_view::npos)
                failIn(file, "line {}: not text", line->number);
            if (!trimmed(line->text).empty())
                lines_.push_back({std::string(line->text), {line->offset, line->number - 1}});
            if (lines_.size() == sampledLines) break;
        }
        findFirstRow();
        if (first_ == lines_.size()) failIn(file, "no points: no line has numbers for x, y and z");
        start = lines_[first_].place;
        chooseSeparator();
        if (header.names.empty()) takeUnknownHeader();
        for (std::size_t i = first_; i < lines_.size(); ++i) {
            const Cells cells = cellsOf(lines_[i].text, separator);
            if (!holdsNoData(lines_[i].text) && cells.size() > 1)
                rows.emplace_back(cells.begin(), cells.end());
        }
        if (rows.empty() || (header.names.empty() && rows[0].size() < 3)) {
            failIn(file, "line {} has too few values for x, y and z", start.linesBefore + 1);
        }
    }

    /// The line above the first row, if it is one whole number.
    const TopLine* countLine() const {
        const Cells cells = first_ == 0 ? Cells{} : cellsOf(lines_[first_ - 1].text, separator);
        return cells.size() == 1 && parseCount(cells[0]) ? &lines_[first_ - 1] : nullptr;
    }

    HeaderLine header;
    TextPlace start;
    char separator = ' ';
    std::string ending;
    std::vector<Row> rows;

private:
    void findFirstRow() {
        const auto firstData =
            static_cast<std::size_t>(std::ranges::find_if(lines_, looksLikeData) - lines_.begin());
        std::size_t afterHeader = 0;
        for (std::size_t i = 0; i < std::min(lines_.size(), std::max(firstData, longestTitle)); ++i) {
            if (i > firstData && (afterHeader > 0 || holdsNoData(lines_[i].text))) continue;
            for (const char candidate : {';', '\t', ',', ' '}) {
                HeaderLine found = headerOf(lines_[i], candidate);
                if (edition_ != Edition::First && !namesPosition(found.names)) nameFirstReturn(found.names);
                if (!namesPosition(found.names)) continue;
                header = std::move(found);
                afterHeader = i + 1;
                break;
            }
        }
        // Below a header only units may come before the rows, and a faulty first row is still a row.
        const auto isRow = [&](const TopLine& line) {
            const Cells cells = cellsOf(line.text, guessSeparator(line.text));
            const std::size_t numbers = holdsNoData(line.text) ? 0 : countNumbers(cells);
            return afterHeader > 0 ? numbers > 0 && cells.size() > 1
                                   : numbers > 1 && numbers * 2 > cells.size();
        };
        first_ =
            std::find_if(lines_.begin() + static_cast<std::ptrdiff_t>(afterHeader), lines_.end(), isRow) -
            lines_.begin();
    }

    void chooseSeparator() {
        const std::string& row = lines_[first_].text;
        separator = guessSeparator(row);
        if (header.separator != ' ' && row.find(header.separator) != std::string::npos)
            separator = header.separator;
        // Tabs that only align columns come in runs.
        if (separator == '\t' && header.separator != '\t' && cellsOf(row, '\t') != cellsOf(row))
            separator = ' ';
    }

    /// A line of text with a cell for each column names them, unless it is a title of three words.
    void takeUnknownHeader() {
        if (first_ == 0 || holdsNoData(lines_[first_ - 1].text)) return;
        HeaderLine above = headerOf(lines_[first_ - 1], separator);
        const std::size_t width = cellsOf(lines_[first_].text, separator).size();
        if (above.names.size() == width && (separator != ' ' || width > 3)) header = std::move(above);
    }

    Edition edition_;
    std::vector<TopLine> lines_;
    std::size_t first_ = 0;
};

void checkCount(const Path& file, const TextRows::Census& census, const Top& top, const Row& names,
                SourceOptions options) {
    if (census.announced == census.rows || options.ignoreCount) return;
    const std::string cause =
        fmt::format("line {}: the count line claims {} points, but {} rows follow",
                    top.countLine()->place.linesBefore + 1, census.announced, census.rows);
    if (census.announced > census.rows) failIn(file, "{}: it is truncated", cause);
    options.ignoreCount = true;
    Reading reading{fmt::format("all {} rows", census.rows), "--ignore-count", std::move(options), {names}};
    std::copy_n(top.rows.begin(), std::min<std::size_t>(top.rows.size(), 8),
                std::back_inserter(reading.preview));
    throw Ambiguous(file, cause, {reading});
}

/// A file with no header gets one, as a comment, or nothing would tell its labels from intensities.
auto headerInsertions(const Top& top, const Row& names) {
    return [header = top.header, start = top.start, separator = top.separator, ending = top.ending,
            names](std::span<const Field> added) -> std::map<std::uint64_t, std::string> {
        if (added.empty()) return {};
        const char between = header.names.empty() ? separator : header.separator;
        std::string text;
        for (const Field& field : added)
            text += between + (header.quoted ? '"' + field.name + '"' : field.name);
        if (!header.names.empty()) return {{header.end, text}};
        return {
            {start.offset, fmt::format("# {}{}{}", fmt::join(names, std::string(1, between)), text, ending)}};
    };
}

}  // namespace

std::unique_ptr<Cloud> openText(const Path& file, const SourceOptions& options, const Progress& progress) {
    const Top top(file, options.edition);
    const bool pts = extensionOf(file) == ".pts";
    const bool hasSideFile = !findCompanion(file.parent_path(), file, ".labels").empty();
    const Row names = nameColumns(file, top.header.names, top.rows, pts || hasSideFile, options);

    PlainBody body{.rows = {file, top.start, top.separator}, .layout = {Layout::Encoding::Text}};
    for (const std::string& name : names) body.layout.add(name, Scalar::Float64);
    if (top.header.names.empty()) body.layout.guessedColumns = fmt::format("{}", fmt::join(names, ","));
    for (const Field* axis : positionFields(body.layout)) {
        const auto lacks = [&](const Row& row) {
            return row.size() <= axis->position || row[axis->position].empty();
        };
        const bool wholeFile = top.rows.size() < sampledLines / 2;
        if (wholeFile && std::ranges::all_of(top.rows, lacks))
            failIn(file, "its column {} has no values", excerpt(axis->name));
    }
    body.rows.hasCountLines = pts && top.countLine();
    if (body.rows.hasCountLines) body.rows.start = top.countLine()->place;
    const TextRows::Census census = body.rows.count(progress);
    if (body.rows.hasCountLines) checkCount(file, census, top, names, options);
    body.records = census.rows;
    body.end = census.end;
    body.headerInsertions = headerInsertions(top, names);
    // The columns of PTS and Semantic3D are fixed.
    const bool semantic3d = extensionOf(file) == ".txt" && names.size() == 7 && names[4] == "red";
    if (top.header.names.empty() && (pts || semantic3d)) body.sideExtension = ".labels";
    return std::make_unique<PlainCloud>(std::move(body), options);
}

}  // namespace stipple
