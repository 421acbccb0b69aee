#include "core/io/table/text_block.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/io/text/cells.h"

namespace stipple {
namespace {

constexpr std::size_t largestBlockText = 16 << 20;

std::optional<std::uint64_t> announcedRows(const TextRows& rows, std::string_view line) {
    if (!rows.hasCountLines) return std::nullopt;
    return parseCount(trimmed(line.substr(0, line.find_last_not_of(" \t,;") + 1)));
}

class TextBlock final : public Block {
public:
    TextBlock(const TextRows& rows, std::size_t width) : rows_(rows), width_(width) {}

    /// Takes the next `count` rows, or fewer if they are very long.
    void load(LineReader& lines, std::size_t count) {
        text_.clear();
        cells_.clear();
        lineNumbers_.clear();
        std::vector<std::pair<std::size_t, std::size_t>> places;
        while (places.size() < count && (places.empty() || text_.size() < largestBlockText)) {
            const auto line = lines.next();
            if (!line) failIn(rows_.file, "truncated: it ends after line {}", lines.place().linesBefore);
            if (!holdsNoData(line->text) && !announcedRows(rows_, line->text)) {
                places.emplace_back(text_.size(), line->text.size());
                lineNumbers_.push_back(line->number);
            }
            text_.append(line->text).append(line->ending);
        }
        for (std::size_t row = 0; row < places.size(); ++row) {
            splitCells(std::string_view(text_).substr(places[row].first, places[row].second), rows_.separator,
                       cells_);
            while (cells_.size() > (row + 1) * width_ && cells_.back().empty()) cells_.pop_back();
            if (cells_.size() == (row + 1) * width_) continue;
            failIn(rows_.file, "line {} has {} values, but there are {} columns: \"{}\"", lineNumbers_[row],
                   cells_.size() - row * width_, width_,
                   excerpt(std::string_view(text_).substr(places[row].first, places[row].second)));
        }
    }

    std::size_t size() const override { return lineNumbers_.size(); }

    void get(const Field& field, std::span<double> values) const override {
        for (std::size_t row = 0; row < values.size(); ++row) {
            const std::string_view text = cell(row, field.position);
            const auto value = text.empty() ? std::nan("") : parser_.parse(text);
            if (!value) {
                failIn(rows_.file, "line {}, column {}: {}", lineNumbers_[row], excerpt(field.name),
                       NumberParser::complaint(text));
            }
            values[row] = *value;
        }
    }

    void getPacked(const Field& field, std::span<double> values) const override {
        get(field, values);
        for (std::size_t row = 0; row < values.size(); ++row) {
            // Some programs print the four bytes as a whole number, and some as the float that they spell.
            const bool whole = parseCount(cell(row, field.position)) && values[row] <= 0xFFFFFFFF;
            if (!whole) values[row] = std::bit_cast<std::uint32_t>(static_cast<float>(values[row]));
        }
    }

    void write(std::size_t, std::span<const Change> changes, std::string& out) const override {
        std::vector<Change> ordered(changes.begin(), changes.end());
        std::ranges::sort(ordered, {}, [](const Change& change) { return change.field->position; });
        std::size_t copied = 0;
        const auto copyUpTo = [&](std::size_t end) {
            if (end > copied) out.append(text_, copied, end - copied);
            copied = std::max(copied, end);
        };
        for (std::size_t row = 0; row < size(); ++row) {
            for (const auto& [field, values] : ordered) {
                if (std::isnan(values[row])) continue;
                if (field->position < width_) {
                    const std::string_view old = cell(row, field->position);
                    copyUpTo(old.data() - text_.data());
                    copied += old.size();
                } else {
                    copyUpTo(afterCell(text_, cell(row, width_ - 1)));
                    out += rows_.separator;
                }
                out += std::to_string(std::llround(values[row]));
            }
        }
        copyUpTo(text_.size());
    }

private:
    std::string_view cell(std::size_t row, std::size_t column) const { return cells_[row * width_ + column]; }

    const TextRows& rows_;
    std::size_t width_;
    std::string text_;
    /// Views of text_, row by row.
    Cells cells_;
    std::vector<std::uint64_t> lineNumbers_;
    /// Remembers the file's decimal mark from block to block.
    mutable NumberParser parser_;
};

}  // namespace

TextRows::Census TextRows::count(const Progress& progress, std::uint64_t limit) const {
    Census census{.end = start};
    LineReader lines(file, start);
    while (census.rows < limit) {
        const auto line = lines.next();
        if (!line) break;
        if (holdsNoData(line->text)) continue;
        if (const auto announced = announcedRows(*this, line->text)) {
            census.announced += *announced;
            continue;
        }
        if (++census.rows % blockRecords == 0) progress.throwIfCancelled();
        census.end = lines.place();
    }
    return census;
}

void TextRows::visit(std::uint64_t count, const Layout& layout, const BlockVisitor& visitor) const {
    LineReader lines(file, start);
    TextBlock block(*this, layout.width);
    for (std::uint64_t done = 0; done < count; done += block.size()) {
        block.load(lines, std::min<std::uint64_t>(blockRecords, count - done));
        visitor(block);
    }
}

std::size_t afterCell(std::string_view text, std::string_view cell) {
    const std::size_t end = cell.data() + cell.size() - text.data();
    const bool quoted = end < text.size() && (text[end] == '"' || text[end] == '\'');
    return quoted ? end + 1 : end;
}

}  // namespace stipple
