#include "ui/panels/hyperparametersliders.h"

#include "ui/model/session.h"

#include <algorithm>

namespace downhill {

HyperparameterSliders::HyperparameterSliders(Session &session, std::optional<int> fixedRunIndex,
                                             int maxRowCount, QWidget *parent)
    : SliderGrid(session, std::bind_front(&HyperparameterSliders::setHyperparameter, this), maxRowCount,
                 parent),
      m_fixedRunIndex(fixedRunIndex)
{
    if (fixedRunIndex)
        setAccessibleNamePattern(tr("%2 of run %1").arg(*fixedRunIndex + 1));
}

void HyperparameterSliders::refresh()
{
    const RunOptions &options = session().scene().runs[runIndex()];
    m_hyperparameters = resolveHyperparameters(options).value(); // the scene is valid, so its rule parses
    std::vector<Entry> entries;
    for (const Hyperparameter &parameter : m_hyperparameters) {
        const auto stored = options.hyperparameters.find(parameter.name);
        entries.push_back({parameter.name,
                           stored == options.hyperparameters.end() ? parameter.defaultValue : stored->second,
                           parameter.sliderRange, parameter.isLogarithmic, parameter.help});
    }
    setEntries(entries);
}

int HyperparameterSliders::runIndex() const
{
    return m_fixedRunIndex.value_or(session().selectedRunIndex());
}

// Stores only non-default values, because cards and captions list every stored value.
void HyperparameterSliders::setHyperparameter(Scene &scene, const QString &name, double value) const
{
    const auto parameter = std::ranges::find(m_hyperparameters, name, &Hyperparameter::name);
    if (parameter == m_hyperparameters.end() || value == parameter->defaultValue)
        scene.runs[runIndex()].hyperparameters.erase(name);
    else
        scene.runs[runIndex()].hyperparameters[name] = value;
}

} // namespace downhill
