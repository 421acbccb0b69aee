#include <pcl/io/lzf.h>

#include <algorithm>
#include <limits>

#include "core/io/formats/formats.h"
#include "core/io/formats/headers.h"
#include "core/io/poses/pose_file.h"
#include "core/io/table/binary_block.h"
#include "core/io/table/plain_cloud.h"
#include "core/io/text/cells.h"

namespace stipple {
namespace {

constexpr std::size_t mostElements = 1 << 20;
/// LZF spends at least 3 bytes on each 264.
constexpr std::uint64_t bestLzfRatio = 88;
/// Compressed data is unpacked whole.
constexpr std::uint64_t largestUnpacked = std::uint64_t{2} << 30;
/// Compressed data starts with its two sizes.
constexpr std::size_t lzfPrefix = 8;

char typeLetter(Scalar type) {
    return visitScalar(type, []<typename Value>(Value) {
        return std::is_floating_point_v<Value> ? 'F' : std::is_signed_v<Value> ? 'I' : 'U';
    });
}

/// What a field adds to each of the header's lists.
std::vector<std::pair<std::string, std::string>> listItems(const Field& field) {
    return {{"FIELDS", field.name},
            {"SIZE", std::to_string(sizeOf(field.type))},
            {"TYPE", std::string(1, typeLetter(field.type))},
            {"COUNT", "1"}};
}

class Header {
public:
    explicit Header(const Path& file) : file_(file) {
        LineReader lines(file);
        while (!entries_.contains("data")) {
            const auto line = lines.next();
            if (!line || line->number > 10'000)
                failIn(file, "not a PCD file, or truncated: its header has no DATA line");
            const Cells cells = cellsOf(line->text);
            if (cells.empty() || holdsNoData(line->text)) continue;
            const std::string key = lowerCase(cells[0]);
            entries_[key == "columns" ? "fields" : key] = {
                {cells.begin() + 1, cells.end()}, line->offset + afterCell(line->text, cells.back())};
            body = lines.place();
        }
    }

    std::string encoding() const { return lowerCase(values("data", 1)[0]); }

    std::uint64_t points() const {
        const bool sized = entries_.contains("width");
        const std::uint64_t width = sized ? number("width") : 0,
                            height = entries_.contains("height") ? number("height") : 1;
        if (!entries_.contains("points") && sized) return width * height;
        if (sized && static_cast<double>(width) * static_cast<double>(height) >
                         static_cast<double>(number("points"))) {
            failIn(file_, "WIDTH x HEIGHT claims {} x {} points, but POINTS is {}", width, height,
                   number("points"));
        }
        return number("points");
    }

    Layout layout(Layout::Encoding encoding, bool withPadding = true) const {
        if (!entries_.contains("fields")) failIn(file_, "its header has no FIELDS line");
        const std::vector<std::string>& names = entries_.at("fields").values;
        const auto list = [&](const char* key, const char* usual) {
            return entries_.contains(key) ? values(key, names.size())
                                          : std::vector<std::string>(names.size(), usual);
        };
        const auto sizes = list("size", "4"), types = list("type", "F"), counts = list("count", "1");
        Layout layout{.encoding = encoding, .viewpoint = viewpoint()};
        if (entries_.contains("width") && number("width") < points()) layout.imageWidth = number("width");
        for (std::size_t i = 0; i < names.size(); ++i) {
            const auto count = parseCount(counts[i]);
            if (!count || *count > mostElements)
                failIn(file_, "field {} has a COUNT of {}", excerpt(names[i]), excerpt(counts[i]));
            if (withPadding || names[i] != "_")
                layout.add(names[i], scalarOf(names[i], types[i], sizes[i]), *count);
        }
        if (layout.width == 0) failIn(file_, "no x, y, z fields; it has none at all");
        return layout;
    }

    std::map<std::uint64_t, std::string> insertionsFor(std::span<const Field> added) const {
        std::map<std::uint64_t, std::string> insertions;
        for (const Field& field : added) {
            for (const auto& [key, item] : listItems(field)) {
                if (const auto entry = entries_.find(lowerCase(key)); entry != entries_.end()) {
                    insertions[entry->second.end] += ' ' + item;
                } else if (key != "COUNT") {
                    failIn(file_,
                           "a field cannot be added to a header with no {} line; export to another format",
                           key);
                }
            }
        }
        return insertions;
    }

    TextPlace body;

private:
    struct Entry {
        std::vector<std::string> values;
        /// In the file, just after the last value.
        std::uint64_t end = 0;
    };

    const std::vector<std::string>& values(const std::string& key, std::size_t count) const {
        const auto entry = entries_.find(key);
        if (entry == entries_.end() || entry->second.values.size() != count) {
            failIn(file_, "its header needs a \"{}\" line with {} values", key, count);
        }
        return entry->second.values;
    }

    /// x, y, z, and a quaternion with w first.
    Pose viewpoint() const {
        const auto entry = entries_.find("viewpoint");
        if (entry == entries_.end() || entry->second.values.size() != 7) return {};
        std::array<double, 7> v{};
        std::ranges::transform(entry->second.values, v.begin(), [](const std::string& text) {
            const double value = parseNumber(text).value_or(0);
            return std::isfinite(value) ? value : 0;
        });
        return poseFromQuaternion({v[0], v[1], v[2]}, {v[4], v[5], v[6], v[3]});
    }

    std::uint64_t number(const std::string& key) const {
        const auto value = parseCount(values(key, 1)[0]);
        if (!value) failIn(file_, "its header's \"{}\" is not a number of points", key);
        return *value;
    }

    Scalar scalarOf(const std::string& name, const std::string& letter, const std::string& size) const {
        for (int i = 0; i <= static_cast<int>(Scalar::Float64); ++i) {
            const auto type = static_cast<Scalar>(i);
            if (lowerCase(letter) == std::string(1, lowerCase(typeLetter(type))) &&
                parseCount(size) == sizeOf(type))
                return type;
        }
        failIn(file_, "field {} has an unknown TYPE {} of SIZE {}", excerpt(name), excerpt(letter),
               excerpt(size));
    }

    Path file_;
    std::map<std::string, Entry> entries_;
};

class CompressedPcd final : public Cloud {
public:
    CompressedPcd(const Path& path, const Header& header, const SourceOptions& options)
        : Cloud(path), header_(header) {
        const File file(path, File::Mode::Read);
        const std::uint64_t points = header.points(), start = header.body.offset + lzfPrefix;
        if (points == 0) {
            describe(header.layout(Layout::Encoding::LittleEndian), 0, options);
            return;
        }
        const std::string sizes = readBytes(file, header.body.offset, start);
        packedSize_ = load<std::uint32_t>(&sizes[0]);
        const std::uint64_t plainSize = load<std::uint32_t>(&sizes[4]);
        if (start + packedSize_ > file.size())
            failIn(path, "truncated: its compressed data ends {} bytes too early",
                   start + packedSize_ - file.size());
        // PCL leaves padding out of the data, even where the header lists it.
        Layout layout = header.layout(Layout::Encoding::LittleEndian);
        if (plainSize != points * layout.width) layout = header.layout(Layout::Encoding::LittleEndian, false);
        if (points > plainSize || plainSize != points * layout.width ||
            plainSize > packedSize_ * bestLzfRatio) {
            failIn(path,
                   "truncated or damaged: the header claims {} points, but the compressed data holds {}",
                   points, std::min(plainSize, packedSize_ * bestLzfRatio) / layout.width);
        }
        if (plainSize > largestUnpacked)
            failIn(path, "its data unpacks to more than {} GB; save it as binary", largestUnpacked >> 30);
        describe(std::move(layout), points, options);
    }

