// The built-in examples, resources/examples/<index>-<id>.downhill, in file name order.
#pragma once

#include "core/serialization/scenefile.h"

namespace downhill {

struct Example : SceneDocument
{
    QString id; // "rosenbrock"
};

const std::vector<Example> &builtInExamples();
const Example *findExample(const QString &id);

// The scene shown at startup, with three learning rates: too small, suitable and too large.
const Scene &defaultScene();

} // namespace downhill
