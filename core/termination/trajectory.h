// The recorded steps of a run. Step 0 is the start point. Only the last step can hold a non-finite value.
#pragma once

#include "core/base/geometry.h"

namespace downhill {

struct Trajectory
{
    int dimension = 0;
    int recordWidth = 0; // doubles in one step's record: the iterate, the method's state, f and the gradient
    double learningRate = 0;
    std::vector<double> records;

    int lastStep() const { return int(records.size() / recordWidth) - 1; }
    PointView record(int n) const { return PointView(records).subspan(size_t(n) * recordWidth, recordWidth); }
    PointView point(int n) const { return record(n).first(dimension); }
    double value(int n) const { return record(n)[recordWidth - dimension - 1]; }
    PointView gradient(int n) const { return record(n).last(dimension); } // without noise or clipping
    double stepLength(int n) const { return n > 0 ? distance(point(n), point(n - 1)) : 0; } // from n − 1
};

} // namespace downhill
