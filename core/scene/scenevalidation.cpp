#include "core/scene/scenevalidation.h"

#include "core/base/limits.h"
#include "core/base/numberformat.h"
#include "core/base/tr.h"

#include <cmath>

namespace downhill {
namespace {

Expected<> validateRange(const std::optional<Interval> &range, const QString &name, InputId inputId)
{
    if (!range || (range->low < range->high && std::isfinite(range->length())))
        return {};
    return makeError(Tr::tr("The range of %1 must be finite and increasing, not [%2, %3].")
                         .arg(name, formatNumber(range->low), formatNumber(range->high)),
                     inputId);
}

Expected<> validateStart(const Point &start, const QStringList &variables)
{
    if (start.size() != variables.size())
        return makeError(
            Tr::tr("The start has %n coordinate(s), but needs one per variable: %1.", nullptr, start.size())
                .arg(variables.join(", ")),
            InputId::Start);
    if (!isFinite(start))
        return makeError(Tr::tr("The start must be finite, not %1.").arg(formatPoint(start)), InputId::Start);
    return {};
}

Expected<> validateRuns(const std::vector<RunOptions> &runs, const QStringList &variables)
{
    if (runs.empty())
        return makeError(Tr::tr("There must be at least one run."), InputId::Rate);
    if (runs.size() > limit::maxRunCount)
        return makeError(
            Tr::tr("The run count is %1, and the limit is %2.").arg(runs.size()).arg(limit::maxRunCount),
            InputId::Rate);
    for (const RunOptions &run : runs) {
        if (!(run.learningRate > 0 && std::isfinite(run.learningRate)))
            return makeError(
                Tr::tr("The rate must be finite and above 0, not %1.").arg(formatNumber(run.learningRate)),
                InputId::Rate);
        if (run.styleIndex < 0 || run.styleIndex >= limit::maxRunCount)
            return makeError(Tr::tr("A run's style must be from 0 to %1.").arg(limit::maxRunCount - 1),
                             InputId::Rate);
        if (auto result = run.start ? validateStart(*run.start, variables) : Expected<>(); !result)
            return result;
    }
    return {};
}

Expected<> validateStoppingCriteria(const StoppingCriteria &criteria)
{
    if (criteria.maxSteps < 0 || criteria.maxSteps > limit::maxStepCount)
        return makeError(
            Tr::tr("The step count must be from 0 to the limit of %1.").arg(formatCount(limit::maxStepCount)),
            InputId::Steps);
    if (!(criteria.tolerance >= 0 && std::isfinite(criteria.tolerance)))
        return makeError(Tr::tr("The tolerance must be finite and 0 or more, not %1.")
                             .arg(formatNumber(criteria.tolerance)),
                         InputId::Tolerance);
    return {};
}

Expected<> validateView(const ViewOptions &view)
{
    if (view.multiStart.startCount < 0 || view.multiStart.startCount > limit::maxMultiStartCount)
        return makeError(Tr::tr("The swarm size must be from 0 to the limit of %1.")
                             .arg(formatCount(limit::maxMultiStartCount)),
                         InputId::View);
    if (!(view.camera.zoom > 0))
        return makeError(Tr::tr("The camera's zoom must be above 0."), InputId::View);
    return {};
}

Expected<> validateSliders(const std::map<QString, Slider> &sliders)
{
    for (const auto &[name, slider] : sliders) {
        if (!std::isfinite(slider.value))
            return makeError(Tr::tr("The value of %1 must be finite.").arg(name), InputId::Slider);
        if (auto result = validateRange(slider.range, name, InputId::Slider); !result)
            return result;
    }
    return {};
}

} // namespace

Expected<> validateScene(const Scene &scene, const QStringList &variables)
{
    for (const Expected<> &result :
         {validateStart(scene.start, variables), validateRuns(scene.runs, variables),
          validateStoppingCriteria(scene.criteria), validateRange(scene.view.x, "x", InputId::View),
          validateRange(scene.view.y, "y", InputId::View), validateView(scene.view),
          validateSliders(scene.sliders)}) {
        if (!result)
            return result;
    }
    return {};
}

Expected<> validateTrajectorySize(const StoppingCriteria &criteria, std::int64_t valuesPerStep)
{
    const std::int64_t bytesPerStep = valuesPerStep * std::int64_t(sizeof(double));
    if (bytesPerStep * (criteria.maxSteps + 1) <= limit::maxTrajectoryBytes)
        return {};
    const qint64 maxStepCount = limit::maxTrajectoryBytes / bytesPerStep - 1;
    return makeError(Tr::tr("The trajectories would exceed the memory limit of %1 MB. With these runs and "
                            "variables, use at most %2 step(s).",
                            nullptr, int(maxStepCount))
                         .arg(formatCount(limit::maxTrajectoryBytes / 1'000'000), formatCount(maxStepCount)),
                     InputId::Steps);
}

} // namespace downhill
