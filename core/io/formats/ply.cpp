#include <algorithm>

#include "core/io/formats/formats.h"
#include "core/io/formats/headers.h"
#include "core/io/table/plain_cloud.h"
#include "core/io/text/cells.h"

namespace stipple {
namespace {

/// A type's first name is the one that is written.
constexpr std::pair<std::string_view, Scalar> typeNames[] = {
    {"char", Scalar::Int8},     {"uchar", Scalar::UInt8},     {"short", Scalar::Int16},
    {"ushort", Scalar::UInt16}, {"int", Scalar::Int32},       {"uint", Scalar::UInt32},
    {"float", Scalar::Float32}, {"double", Scalar::Float64},  {"int8", Scalar::Int8},
    {"uint8", Scalar::UInt8},   {"int16", Scalar::Int16},     {"uint16", Scalar::UInt16},
    {"int32", Scalar::Int32},   {"uint32", Scalar::UInt32},   {"int64", Scalar::Int64},
    {"uint64", Scalar::UInt64}, {"float32", Scalar::Float32}, {"float64", Scalar::Float64},
    {"bool", Scalar::UInt8},
};

constexpr std::pair<std::string_view, Layout::Encoding> encodingNames[] = {
    {"ascii", Layout::Encoding::Text},
    {"binary_little_endian", Layout::Encoding::LittleEndian},
    {"binary_big_endian", Layout::Encoding::BigEndian},
};

struct Property {
    std::string name;
    Scalar type;
    /// For a list, the type of its length.
    std::optional<Scalar> lengthType;
};

struct Element {
    std::string name;
    std::uint64_t count = 0;
    std::vector<Property> properties;
    /// In the file, just after the line of the last property.
    std::uint64_t end = 0;
};

struct Header {
    std::optional<Layout::Encoding> encoding;
    std::vector<Element> elements;
    std::string lineEnding;
    TextPlace body;
};

template <typename Names>
auto lookUp(const Path& file, const Line& line, const Names& names, std::string_view name) {
    for (const auto& [known, value] : names) {
        if (known == lowerCase(name)) return value;
    }
    failIn(file, "line {}: \"{}\" is no type or encoding of PLY", line.number, excerpt(name));
}

Property propertyOf(const Path& file, const Line& line, const Cells& words) {
    const bool list = words.size() >= 5 && lowerCase(words[1]) == "list";
    const std::string_view firstWord = words[list ? 4 : 2];
    Property property{std::string(trimmed(line.text.substr(firstWord.data() - line.text.data()))),
                      lookUp(file, line, typeNames, words[list ? 3 : 1])};
    if (list) property.lengthType = lookUp(file, line, typeNames, words[2]);
    return property;
}

Header readHeader(const Path& file) {
    Header header;
    LineReader lines(file);
    for (bool begun = false;;) {
        const auto line = lines.next();
        if (!line || line->number > 100'000) failIn(file, "truncated: its header has no end_header line");
        const Cells words = cellsOf(line->text);
        if (words.empty()) continue;
        const std::string keyword = lowerCase(words[0]);
        if (!std::exchange(begun, true) && keyword != "ply")
            failIn(file, "not a PLY file: it does not start with \"ply\"");
        if (keyword == "end_header") break;
        header.lineEnding = line->ending;
        if (keyword == "format" && words.size() >= 2) {
            header.encoding = lookUp(file, *line, encodingNames, words[1]);
        } else if (keyword == "element" && words.size() == 3 && parseCount(words[2])) {
            header.elements.push_back({lowerCase(words[1]), *parseCount(words[2])});
        } else if (keyword == "property" && words.size() >= 3 && !header.elements.empty()) {
            header.elements.back().properties.push_back(propertyOf(file, *line, words));
            header.elements.back().end = lines.place().offset;
        } else if (keyword == "element" || keyword == "property") {
            failIn(file, "line {}: cannot make sense of \"{}\"", line->number, excerpt(line->text));
        }
    }
    if (!header.encoding) failIn(file, "its header has no format line");
    header.body = lines.place();
    return header;
}

/// Returns the offset after a binary element that starts at `offset`. Lists make its size unknown beforehand.
std::uint64_t skipBinary(const File& file, std::uint64_t offset, const Element& element, bool bigEndian) {
    const std::uint64_t size = file.size();
    std::string window;
    std::uint64_t windowStart = 0;
    for (std::uint64_t row = 0; row < element.count && !element.properties.empty(); ++row) {
        for (const Property& property : element.properties) {
            const std::size_t lengthSize = property.lengthType ? sizeOf(*property.lengthType) : 0;
            if (offset + lengthSize > size)
                failIn(file.path(), "truncated: it ends inside its {} element", excerpt(element.name));
            if (offset + lengthSize > windowStart + window.size()) {
                windowStart = offset;
                window = readBytes(file, offset, std::min(size, offset + (1 << 16)));
            }
            std::string bytes = window.substr(offset - windowStart, lengthSize);
            if (bigEndian) std::ranges::reverse(bytes);
            bytes.resize(sizeof(std::uint64_t));
            const std::uint64_t length =
                property.lengthType ? std::min(size, load<std::uint64_t>(bytes.data())) : 1;
            offset += lengthSize + length * sizeOf(property.type);
        }
    }
    return offset;
}

/// Reads the next row that is not blank, and returns whether it has a value for each property.
bool readsWholeRow(LineReader& lines, const Element& element) {
    Cells cells;
    while (cells.empty()) {
        const auto line = lines.next();
        if (!line) return false;
        cells = cellsOf(line->text);
    }
    std::size_t used = 0;
    for (const Property& property : element.properties) {
        if (used >= cells.size()) return false;
        const std::uint64_t items = property.lengthType ? parseCount(cells[used]).value_or(cells.size()) : 0;
        used += 1 + std::min(items, cells.size());
    }
    return used <= cells.size();
}

std::string propertyLine(const Field& field, const std::string& ending) {
    const auto* type = std::ranges::find(typeNames, field.type, &std::pair<std::string_view, Scalar>::second);
    return fmt::format("property {} {}{}", type->first, field.name, ending);
}

}  // namespace

std::unique_ptr<Cloud> openPly(const Path& file, const SourceOptions& options, const Progress& progress) {
    const Header header = readHeader(file);
    auto vertices = std::ranges::find(header.elements, "vertex", &Element::name);
    // DALES calls them "training" or "testing".
    if (vertices == header.elements.end()) {
        vertices = std::ranges::find_if(header.elements, [](const Element& element) {
            return std::ranges::count(element.properties, "x", &Property::name) > 0;
        });
    }
    if (vertices == header.elements.end() || vertices->properties.empty())
        failIn(file, "no points: it has no vertex element");

    PlainBody body{.rows = {file, header.body}, .records = vertices->count, .layout = {*header.encoding}};
    for (const Property& property : vertices->properties) {
        if (property.lengthType)
            failIn(file, "its vertices have a list, {}, which Stipple cannot read", excerpt(property.name));
        body.layout.add(property.name, property.type);
    }
    for (const Element& earlier : std::span(header.elements.begin(), vertices)) {
        if (header.encoding == Layout::Encoding::Text) {
            body.rows.start = body.rows.count(progress, earlier.count).end;
        } else {
            body.rows.start.offset = skipBinary(File(file, File::Mode::Read), body.rows.start.offset, earlier,
                                                header.encoding == Layout::Encoding::BigEndian);
        }
    }
    body.headerInsertions = [end = vertices->end, ending = header.lineEnding](std::span<const Field> added) {
        std::string lines;
        for (const Field& field : added) lines += propertyLine(field, ending);
        return std::map<std::uint64_t, std::string>{{end, lines}};
    };
    // Open3D drops a property of type uint.
    body.addedType = Scalar::Int32;
    body.findEnd(progress);
    return std::make_unique<PlainCloud>(std::move(body), options);
}

void requireWholePly(const Path& file) {
    const Header header = readHeader(file);
    const File opened(file, File::Mode::Read);
    LineReader lines(file, header.body);
    std::uint64_t offset = header.body.offset;
    for (const Element& element : header.elements) {
        bool whole = true;
        if (header.encoding == Layout::Encoding::Text) {
            for (std::uint64_t row = 0; row < element.count && whole; ++row)
                whole = readsWholeRow(lines, element);
        } else {
            offset = skipBinary(opened, offset, element, header.encoding == Layout::Encoding::BigEndian);
            whole = offset <= opened.size();
        }
        if (!whole) failIn(file, "truncated: its {} element is not whole", excerpt(element.name));
    }
}

std::string plyHeader(const Layout& layout, std::uint64_t points, const std::string& remark) {
    std::string header = "ply\nformat binary_little_endian 1.0\n";
    if (!remark.empty()) header += "comment " + remark + '\n';
    header += fmt::format("element vertex {}\n", points);
    for (const Field& field : layout.fields) header += propertyLine(field, "\n");
    return header + "end_header\n";
}

}  // namespace stipple
