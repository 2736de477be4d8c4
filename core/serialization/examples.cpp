#include "core/serialization/examples.h"

#include <algorithm>
#include <ranges>

namespace downhill {

const std::vector<Example> &builtInExamples()
{
    const auto makeExample = [](const auto &entry) {
        return Example{std::get<SceneDocument>(entry.second), entry.first.section('-', 1)};
    };
    static const std::vector<Example> examples(std::from_range, loadBuiltInFiles(":/examples") |
                                                                    std::views::transform(makeExample));
    return examples;
}

const Example *findExample(const QString &id)
{
    const auto found = std::ranges::find(builtInExamples(), id, &Example::id);
    return found == builtInExamples().end() ? nullptr : &*found;
}

const Scene &defaultScene()
{
    return findExample("stretched-bowl")->scene;
}

} // namespace downhill
