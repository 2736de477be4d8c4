// The options of a fit: its data or target function, and its loss.
#pragma once

#include "core/objective/capabilities.h"

namespace downhill {

struct FitOptions
{
    QString target; // a formula in x, used if `data` is null
    Interval targetInterval{-1, 1};
    std::shared_ptr<const DataSet> data; // shared, so that copying a scene is cheap
    Loss loss = Loss::Squared;
    bool standardize = false;

    bool operator==(const FitOptions &other) const
    {
        return target == other.target && targetInterval == other.targetInterval && loss == other.loss &&
               standardize == other.standardize &&
               (data == other.data || (data && other.data && *data == *other.data));
    }
};

} // namespace downhill
