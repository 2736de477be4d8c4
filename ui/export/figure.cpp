#include "ui/export/figure.h"

#include "core/printer/layout.h"
#include "core/scene/captions.h"
#include "ui/plots/runtitles.h"

#include <QPainter>

#include <ranges>

namespace downhill {
namespace {

constexpr double figureGap = 8;

// Figures are laid out at about the default size of an SVG and then scaled. Small figures are scaled down
// less, to keep text legible.
double computeFigureScale(QSize size)
{
    const double areaScale = computeAreaScale(size, ExportFormat::Svg);
    const double minScale = std::min({1.0, size.width() / 760.0, size.height() / 520.0});
    return std::min({std::max(areaScale, minScale), size.width() / 560.0, size.height() / 420.0});
}

// Returns the plots' fraction of the first paint's progress. The rate chart takes the rest.
double computePlotProgressFraction(const FigureOptions &options)
{
    return options.rateChart ? 0.5 * options.showObjectivePlot : 1;
}

// takeBottom() and takeRight() remove a strip and a gap from `rect`, and return the strip.
QRectF takeBottom(QRectF &rect, double height)
{
    const QRectF strip(rect.left(), rect.bottom() - std::ceil(height), rect.width(), std::ceil(height));
    rect.setBottom(strip.top() - figureGap);
    return strip;
}

QRectF takeRight(QRectF &rect, double fraction)
{
    const double width = std::round(rect.width() * fraction);
    const QRectF strip(rect.right() - width, rect.top(), width, rect.height());
    rect.setRight(strip.left() - figureGap);
    return strip;
}

} // namespace

RunSnapshotPtr computeRunSnapshot(const CompiledScene &compiledScene, const TaskContext &task)
{
    const std::vector<RunPtr> runs = computeRuns(compiledScene, task);
    if (runs.empty())
        return nullptr;
    return std::make_shared<const RunSnapshot>(compiledScene, runs, std::vector(runs.size(), true));
}

Figure::Figure(const RunSnapshotPtr &results, const FigureOptions &options, const TaskContext &task)
    : m_options(options), m_scale(computeFigureScale(options.size)),
      m_state(results, Theme(options.theme), options.selectedRunIndex,
              options.isQuizActive ? ViewState::QuizMode::Outcome : ViewState::QuizMode::None),
      m_plotGrid(m_state, task.makeSubtask({0, computePlotProgressFraction(options)})),
      m_lossPainter(m_state),
      m_sweepPainter(m_state, {.exportTask = task.makeSubtask({computePlotProgressFraction(options), 1})}),
      m_modelPainter(m_state), m_heading(m_state),
      m_legend(m_state, options.showOutcomes && !options.isQuizActive)
{
    m_sweepPainter.setChart(options.rateChart.value_or(RateChart::Steps));
    m_options.showChart &= !options.isQuizActive;
    m_options.showObjectivePlot |= !m_options.showChart;
    layOut();
}

void Figure::layOut()
{
    QRectF availableRect(QPoint(), (QSizeF(size()) / m_scale).toSize());
    availableRect.adjust(margin, margin, -margin, -margin);
    if (m_options.showFormula)
        availableRect.setTop(availableRect.top() + std::ceil(m_heading.layOut(availableRect)) + figureGap);

    // The legend and chart go beside a single plot in a wide figure, and otherwise below the plots.
    const bool hasSideChart = m_options.showChart && m_options.showObjectivePlot;
    const double chartHeight = m_options.rateChart ? 210 : 170;
    if (hasSideChart && m_plotGrid.plotCount() == 1 && !m_state.scene().fit &&
        availableRect.width() > 1.3 * availableRect.height()) {
        m_legendRect = takeRight(availableRect, m_options.rateChart ? 0.44 : 0.36);
        const double columnHeight = m_legendRect.height();
        const double legendHeight = m_legend.layOut(
            {m_legendRect.width(), columnHeight - chartHeight - figureGap}, 0.55 * columnHeight);
        const double freeHeight = std::min(columnHeight - legendHeight - figureGap, 0.6 * columnHeight);
        m_chartRect = takeBottom(m_legendRect, std::max(chartHeight, freeHeight));
    } else {
        const double chartFraction = m_options.rateChart ? 0.44 : 0.34;
        QRectF legendRect = availableRect;
        if (hasSideChart)
            takeRight(legendRect, chartFraction);
        const double maxLegendHeight = 0.4 * availableRect.height();
        const double legendHeight = m_legend.layOut({legendRect.width(), maxLegendHeight});
        m_legendRect = takeBottom(
            availableRect, std::max(legendHeight, hasSideChart ? std::min(maxLegendHeight, chartHeight) : 0));
        if (hasSideChart)
            m_chartRect = takeRight(m_legendRect, chartFraction);
    }
    if (m_state.scene().fit)
        m_modelRect = takeRight(availableRect, m_plotGrid.plotCount() > 1 ? 0.4 : 0.5);
    (m_options.showObjectivePlot ? m_plotGridRect : m_chartRect) = availableRect;
}

int Figure::finalStep() const
{
    const int lastStep = m_state.snapshot()->lastStep();
    return std::min(m_options.step.value_or(lastStep), lastStep);
}

QString Figure::title() const
{
    const Formula &formula = *m_state.snapshot()->compiledScene.formula;
    return sanitizeLine((m_state.scene().fit ? QString() : formula.name + " = ") +
                        toPlainText(formula.syntax));
}

QString Figure::description() const
{
    if (!m_options.showOutcomes || m_options.isQuizActive)
        return {};
    const auto runIndices = std::ranges::to<std::vector>(std::views::iota(0, m_state.snapshot()->runCount()));
    return sanitizeLine(describeRuns(*m_state.snapshot(), runIndices, finalStep(), m_state.hidesOutcomes()));
}

void Figure::paint(QPainter &painter, int step)
{
    m_state = m_state.withPlayhead(step);
    painter.save();
    painter.setRenderHints(QPainter::Antialiasing | QPainter::LosslessImageRendering);
    painter.scale(m_scale, m_scale);
    if (m_options.showFormula)
        m_heading.paint(painter, step);
    if (m_options.showObjectivePlot)
        m_plotGrid.paint(painter, m_plotGridRect, step);
    if (!m_modelRect.isEmpty())
        m_modelPainter.paint(painter, m_modelRect, step);
    m_legend.paint(painter, m_legendRect);
    if (m_options.showChart && m_options.rateChart)
        m_sweepPainter.paint(painter, m_chartRect);
    else if (m_options.showChart)
        m_lossPainter.paint(painter, m_chartRect, step);
    painter.restore();
}

QImage Figure::renderImage(int step)
{
    // An alpha channel forces grayscale instead of subpixel text antialiasing.
    QImage image(size(), QImage::Format_ARGB32_Premultiplied);
    if (image.isNull())
        throw std::bad_alloc();
    image.fill(backgroundColor());
    {
        QPainter painter(&image);
        paint(painter, step);
    }
    image.reinterpretAsFormat(QImage::Format_RGB32);
    return image;
}

} // namespace downhill
