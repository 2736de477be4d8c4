#include "core/base/memory.h"

#include <memory>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace downhill {

void reserveHugePages(std::vector<double> &values, std::size_t count)
{
    values.reserve(count);
#ifdef __linux__
    constexpr std::size_t hugePageSize = std::size_t(2) << 20;
    void *start = values.data();
    std::size_t byteCount = count * sizeof(double);
    if (std::align(hugePageSize, hugePageSize, start, byteCount))
        madvise(start, byteCount, MADV_HUGEPAGE);
#endif
}

} // namespace downhill
