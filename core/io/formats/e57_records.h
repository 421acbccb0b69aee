#pragma once

// One scan of an E57 file. Each field of its records is a stream of bits, and packets carry a piece of each.

#include <string>
#include <vector>

#include "core/io/formats/e57_pages.h"
#include "core/model/geometry.h"

namespace stipple {

struct E57Field {
    enum class Kind { Float, Integer, Text };

    /// Without its namespace.
    std::string name;
    Kind kind = Kind::Float;
    /// Of a value. An integer that has only one takes none.
    int bits = 0;
    /// An integer is (minimum + what is stored) * scale + offset.
    std::int64_t minimum = 0;
    double scale = 1, offset = 0;
    /// The range of the scanner's values, where the file states one.
    double lowest = 0, highest = 0;
};

struct E57Scan {
    std::vector<E57Field> fields;
    std::uint64_t records = 0, offset = 0;
    Pose pose;
};

struct E57Contents {
    std::vector<E57Scan> scans;
    /// For a message.
    std::vector<std::string> passedOver;
};

E57Contents describeE57(const E57Pages& file);

class E57Records {
public:
    /// Both must outlive it.
    E57Records(const E57Pages& file, const E57Scan& scan);

    /// For each field, its values in the next `count` records. Text has none.
    const std::vector<std::vector<double>>& read(std::size_t count);

private:
    struct Stream {
        std::string bytes;
        std::uint64_t usedBits = 0;
    };

    void readPacket();

    const E57Pages& file_;
    const E57Scan& scan_;
    std::uint64_t next_ = 0, sectionLeft_ = 0;
    std::vector<Stream> streams_;
    std::vector<std::vector<double>> values_;
};

}  // namespace stipple
