// The built-in lessons, resources/lessons/<index>-<id>.downhill, in file name order.
#pragma once

#include "core/lessons/lesson.h"

namespace downhill {

const std::vector<Lesson> &builtInLessons();

} // namespace downhill