    void visit(std::uint32_t count, const BlockVisitor& visitor) const override {
        if (count == 0) return;
        const std::uint64_t start = header_.body.offset + lzfPrefix;
        const std::string packed = readBytes(File(path(), File::Mode::Read), start, start + packedSize_);
        std::string columns(records() * layout().width, '\0'), rows;
        if (pcl::lzfDecompress(packed.data(), packed.size(), columns.data(), columns.size()) !=
            columns.size()) {
            failIn(path(), "its compressed data is damaged");
        }
        for (std::size_t first = 0; first < count; first += blockRecords) {
            rows.resize(std::min(blockRecords, count - first) * layout().width);
            forEachValue(layout(), first, rows.size(),
                         [&](std::size_t inRows, std::size_t inColumns, std::size_t size) {
                             std::memcpy(&rows[inRows], &columns[inColumns], size);
                         });
            visitBinaryRecords(rows, layout(), visitor);
        }
    }

    void rewrite(std::span<const Field> added, const BlockWriter& writer, OutputFile& out) const override {
        Layout wider = layout();
        for (const Field& field : added) wider.add(field.name, field.type);
        if (records() * wider.width > std::numeric_limits<std::uint32_t>::max() / 2) {
            failIn(path(), "too large to compress again; export to another format");
        }
        std::string columns(records() * wider.width, '\0'), rows;
        std::size_t first = 0;
        visit(records(), [&](const Block& block) {
            rows.clear();
            writer(block, rows);
            forEachValue(wider, first, rows.size(),
                         [&](std::size_t inRows, std::size_t inColumns, std::size_t size) {
                             std::memcpy(&columns[inColumns], &rows[inRows], size);
                         });
            first += block.size();
        });
        std::string packed(lzfPrefix + columns.size() * 3 / 2 + 64, '\0');
        const std::uint32_t size =
            pcl::lzfCompress(columns.data(), columns.size(), &packed[lzfPrefix], packed.size() - lzfPrefix);
        if (size == 0) failIn(path(), "cannot compress its records");
        store(&packed[0], size);
        store(&packed[4], static_cast<std::uint32_t>(columns.size()));
        out.copy(File(path(), File::Mode::Read), header_.body.offset, header_.insertionsFor(added));
        out.append(std::string_view(packed).substr(0, lzfPrefix + size));
    }

private:
    /// The data holds each field for all points in turn. Gives the offsets of each value in `rowBytes` of
    /// records, from record `first` on, and in that data.
    template <typename Copy>
    void forEachValue(const Layout& fields, std::size_t first, std::size_t rowBytes, Copy copy) const {
        for (const Field& field : fields.fields) {
            const std::size_t size = field.count * sizeOf(field.type);
            std::size_t inColumns = field.position * records() + first * size;
            for (std::size_t row = 0; row < rowBytes; row += fields.width, inColumns += size) {
                copy(row + field.position, inColumns, size);
            }
        }
    }

