#include "ui/model/fitcommands.h"

#include "core/base/numberformat.h"
#include "core/base/tr.h"
#include "core/fit/fitobjective.h"
#include "core/optimizer/method.h"
#include "core/scene/viewport.h"
#include "core/serialization/examples.h"
#include "core/termination/hessianspectrum.h"
#include "ui/model/session.h"

#include <algorithm>

namespace downhill {
namespace {

const Scene &getDefaultFitScene()
{
    return findExample("fit-line")->scene;
}

// The spectral norm of the Hessian, from a subsample because the GUI thread blocks. For a linear model it is
// largest at 0 for every loss. The absolute loss has zero curvature, but its steps scale with x like those of
// the squared loss, which is used instead.
double estimateMaxCurvature(const CompiledScene &compiledScene)
{
    const Objective &fit = *compiledScene.objective;
    if (fit.leastSquares())
        return HessianSpectrum(fit.leastSquares()->computeHessian()).spectralNorm();
    constexpr int sampleCount = 10'000;
    const Loss loss = fit.sampleLoss()->kind == Loss::Absolute ? Loss::Squared : fit.sampleLoss()->kind;
    const ObjectivePtr sampledFit = createSubsampledFit(fit, sampleCount, nullptr, loss);
    const Point point = fit.model()->isLinear ? Point(fit.dimension()) : compiledScene.scene.start;
    return HessianSpectrum(sampledFit->createEvaluator()->evaluateHessian(point)).spectralNorm();
}

bool isRateCurvatureDependent(const RunOptions &run)
{
    return run.customRule.isEmpty() &&
           findMethod(run.method)->rateKind == Method::RateKind::GradientMultiplier;
}

// Returns whether any rate changed. A change of less than 10% is not worth replacing round values.
bool scaleRates(std::vector<RunOptions> &runs, double factor)
{
    if (!std::isnormal(factor) || (factor > 0.9 && factor < 1.1))
        return false;
    for (RunOptions &run : runs) {
        if (isRateCurvatureDependent(run))
            run.learningRate = roundToSignificantDigits(run.learningRate * factor, 3);
    }
    return std::ranges::any_of(runs, isRateCurvatureDependent);
}

// The rates are stored in the scene, so they must come from the QR-reduced objective. If that does not exist
// yet, commits nothing and returns the scene to reduce. See FitReducer::Edit for `reduced`.
std::optional<CompiledScene> commitAndRescaleRates(Session &session, const QString &undoText, Scene scene,
                                                   const CompiledScene *reduced, double referenceCurvature)
{
    Document &document = session.document();
    const bool isTypingDuringReduction = reduced && document.error() && document.scene().fit;
    scene.view.x = scene.view.y = std::nullopt;
    Expected<CompiledScene> updated =
        compileScene(scene, reduced ? reduced : &document.compiledScene(), ReductionPolicy::DeferIfSlow);
    if (updated && updated->isReductionPending())
        return *std::move(updated);
    session.reportError(updated.and_then([&](const CompiledScene &unscaled) {
        scene.view.equalAxes = canUseEqualAxes(unscaled);
        const double factor = referenceCurvature / estimateMaxCurvature(unscaled);
        const bool haveRatesChanged = scaleRates(scene.runs, factor);
        return compileScene(scene, &unscaled).transform([&](CompiledScene scaled) {
            document.commitCompiledScene(undoText, std::move(scaled), isTypingDuringReduction);
            if (haveRatesChanged)
                emit session.statusMessageRequested(
                    Tr::tr("The rates were multiplied by %1, to suit the new curvature.")
                        .arg(formatNumber(roundToSignificantDigits(factor, 3))));
        });
    }));
    return {};
}

} // namespace

void FitCommands::beginFit()
{
    m_session.reportError(m_session.document().replaceScene(Tr::tr("fit a model"), getDefaultFitScene()));
}

void FitCommands::endFit()
{
    m_session.reportError(m_session.document().replaceScene(Tr::tr("leave the fit"), defaultScene()));
}

void FitCommands::setData(const std::shared_ptr<const DataSet> &data, std::optional<Loss> loss)
{
    const bool isBinary = std::ranges::all_of(data->y, [](double y) { return y == 0 || y == 1; });
    editFitOptions(Tr::tr("change data"), [=](FitOptions &fit) {
        fit.data = data;
        fit.loss = loss.value_or(fit.loss == Loss::Logistic && !isBinary ? Loss::Squared : fit.loss);
    });
}

void FitCommands::useTargetFunction()
{
    editFitOptions(Tr::tr("fit a function"), [](FitOptions &fit) {
        fit.data.reset();
        if (fit.target.isEmpty()) {
            fit.target = "sin x";
            fit.targetInterval = {-3, 3};
        }
    });
}

void FitCommands::setStandardized(bool standardize)
{
    editFitOptions(standardize ? Tr::tr("standardise x") : Tr::tr("stop standardising x"),
                   [standardize](FitOptions &fit) { fit.standardize = standardize; });
}

void FitCommands::setLoss(Loss loss)
{
    editFitOptions(Tr::tr("change loss"), [loss](FitOptions &fit) { fit.loss = loss; });
}

void FitCommands::setStart(const Point &start)
{
    m_session.fitReducer().enqueueEdit(
        [&session = m_session, start](const CompiledScene *reduced) -> std::optional<CompiledScene> {
            Scene scene = session.document().compiledScene().scene;
            if (!scene.fit) // the fit ended while this edit was pending
                return {};
            scene.start = start;
            double maxRate = 0;
            for (RunOptions &run : scene.runs) {
                run.start.reset();
                maxRate = std::max(maxRate, isRateCurvatureDependent(run) ? run.learningRate : 0);
            }
            return commitAndRescaleRates(session, Tr::tr("suggest a start"), scene, reduced, 1 / maxRate);
        });
}

void FitCommands::editFitOptions(const QString &undoText,
                                 const std::function<void(FitOptions &)> &changeOptions)
{
    m_session.fitReducer().enqueueEdit([&session = m_session, undoText, changeOptions](
                                           const CompiledScene *reduced) -> std::optional<CompiledScene> {
        const CompiledScene &current = session.document().compiledScene();
        const CompiledScene previous =
            current.scene.fit ? current : compileScene(getDefaultFitScene()).value();
        Scene scene = previous.scene;
        changeOptions(*scene.fit);
        if (scene.fit == current.scene.fit)
            return {};
        if (!scene.fit->data) {
            for (RunOptions &run : scene.runs)
                run.batchSize = 0;
            if (scene.view.lossAxis == LossAxis::Epochs)
                scene.view.lossAxis = LossAxis::Steps;
        }
        return commitAndRescaleRates(session, undoText, scene, reduced, estimateMaxCurvature(previous));
    });
}

void FitCommands::setPoint(int rowIndex, double x, double y)
{
    const FitOptions &fit = *m_session.scene().fit;
    DataSet data = *fit.data;
    const bool isAppending = rowIndex == std::ssize(data.x);
    data.x.resize(data.x.size() + isAppending);
    data.y.resize(data.x.size());
    data.x[rowIndex] = x;
    data.y[rowIndex] = fit.loss == Loss::Logistic ? y > 0.5 : y;
    commitPoints(isAppending ? Tr::tr("add point") : Tr::tr("move point"), std::move(data), "point");
}

void FitCommands::removePoint(int rowIndex)
{
    DataSet data = *m_session.scene().fit->data;
    if (data.x.size() == 1)
        return emit m_session.statusMessageRequested(Tr::tr("A fit needs at least one point."));
    data.x.erase(data.x.begin() + rowIndex);
    data.y.erase(data.y.begin() + rowIndex);
    commitPoints(Tr::tr("remove point"), std::move(data), {});
}

void FitCommands::commitPoints(const QString &undoText, DataSet data, const QString &mergeKey)
{
    const auto sharedData = std::make_shared<const DataSet>(std::move(data));
    m_session.edit(undoText, [&](Scene &scene) { scene.fit->data = sharedData; }, mergeKey);
}

} // namespace downhill
