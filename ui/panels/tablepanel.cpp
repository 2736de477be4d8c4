#include "ui/panels/tablepanel.h"

#include "core/base/numberformat.h"
#include "ui/model/session.h"
#include "ui/panels/steptablemodel.h"

#include <QAction>
#include <QClipboard>
#include <QGuiApplication>
#include <QHeaderView>
#include <QKeyEvent>

namespace downhill {

TablePanel::TablePanel(Session &session, QWidget *parent)
    : QTableView(parent), m_session(session), m_model(new StepTableModel(this))
{
    setModel(m_model);
    setAccessibleName(tr("Steps of the selected run"));
    setFrameShape(QFrame::NoFrame);
    setShowGrid(false);
    setWordWrap(false);
    setTabKeyNavigation(false);
    setSelectionBehavior(SelectRows);
    setHorizontalScrollMode(ScrollPerPixel);
    verticalHeader()->hide();
    verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    verticalHeader()->setMinimumSectionSize(1);
    // A header that shares the view's selection model queries every selected row on each paint.
    horizontalHeader()->setSelectionModel(new QItemSelectionModel(m_model, this));
    horizontalHeader()->setSectionsClickable(false);

    setContextMenuPolicy(Qt::ActionsContextMenu);
    addAction(tr("Copy rows"), this, [this] { copyRows(false); });
    addAction(tr("Copy whole table"), this, [this] { copyRows(true); });
    connect(this, &QTableView::clicked, this,
            [this](const QModelIndex &cell) { m_session.playback().seek(cell.row()); });
    session.subscribe(this, Change::Runs | Change::Playhead | Change::Selection | Change::Theme,
                      [this] { refresh(); });
}

void TablePanel::showEvent(QShowEvent *event)
{
    QTableView::showEvent(event);
    m_scrolledStep = -1;
    refresh();
}

void TablePanel::resizeEvent(QResizeEvent *event)
{
    QTableView::resizeEvent(event);
    updateColumnWidths();
}

void TablePanel::keyPressEvent(QKeyEvent *event)
{
    if (event->matches(QKeySequence::Copy))
        return copyRows(false);
    const int previousRow = currentIndex().row();
    QTableView::keyPressEvent(event);
    if (currentIndex().row() != previousRow)
        m_session.playback().seek(currentIndex().row());
}

void TablePanel::refresh()
{
    if (!isVisible())
        return;
    const RunSnapshotPtr snapshot = m_session.snapshot();
    const Theme &theme = m_session.theme();
    const int runIndex = m_session.selectedRunIndex();
    const int step = m_session.currentStep(runIndex);
    const int lastStep = m_session.isOutcomeHidden(runIndex) ? step : snapshot->runs[runIndex]->lastStep();
    // Set the row height before inserting rows, because setting it takes time linear in the row count.
    if (verticalHeader()->defaultSectionSize() != theme.px(24))
        verticalHeader()->setDefaultSectionSize(theme.px(24));
    m_model->setRun(snapshot->runs[runIndex], snapshot->compiledScene.objective->variables(), lastStep + 1);
    m_model->setPlayhead(
        step, blendColors(theme.card, theme.runColor(snapshot->scene().runs[runIndex].styleIndex), 0.16));
    updateColumnWidths();
    if (std::exchange(m_scrolledStep, step) != step)
        scrollTo(m_model->index(step, std::max(0, columnAt(0))));
}

// Uses font metrics, because sizing to contents would format every row.
void TablePanel::updateColumnWidths()
{
    const int columnCount = m_model->columnCount();
    if (columnCount == 0)
        return;
    const int indexColumnWidth =
        fontMetrics().horizontalAdvance("▸ 0" + QString::number(m_model->rowCount()) + '0');
    const int valueColumnWidth = (viewport()->width() - indexColumnWidth) / (columnCount - 1);
    const auto measureWidth = [&](int digits) {
        return fontMetrics().horizontalAdvance("−0.000" + QString(digits, '0')) + 8;
    };
    m_model->setDigits(valueColumnWidth >= measureWidth(6) ? 6 : 4);
    setColumnWidth(0, indexColumnWidth);
    for (int column = 1; column < columnCount; ++column)
        setColumnWidth(column, std::max(measureWidth(4), valueColumnWidth));
}

void TablePanel::copyRows(bool allRows)
{
    std::vector<std::pair<int, int>> rowRanges;
    for (const QItemSelectionRange &range : selectionModel()->selection())
        rowRanges.emplace_back(range.top(), range.bottom());
    if (allRows || rowRanges.empty())
        rowRanges = {{0, m_model->rowCount() - 1}};
    std::ranges::sort(rowRanges);

    constexpr qint64 maxCellCount = 2'000'000; // formatting them blocks the GUI thread
    qint64 rowCount = 0;
    for (const auto &[first, last] : rowRanges)
        rowCount += last - first + 1;
    if (const qint64 cellCount = rowCount * m_model->columnCount(); cellCount > maxCellCount)
        return m_session.reportError(makeError(
            tr("At most %1 cells can be copied, not %2. Select fewer rows, or export the steps as CSV.")
                .arg(formatCount(maxCellCount), formatCount(cellCount))));
    QGuiApplication::clipboard()->setText(m_model->formatTsv(rowRanges));
    emit m_session.statusMessageRequested(
        tr("Copied %1 row(s).", nullptr, int(rowCount)).arg(formatCount(rowCount)));
}

} // namespace downhill
