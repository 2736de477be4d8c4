// Generates Python source that performs a graph's operations in the same order.
#pragma once

#include "core/formula/graph.h"

#include <QStringList>

namespace downhill {

// Requires `import math`, `import numpy as np`, and inputs that are NumPy floats or arrays. Both branches of
// a conditional are evaluated, so suppress NumPy's warnings. Unlike in the graph, a comparison with NaN is
// false rather than NaN.
struct PythonCode
{
    QStringList lines;   // assignments of long or shared subexpressions to _1, _2, …
    QStringList results; // one expression per root
};
PythonCode generatePython(const Graph &graph, std::span<const NodeId> roots, const QStringList &identifiers);

// Converts arbitrary `names` to distinct ASCII identifiers that start with a letter and are not keywords,
// imported modules or in `reserved`.
QStringList makePythonIdentifiers(const QStringList &names, QStringList reserved = {});

} // namespace downhill
