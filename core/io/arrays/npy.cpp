#include "core/io/arrays/npy.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "core/io/text/cells.h"

namespace stipple {
namespace {

constexpr std::string_view magic = "\x93NUMPY";
constexpr std::size_t longestHeader = 1 << 16, mostColumns = 256, widestRow = 4096;
constexpr std::pair<std::string_view, Scalar> numberTypes[] = {
    {"i1", Scalar::Int8},    {"u1", Scalar::UInt8},   {"i2", Scalar::Int16}, {"u2", Scalar::UInt16},
    {"i4", Scalar::Int32},   {"u4", Scalar::UInt32},  {"i8", Scalar::Int64}, {"u8", Scalar::UInt64},
    {"f4", Scalar::Float32}, {"f8", Scalar::Float64}, {"b1", Scalar::UInt8}, {"f2", Scalar::Float32}};

/// A word, a string, or what stands in a pair of brackets. A dictionary's keys and values alternate.
struct Literal {
    std::string text;
    std::vector<Literal> items;
};

Literal takeLiteral(std::string_view& text, int depth, const Path& place) {
    constexpr int deepest = 8;
    const auto skipSeparators = [&] {
        text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n,:"), text.size()));
        if (text.empty() || depth > deepest) failIn(place, "damaged: its header is not numpy's");
    };
    skipSeparators();
    Literal literal;
    if (std::string_view("([{").find(text[0]) != std::string::npos) {
        text.remove_prefix(1);
        for (skipSeparators(); std::string_view(")]}").find(text[0]) == std::string::npos; skipSeparators())
            literal.items.push_back(takeLiteral(text, depth + 1, place));
        text.remove_prefix(1);
        return literal;
    }
    const std::size_t quote = text[0] == '\'' || text[0] == '"' ? 1 : 0;
    const std::size_t end =
        std::min(text.size(), quote != 0 ? text.find(text[0], 1) : text.find_first_of(" ,:)]}", 1));
    literal.text = text.substr(quote, end - quote);
    text.remove_prefix(std::min(end + quote, text.size()));
    return literal;
}

[[noreturn]] void failNoTable(const NpyArray& array, const std::string& cause) {
    throw NoTable(array.bytes.place().string() + ": " + cause);
}

std::vector<std::uint64_t> axesOf(const Literal& shape, const Path& place) {
    std::vector<std::uint64_t> axes;
    for (const Literal& axis : shape.items) {
        // Python 2 wrote long numbers with an L.
        const auto length = parseCount(std::string_view(axis.text).substr(0, axis.text.find('L')));
        if (!length) failIn(place, "damaged: \"{}\" is no length of an axis", excerpt(axis.text));
        axes.push_back(*length);
    }
    return axes;
}

/// It stops growing far beyond any file's size.
std::uint64_t productOf(std::span<const std::uint64_t> axes) {
    double product = 1;
    for (const std::uint64_t length : axes) product = std::min(product * static_cast<double>(length), 1e15);
    return static_cast<std::uint64_t>(product);
}

void addField(NpyArray& array, const std::string& name, const std::string& type, std::uint64_t count) {
    const std::string_view code =
        std::string_view(type).substr(std::min(type.find_first_not_of("<>|="), type.size()));
    if (code.starts_with('O'))
        failNoTable(array, "it holds Python objects, which Stipple never unpickles; save arrays of numbers");
    const auto* number = std::ranges::find(numberTypes, code, &std::pair<std::string_view, Scalar>::first);
    const auto length = code.empty() ? std::nullopt : parseCount(code.substr(1, code.find('[') - 1));
    if (!length || (number == std::end(numberTypes) && !array.structured))
        failNoTable(array, fmt::format("its type \"{}\" is not one of plain numbers", excerpt(type)));
    if (count > widestRow || *length > widestRow) failNoTable(array, "one of its fields is too long");
    if (number != std::end(numberTypes)) {
        array.layout.add(name, number->second, count);
        array.stored.push_back({*length, type[0] == '>'});
    } else {
        array.layout.add(name, Scalar::UInt8, count * *length * (code[0] == 'U' ? 4 : 1));
        array.stored.push_back(
            {1, false, count == 1 ? type : fmt::format("|V{}", array.layout.fields.back().count)});
    }
    if (array.layout.width > widestRow || array.stored.size() > mostColumns)
        failNoTable(array,
                    fmt::format("a row may have {} fields and {} bytes at most", mostColumns, widestRow));
}

void describeFields(NpyArray& array, const Literal& fields) {
    array.structured = true;
    for (const Literal& field : fields.items) {
        if (field.items.size() < 2 || !field.items[1].items.empty())
            failNoTable(array, "its fields have fields of their own");
        addField(array, field.items[0].text, field.items[1].text,
                 field.items.size() > 2 ? productOf(axesOf(field.items[2], array.bytes.place())) : 1);
    }
}

void describeColumns(NpyArray& array, const std::string& type, bool fortranOrder) {
    std::vector<std::uint64_t>& axes = array.rowAxes;
    array.columnAxis = axes.size() > 1;
    // An array of 3 x N has a point in each column.
    const bool turned = axes.size() == 2 && axes[1] > mostColumns && axes[0] < axes[1];
    if (turned) std::swap(axes[0], axes[1]);
    const std::uint64_t columns = array.columnAxis ? axes.back() : 1;
    if (array.columnAxis) axes.pop_back();
    for (std::uint64_t column = 0; column < columns; ++column) addField(array, "", type, 1);
    array.byColumn = columns > 1 && fortranOrder != turned;
}

std::size_t storedWidthOf(const NpyArray& array) {
    std::size_t width = 0;
    for (std::size_t i = 0; i < array.stored.size(); ++i)
        width += array.stored[i].size * array.layout.fields[i].count;
    return width;
}

float fromHalf(std::uint16_t bits) {
    const int exponent = bits >> 10 & 31, fraction = bits & 1023;
    const double size = exponent == 31  ? (fraction == 0 ? infinity : std::nan(""))
                        : exponent == 0 ? std::ldexp(fraction, -24)
                                        : std::ldexp(fraction + 1024, exponent - 25);
    return static_cast<float>(bits >> 15 != 0 ? -size : size);
}

void convert(const char* from, const NpyArray::Stored& stored, const Field& field, char* to) {
    for (std::size_t i = 0; i < field.count; ++i, from += stored.size, to += sizeOf(field.type)) {
        std::memcpy(to, from, stored.size);
        if (stored.swapped) std::reverse(to, to + stored.size);
        if (stored.size == 2 && field.type == Scalar::Float32) store(to, fromHalf(load<std::uint16_t>(to)));
    }
}

std::string typeName(Scalar type) {
    return fmt::format(
        "{}{}", sizeOf(type) == 1 ? '|' : '<',
        std::ranges::find(numberTypes, type, &std::pair<std::string_view, Scalar>::second)->first);
}

}  // namespace

bool NpyArray::plain() const {
    return !byColumn && storedWidthOf(*this) == layout.width &&
           std::ranges::none_of(stored, &Stored::swapped);
}

std::string NpyArray::header() const {
    std::vector<std::string> fields;
    for (std::size_t i = 0; structured && i < layout.fields.size(); ++i) {
        const Field& field = layout.fields[i];
        std::string name = field.name;
        std::ranges::replace_if(name, [](char c) { return c == '\'' || c == '\\'; }, '_');
        fields.push_back(i < stored.size() && !stored[i].opaqueType.empty()
                             ? fmt::format("('{}', '{}')", name, stored[i].opaqueType)
                             : fmt::format("('{}', '{}'{})", name, typeName(field.type),
                                           field.count == 1 ? "" : fmt::format(", ({},)", field.count)));
    }
    std::vector<std::uint64_t> axes = rowAxes;
    if (columnAxis) axes.push_back(layout.fields.size());
    return npyHeader(structured ? fmt::format("[{}]", fmt::join(fields, ", "))
                                : '\'' + typeName(layout.fields[0].type) + '\'',
                     axes);
}

std::string npyHeader(const std::string& type, std::span<const std::uint64_t> axes) {
    std::string text = fmt::format("{{'descr': {}, 'fortran_order': False, 'shape': ({}{}), }}", type,
                                   fmt::join(axes, ", "), axes.size() == 1 ? "," : "");
    // Only version 3 has UTF-8, and it gives the length four bytes.
    const bool ascii = std::ranges::all_of(text, [](unsigned char c) { return c < 0x80; });
    std::string start = std::string(magic) + (ascii ? '\1' : '\3') + std::string(ascii ? 3 : 5, '\0');
    constexpr std::size_t alignment = 64;
    text.append(alignment - 1 - (start.size() + text.size()) % alignment, ' ').push_back('\n');
    store(&start[magic.size() + 2], static_cast<std::uint16_t>(text.size()));
    return start + text;
}

NpyArray openNpy(const StoredBytes& bytes) {
    const Path place = bytes.place();
    ByteStream stream(bytes);
    const std::string start(stream.read(std::min<std::uint64_t>(bytes.size, magic.size() + 2)));
    if (start.starts_with('\x80')) failIn(place, "it is a pickle, which Stipple never opens; use numpy.save");
    if (!start.starts_with(magic) || start.size() < magic.size() + 2)
        failIn(place, "not a numpy array: it does not start as one");
    const std::size_t lengthSize = start[magic.size()] == 1 ? 2 : 4;
    std::uint32_t length = 0;
    std::memcpy(&length, stream.read(lengthSize).data(), lengthSize);
    if (length > longestHeader) failIn(place, "its header is longer than {} bytes", longestHeader);
    std::string_view text = stream.read(length);
    const Literal dictionary = takeLiteral(text, 0, place);
    std::map<std::string, Literal> header;
    for (std::size_t i = 1; i < dictionary.items.size(); i += 2)
        header[dictionary.items[i - 1].text] = dictionary.items[i];
    if (!header.contains("descr") || !header.contains("shape"))
        failIn(place, "damaged: its header gives no type or no shape");

    NpyArray array{.bytes = bytes,
                   .headerSize = start.size() + lengthSize + length,
                   .rowAxes = axesOf(header["shape"], place)};
    const bool fortranOrder = header["fortran_order"].text == "True";
    if (header["descr"].items.empty()) {
        describeColumns(array, header["descr"].text, fortranOrder);
    } else {
        describeFields(array, header["descr"]);
    }
    if (array.rowAxes.empty() || array.layout.width == 0) failNoTable(array, "it has no rows and columns");
    if (fortranOrder && array.rowAxes.size() > 1)
        failNoTable(array,
                    "it has several axes of rows in Fortran's order; reshape it to a row for each point");
    array.rows = productOf(array.rowAxes);
    const std::uint64_t room = (bytes.size - array.headerSize) / storedWidthOf(array);
    if (array.rows > room)
        failIn(place, "truncated: the header claims {} rows, but it holds {}", array.rows, room);
    return array;
}

NpyArray newNpy(const Layout& layout, std::uint64_t rows, bool columnAxis) {
    return {.rowAxes = {rows},
            .rows = rows,
            .layout = layout,
            .columnAxis = columnAxis || layout.fields.size() > 1};
}

NpyReader::NpyReader(NpyArray array) : array_(std::move(array)) {
    for (std::size_t column = 0; column < (array_.byColumn ? array_.stored.size() : 1); ++column)
        streams_.emplace_back(array_.bytes)
            .skip(array_.headerSize + column * array_.rows * array_.stored[0].size);
}

void NpyReader::read(std::size_t count, char* rows, std::size_t stride) {
    const std::size_t width = array_.byColumn ? array_.stored[0].size : storedWidthOf(array_);
    const char* from = array_.byColumn ? nullptr : streams_[0].read(count * width).data();
    if (from != nullptr && array_.plain()) {
        for (std::size_t row = 0; row < count; ++row)
            std::memcpy(rows + row * stride, from + row * width, width);
        return;
    }
    for (std::size_t i = 0; i < array_.stored.size(); ++i) {
        const Field& field = array_.layout.fields[i];
        if (from == nullptr || array_.byColumn) from = streams_[i].read(count * width).data();
        for (std::size_t row = 0; row < count; ++row)
            convert(from + row * width, array_.stored[i], field, rows + row * stride + field.position);
        from += array_.stored[i].size * field.count;
    }
}

std::vector<double> NpyReader::numbers(std::size_t count) {
    const Layout& layout = array_.layout;
    std::string rows(count * layout.width, '\0');
    read(count, rows.data(), layout.width);
    std::vector<double> values(count * layout.fields.size());
    for (std::size_t i = 0; i < layout.fields.size(); ++i) {
        const Field& field = layout.fields[i];
        visitScalar(field.type, [&]<typename Value>(Value) {
            for (std::size_t row = 0; row < count && field.count > 0; ++row) {
                values[row * layout.fields.size() + i] =
                    static_cast<double>(load<Value>(&rows[row * layout.width + field.position]));
            }
        });
    }
    return values;
}

}  // namespace stipple
