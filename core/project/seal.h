#pragma once

// Labels belong to records, so a project must know whether a scan still has the records that it indexed.

#include <map>
#include <span>
#include <string>

#include "core/io/source.h"

namespace stipple {

class StoreReader;
class Transaction;

/// What a scan was when it was indexed.
struct Seal {
    /// Of the file's size and times. While it stays the same, the file need not be read again.
    std::uint64_t stamp = 0;
    /// The sum of digestOf() over all of its records.
    std::uint64_t digest = 0;
};

std::uint64_t stampOf(const Source& source, std::size_t scan);
/// Of records as the source gives them, but for their labels, which an export onto the source changes.
std::uint64_t digestOf(std::span<const Record> records);

/// Both halves of a wide product, so that a change in any bit reaches all others.
inline std::uint64_t mixBits(std::uint64_t a, std::uint64_t b) {
    const __uint128_t product = __uint128_t{a ^ 0x9E3779B97F4A7C15} * (b ^ 0xD6E8FEB86659FD93);
    return static_cast<std::uint64_t>(product) ^ static_cast<std::uint64_t>(product >> 64);
}

void putSeal(Transaction& transaction, const std::string& scanName, const Seal& seal);
/// By the names of the scans. One that is damaged is left out.
std::map<std::string, Seal> readSeals(const StoreReader& store);

}  // namespace stipple
