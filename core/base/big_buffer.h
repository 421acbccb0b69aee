#pragma once

#include <cstddef>
#include <memory>
#include <new>
#include <span>
#include <type_traits>

namespace stipple {

inline constexpr std::size_t hugePageBytes = std::size_t{2} << 20;

/// Takes a multiple of hugePageBytes. Throws std::bad_alloc.
void* allocateHugePages(std::size_t bytes);
void freeHugePages(void* memory);

/// Reusable scratch of many megabytes. It asks for huge pages: faulting in small ones costs more than filling
/// them.
template <typename Value>
class BigBuffer {
    static_assert(std::is_trivially_copyable_v<Value>);

public:
    /// The values are undefined, and a span handed out before may no longer be used.
    std::span<Value> take(std::size_t count) {
        if (count * sizeof(Value) > bytes_) {
            memory_.reset();
            bytes_ = 0;
            const std::size_t bytes =
                (count * sizeof(Value) + hugePageBytes - 1) / hugePageBytes * hugePageBytes;
            memory_.reset(allocateHugePages(bytes));
            bytes_ = bytes;
        }
        return {static_cast<Value*>(memory_.get()), count};
    }

private:
    struct Free {
        void operator()(void* memory) const { freeHugePages(memory); }
    };

    std::unique_ptr<void, Free> memory_;
    std::size_t bytes_ = 0;
};

}  // namespace stipple
