#include "core/project/seal.h"

#include <xxhash.h>

#include <bit>

#include "core/io/sequence/source_files.h"
#include "core/platform/files.h"
#include "core/store/properties.h"
#include "core/store/store.h"

namespace stipple {

std::uint64_t stampOf(const Source& source, std::size_t scan) {
    const auto marks = source.files() ? changeMarksOf(source.files()->scans[scan].points) : std::nullopt;
    return marks ? XXH3_64bits(marks->data(), sizeof *marks) : 0;
}

std::uint64_t digestOf(std::span<const Record> records) {
    const auto bits = [](double value) { return std::bit_cast<std::uint64_t>(value); };
    std::uint64_t sum = 0;
    for (const Record& record : records) {
        const std::uint64_t rest =
            std::uint64_t{std::bit_cast<std::uint32_t>(record.intensity)} << 32 | record.index;
        sum += mixBits(mixBits(bits(record.position.x), bits(record.position.y)) + record.colour,
                       mixBits(bits(record.position.z), rest));
    }
    return sum;
}

void putSeal(Transaction& transaction, const std::string& scanName, const Seal& seal) {
    transaction.putProperty(property::sealPrefix + scanName,
                            fmt::format("{:x} {:x}", seal.stamp, seal.digest));
}

std::map<std::string, Seal> readSeals(const StoreReader& store) {
    std::map<std::string, Seal> seals;
    const std::string_view prefix = property::sealPrefix;
    for (const auto& [name, value] : store.properties(prefix)) {
        char* rest = nullptr;
        const std::uint64_t stamp = std::strtoull(value.c_str(), &rest, 16);
        seals[name.substr(prefix.size())] = {stamp, std::strtoull(rest, nullptr, 16)};
    }
    return seals;
}

}  // namespace stipple
