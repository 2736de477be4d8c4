// Must precede Highway's headers in a file that is compiled once per instruction set.
#pragma once

// These targets have no benefit for doubles, or no fixed vector width.
#define HWY_DISABLED_TARGETS                                                                                 \
    (HWY_SSSE3 | HWY_AVX3_DL | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
