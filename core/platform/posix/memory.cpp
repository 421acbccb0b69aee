#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>

#include "core/base/big_buffer.h"
#include "core/platform/files.h"
#include "core/platform/system.h"

namespace stipple {

void* allocateHugePages(std::size_t bytes) {
    void* memory = std::aligned_alloc(hugePageBytes, bytes);
    if (memory == nullptr) throw std::bad_alloc();
    if (bytes > hugePageBytes) ::madvise(memory, bytes, MADV_HUGEPAGE);
    return memory;
}

void freeHugePages(void* memory) {
    std::free(memory);
}

MappedFile::MappedFile(const File& file) : size_(file.size()) {
    if (size_ == 0) return;
    void* start = ::mmap(nullptr, size_, PROT_READ, MAP_SHARED, file.descriptor(), 0);
    if (start == MAP_FAILED) failWithErrno(file.path(), "read");
    memory_.reset(static_cast<std::byte*>(start),
                  [size = size_](std::byte* bytes) { ::munmap(bytes, size); });
}

std::uint64_t residentBytes() {
    std::uint64_t size = 0;
    std::uint64_t resident = 0;
    std::ifstream("/proc/self/statm") >> size >> resident;
    return resident * ::sysconf(_SC_PAGESIZE);
}

}  // namespace stipple