    Header header_;
    std::uint64_t packedSize_ = 0;
};

}  // namespace

std::unique_ptr<Cloud> openPcd(const Path& file, const SourceOptions& options, const Progress& progress) {
    const Header header(file);
    const std::string encoding = header.encoding();
    if (encoding == "binary_compressed") return std::make_unique<CompressedPcd>(file, header, options);
    if (encoding != "ascii" && encoding != "binary")
        failIn(file, "unknown encoding: DATA {}", excerpt(encoding));

    PlainBody body{.rows = {file, header.body}, .records = header.points()};
    body.layout =
        header.layout(encoding == "ascii" ? Layout::Encoding::Text : Layout::Encoding::LittleEndian);
    body.headerInsertions = [header](std::span<const Field> added) { return header.insertionsFor(added); };
    if (encoding == "ascii") {
        LineReader lines(file, header.body);
        auto line = lines.next();
        while (line && holdsNoData(line->text)) line = lines.next();
        if (line && guessSeparator(line->text) != '\t') body.rows.separator = guessSeparator(line->text);
    }
    body.findEnd(progress);
    if (encoding == "ascii" && TextRows{file, body.end}.count(progress, 1).rows > 0) {
        // Rows that are not what the header describes are the likelier cause.
        body.rows.visit(std::min<std::uint64_t>(body.records, 1), body.layout, [](const Block&) {});
        failIn(file, "more rows follow line {}, although the header claims only {} points",
               body.end.linesBefore, body.records);
    }
    return std::make_unique<PlainCloud>(std::move(body), options);
}

std::string pcdHeader(const Layout& layout, std::uint64_t points, const std::string& remark) {
    std::string header = "# .PCD v0.7 - Point Cloud Data file format\n";
    if (!remark.empty()) header += "# " + remark + '\n';
    header += "VERSION 0.7\n";
    const auto keys = listItems({});
    for (std::size_t list = 0; list < keys.size(); ++list) {
        header += keys[list].first;
        for (const Field& field : layout.fields) header += ' ' + listItems(field)[list].second;
        header += '\n';
    }
    return header +
           fmt::format("WIDTH {0}\nHEIGHT 1\nVIEWPOINT 0 0 0 1 0 0 0\nPOINTS {0}\nDATA binary\n", points);
}

}  // namespace stipple
