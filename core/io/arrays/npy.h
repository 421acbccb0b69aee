#pragma once

// numpy's arrays as tables. An array's last axis is its columns, unless its type has named fields.

#include "core/io/arrays/zip.h"
#include "core/io/table/layout.h"

namespace stipple {

struct NpyArray {
    /// How the file holds one of the layout's fields.
    struct Stored {
        /// Of one element, in bytes. A Float32 of two is a half.
        std::size_t size = 0;
        bool swapped = false;
        /// numpy's name for a type that is no number, whose bytes are only carried along.
        std::string opaqueType;
    };

    StoredBytes bytes;
    std::uint64_t headerSize = 0;
    /// The axes that count rows, and their product.
    std::vector<std::uint64_t> rowAxes;
    std::uint64_t rows = 0;
    /// Of a row as NpyReader gives it: little-endian, with no halves.
    Layout layout;
    /// For each field.
    std::vector<Stored> stored;
    /// The fields have names of their own.
    bool structured = false;
    /// There is an axis for the columns, even if it is one long.
    bool columnAxis = false;
    /// The file holds a whole column after another.
    bool byColumn = false;

    /// Whether the file's rows are just as the layout describes them.
    bool plain() const;
    /// For a new file with this shape and layout.
    std::string header() const;
};

/// `type` is in Python, such as "'<f4'".
std::string npyHeader(const std::string& type, std::span<const std::uint64_t> axes);

/// Thrown for an array that is sound, but is no table of numbers.
class NoTable : public Error {
public:
    using Error::Error;
};

/// Reads the header, and checks it against the size. Nothing is ever unpickled.
NpyArray openNpy(const StoredBytes& bytes);
/// Describes a new array, of one axis if there is one column and no `columnAxis`.
NpyArray newNpy(const Layout& layout, std::uint64_t rows, bool columnAxis);

class NpyReader {
public:
    explicit NpyReader(NpyArray array);

    /// Puts the next `count` rows `stride` bytes apart.
    void read(std::size_t count, char* rows, std::size_t stride);
    /// The next rows, with a value for each field.
    std::vector<double> numbers(std::size_t count);

private:
    NpyArray array_;
    /// One, or one for each column.
    std::vector<ByteStream> streams_;
};

}  // namespace stipple
