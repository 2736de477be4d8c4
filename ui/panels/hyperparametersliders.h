// A slider for each hyperparameter of a run's method or update rule, such as β.
#pragma once

#include "core/optimizer/method.h"
#include "ui/panels/slidergrid.h"

#include <optional>

namespace downhill {

class HyperparameterSliders : public SliderGrid
{
    Q_OBJECT

public:
    // Without `fixedRunIndex`, edits the selected run.
    HyperparameterSliders(Session &session, std::optional<int> fixedRunIndex, int maxRowCount,
                          QWidget *parent = nullptr);

    void refresh();

private:
    int runIndex() const;
    void setHyperparameter(Scene &scene, const QString &name, double value) const;

    std::optional<int> m_fixedRunIndex;
    std::vector<Hyperparameter> m_hyperparameters;
};

} // namespace downhill
