#include "ui/panels/steppanel.h"

#include "core/diagnostics/outcometext.h"
#include "core/formula/names.h"
#include "ui/jobs/costmodel.h"
#include "ui/model/session.h"
#include "ui/widgets/layouts.h"

#include <QComboBox>

#include <cmath>

namespace downhill {

StepPanel::StepPanel(Session &session, QWidget *parent)
    : QWidget(parent), m_session(session), m_mathView(new MathView), m_coordinateSelector(new QComboBox),
      m_job(session.jobManager())
{
    m_mathView->setAccessibleName(tr("The arithmetic of this step"));
    m_coordinateSelector->setAccessibleName(tr("Coordinate to work out"));
    m_coordinateSelector->setToolTip(tr("A rule works on each coordinate by itself"));
    m_coordinateSelector->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    setLayout(createRow({m_mathView}, noMargins));
    m_mathView->setCornerOverlay(m_coordinateSelector);

    connect(m_coordinateSelector, &QComboBox::activated, this, &StepPanel::refresh);
    // Replaces the lines of the previously displayed step, which stay visible while the job runs.
    connect(&m_job, &Job::canceledByUser, this, [this] {
        showLines(
            {{{}, tr("The computation of this step was canceled. Go to another step and back to retry.")}});
    });
    const Changes filter = Change::Runs | Change::Playhead | Change::Selection | Change::Theme;
    session.subscribe(this, filter, [this](Changes changes) {
        if (changes.testFlag(Change::Theme))
            m_displayKey = {};
        refresh();
    });
}

void StepPanel::updateCoordinateSelector(const QStringList &variables)
{
    if (variables == m_variables)
        return;
    constexpr int maxTupleDimension = 3;
    m_variables = variables;
    m_coordinateSelector->clear();
    if (variables.size() <= maxTupleDimension)
        m_coordinateSelector->addItem(tr("All"), -1);
    for (int d = 0; d < variables.size(); ++d)
        m_coordinateSelector->addItem(formatName(variables[d]), d);
    m_coordinateSelector->setVisible(variables.size() > 1);
}

void StepPanel::refresh()
{
    if (!isVisible())
        return;
    const RunSnapshotPtr snapshot = m_session.snapshot();
    const int runIndex = m_session.selectedRunIndex();
    const RunPtr run = snapshot->runs[runIndex];
    const OptimizerPtr optimizer = snapshot->compiledScene.optimizers[runIndex];
    updateCoordinateSelector(optimizer->objective()->variables());

    // No step starts from a non-finite point, value or gradient, so show the previous step.
    int step = m_session.currentStep(runIndex);
    const bool isNonFinite = !std::isfinite(run->value(step)) || !isFinite(run->point(step)) ||
                             (optimizer->rule() && !isFinite(run->gradient(step)));
    step -= isNonFinite;
    const DisplayKey key{run, step, m_coordinateSelector->currentData().toInt(),
                         m_session.isOutcomeHidden(runIndex) && !isNonFinite};
    if (key == std::exchange(m_displayKey, key))
        return;
    m_job.cancel();
    if (!snapshot->isComplete[runIndex])
        return showLines(
            {{{}, run->status == RunStatus::Computing ? formatHeadline(*run) : formatExplanation(*run)}});
    if (step < 0)
        return showLines({{{}, tr("No step can be taken, as f has no value or no gradient at the start.")}});

    const auto computeLines = [optimizer, key] {
        return formatStepDetails(*optimizer, *key.run, key.step, optimizer->traceStep(*key.run, key.step),
                                 {key.coordinateIndex, key.hideResult});
    };
    if (optimizer->estimateStepCost() < maxInlineStepCost)
        return showLines(computeLines());
    m_job.start([this, computeLines](const TaskContext &, const Job::PostResult &postResult) {
        postResult([this, lines = computeLines()] { showLines(lines); });
    });
}

void StepPanel::showLines(std::vector<MathLine> lines)
{
    m_mathView->setLines(std::move(lines), m_session.theme().mathFont(22));
}

} // namespace downhill
