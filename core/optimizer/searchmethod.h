// The methods that are C++ rather than update rules: line searches, Newton's method and compass search.
#pragma once

#include "core/optimizer/linesearchfunction.h"

namespace downhill {

// After the iterate, a search method's state holds its evaluation counts of f and ∇f, then its memory.
constexpr int searchCounterCount = 2;

enum class SearchDirection { SteepestDescent, ConjugateGradient, QuasiNewton, Newton, Compass };
enum class LineSearchKind { None, Armijo, StrongWolfe }; // with None, the step length is the learning rate

struct SearchMethod
{
    const char *id;
    // Sets each state's direction and stepLength, or a failure status.
    void (*computeStep)(LineSearchFunction &, SearchStates);
    SearchDirection direction = SearchDirection::SteepestDescent;
    LineSearchKind lineSearch = LineSearchKind::StrongWolfe;
    int (*memorySize)(int dimension) = [](int) { return 0; };
    bool usesGradient = true;
    double evaluationsPerStep = 0; // a typical count
};

const SearchMethod *findSearchMethod(const QString &id);

} // namespace downhill
