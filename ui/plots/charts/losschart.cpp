#include "ui/plots/charts/losschart.h"

#include "core/base/numberformat.h"
#include "ui/plots/charts/losspainter.h"
#include "ui/plots/plot.h"
#include "ui/plots/primitives.h"
#include "ui/plots/runtitles.h"
#include "ui/plots/viewcommands.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/layouts.h"
#include "ui/widgets/sessionbinding.h"

#include <QCheckBox>
#include <QMenu>
#include <QToolButton>

#include <ranges>

namespace downhill {
namespace {

class LossPlot : public Plot
{
public:
    explicit LossPlot(Session &session) : Plot(session), m_painter(session)
    {
        setAccessibleName(LossChart::tr("Loss chart. The arrow keys step through the runs."));
        const Changes filter = Change::Runs | Change::RunList | Change::View | Change::Playhead |
                               Change::Scene | Change::Selection;
        bindToSession(session, *this, filter, [this](Changes changes) { onSessionChanged(changes); });
    }

    LossAxis axis() const { return m_painter.axis(); }

protected:
    void paintStatic(QPainter &painter) override
    {
        painter.fillRect(rect(), theme().card);
        m_painter.paintStatic(painter, rect().adjusted(0, theme().px(6), -theme().px(12), 0), playhead());
    }

    void paintDynamic(QPainter &painter) override
    {
        m_painter.paintDynamic(painter, playhead());
        if (session().isOutOfDate())
            paintOutOfDate(painter, m_painter.transform().area, theme());
    }

    void paintHover(QPainter &painter, QPointF mousePos) override
    {
        const int runIndex = session().selectedRunIndex();
        const Run &run = *session().snapshot()->runs[runIndex];
        const int step = int(m_painter.mapToPlayhead(mousePos));
        if (!m_painter.transform().area.contains(mousePos) || step > run.lastStep() ||
            (session().hidesOutcomes() && step > playhead()))
            return;
        const Scene &scene = session().scene();
        const QString text =
            LossChart::tr("%1: %2 at step %3")
                .arg(formatRunTitle(scene, runIndex), formatNumber(run.value(step)), formatCount(step));
        const TextLabel label{text, theme().runTextColor(scene.runs[runIndex].styleIndex)};
        label.paint(painter, mousePos, {0.7, -0.7}, theme().scaled(10), rect(), theme());
    }

    DragHandler beginDrag(QPointF) override { return std::bind_front(&LossPlot::handleClick, this); }
    void handleClick(QPointF pixel) override { session().playback().seek(m_painter.mapToPlayhead(pixel)); }

    void keyPressEvent(QKeyEvent *event) override
    {
        const int stepCount = int(getArrowDirection(*event).x());
        event->setAccepted(stepCount != 0);
        if (stepCount != 0)
            session().playback().stepBy(stepCount);
    }

private:
    double playhead() const { return session().playback().position(); }

    void onSessionChanged(Changes changes)
    {
        const std::tuple renderKey(session().scene().view.logLoss, axis(), session().hidesOutcomes());
        if (std::exchange(m_renderKey, renderKey) != renderKey ||
            changes & (Change::Runs | Change::RunList | Change::Selection) || session().hidesOutcomes())
            redraw();
        else
            redrawDynamic();
        if (std::exchange(m_describedStep, int(playhead())) == int(playhead()) && changes == Change::Playhead)
            return;
        const RunSnapshot &snapshot = *session().snapshot();
        const auto runIndices = std::ranges::to<std::vector>(std::views::iota(0, snapshot.runCount()));
        setAccessibleDescription(describeRuns(snapshot, runIndices, playhead(), session().hidesOutcomes()));
    }

    LossPainter m_painter;
    std::tuple<bool, LossAxis, bool> m_renderKey; // the view options that the static layer depends on
    int m_describedStep = -1;
};

} // namespace

LossChart::LossChart(Session &session, QWidget *parent) : QWidget(parent)
{
    auto *titleButton = withAccessibleName(new QToolButton, tr("What the loss is counted by"));
    titleButton->setAutoRaise(true);
    titleButton->setFocusPolicy(Qt::TabFocus);
    titleButton->setPopupMode(QToolButton::InstantPopup);
    titleButton->setToolTip(tr("Count steps, or the work that they take"));
    auto *menu = new QMenu(titleButton);
    titleButton->setMenu(menu);
    for (const LossAxis axis :
         {LossAxis::Steps, LossAxis::GradientEvaluations, LossAxis::FunctionEvaluations, LossAxis::Epochs})
        menu->addAction(LossPainter::title(axis), this, [&session, axis] {
            editView(session, tr("change loss chart"), [axis](ViewOptions &view) { view.lossAxis = axis; });
        });
    auto *logScaleCheckBox = withAccessibleName(new QCheckBox(tr("Log scale")), tr("Logarithmic loss"));
    connect(logScaleCheckBox, &QCheckBox::clicked, this, [&session](bool checked) {
        editView(session, tr("change loss chart"), [checked](ViewOptions &view) { view.logLoss = checked; });
    });
    auto *plot = new LossPlot(session);
    QLayout *header = createRow({titleButton, Stretch(), logScaleCheckBox}, {0, 0, 8, 0});
    setLayout(createColumn({header, {plot, 1}}, {5, 4, 5, 4}, 0));

    bindToSession(session, *this, Change::View | Change::Objective | Change::Theme, [=, &session] {
        titleButton->setText(LossPainter::title(plot->axis()));
        titleButton->setFont(session.theme().headingFont());
        logScaleCheckBox->setChecked(session.scene().view.logLoss);
        const bool hasSamples = session.snapshot()->compiledScene.objective->sampleCount() > 0;
        menu->actions().at(int(LossAxis::Epochs))->setVisible(hasSamples);
    });
}

} // namespace downhill
