#include "core/serialization/builtinlessons.h"

#include "core/serialization/scenefile.h"

#include <ranges>

namespace downhill {

const std::vector<Lesson> &builtInLessons()
{
    const auto getLesson = [](const auto &entry) { return std::get<Lesson>(entry.second); };
    static const std::vector<Lesson> lessons(std::from_range, loadBuiltInFiles(":/lessons") |
                                                                  std::views::transform(getLesson));
    return lessons;
}

} // namespace downhill
