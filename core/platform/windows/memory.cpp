#include "core/base/big_buffer.h"
#include "core/platform/system.h"
#include "core/platform/windows/win32.h"

// It needs windows.h before it.
#include <psapi.h>

namespace stipple {

/// True large pages need a privilege that users lack.
void* allocateHugePages(std::size_t bytes) {
    void* memory = ::VirtualAlloc(nullptr, bytes, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
    if (memory == nullptr) throw std::bad_alloc();
    return memory;
}

void freeHugePages(void* memory) {
    ::VirtualFree(memory, 0, MEM_RELEASE);
}

MappedFile::MappedFile(const File& file) : size_(file.size()) {
    if (size_ == 0) return;
    const Handle mapping = own(::CreateFileMappingW(handleOf(file), nullptr, PAGE_READONLY, 0, 0, nullptr));
    const void* start = mapping ? ::MapViewOfFile(mapping.get(), FILE_MAP_READ, 0, 0, size_) : nullptr;
    if (start == nullptr) failWithLastError(file.path(), "read");
    memory_.reset(static_cast<const std::byte*>(start), ::UnmapViewOfFile);
}

std::uint64_t residentBytes() {
    PROCESS_MEMORY_COUNTERS counters{};
    ::GetProcessMemoryInfo(::GetCurrentProcess(), &counters, sizeof counters);
    return counters.WorkingSetSize;
}

}  // namespace stipple
