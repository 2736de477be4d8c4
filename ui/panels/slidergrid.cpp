#include "ui/panels/slidergrid.h"

#include "core/formula/names.h"
#include "ui/model/session.h"
#include "ui/panels/scenevalueeditor.h"
#include "ui/widgets/labels.h"
#include "ui/widgets/layouts.h"
#include "ui/widgets/valueslider.h"

#include <QEvent>
#include <QGridLayout>

#include <ranges>

namespace downhill {

SliderGrid::SliderGrid(Session &session, Setter setter, int maxRowCount, QWidget *parent)
    : QScrollArea(parent), m_session(session), m_setter(std::move(setter)), m_maxRowCount(maxRowCount),
      m_grid(new QGridLayout)
{
    m_grid->setContentsMargins({});
    m_grid->setHorizontalSpacing(20);
    m_grid->setVerticalSpacing(4);
    setWidget(wrapLayout(m_grid));
    setUpVerticalScrolling(*this);
    widget()->setAutoFillBackground(false);
    viewport()->setAutoFillBackground(false);
    hide();
}

void SliderGrid::setEntries(const std::vector<Entry> &entries)
{
    const auto names = entries | std::views::transform(&Entry::name) | std::ranges::to<QStringList>();
    if (std::exchange(m_names, names) != names) {
        for (SceneValueEditor *row : std::exchange(m_rows, {})) { // deleteLater(), as a row may be the sender
            m_grid->removeWidget(row);
            row->hide();
            row->deleteLater();
        }
        for (const QString &name : names) {
            const auto setValue = [this, name](Scene &scene, double value) { m_setter(scene, name, value); };
            m_rows.push_back(new SceneValueEditor(m_session.document(), formatName(name),
                                                  m_namePattern.arg(name),
                                                  tr("change %1").arg(formatName(name)), setValue, widget()));
        }
        layOutRows();
        setVisible(!names.isEmpty());
    }
    for (const auto &[row, entry] : std::views::zip(m_rows, entries)) {
        row->slider().setScale(entry.range, entry.logarithmic);
        row->setValue(entry.value);
        row->label().setFont(m_session.theme().mathFont(19, splitSubscript(entry.name).stem.size() == 1));
        row->label().setMinimumWidth(m_session.theme().px(22));
        row->setToolTip(escapeToolTip(entry.help));
    }
}

void SliderGrid::resizeEvent(QResizeEvent *event)
{
    QScrollArea::resizeEvent(event);
    layOutRows();
}

void SliderGrid::changeEvent(QEvent *event)
{
    QScrollArea::changeEvent(event);
    if (event->type() == QEvent::FontChange) // queued until the rows have the new font
        QMetaObject::invokeMethod(this, &SliderGrid::layOutRows, Qt::QueuedConnection);
}

void SliderGrid::layOutRows()
{
    if (m_rows.empty())
        return;
    int columnWidth = 14 * fontMetrics().height();
    for (const SceneValueEditor *row : m_rows)
        columnWidth = std::max(columnWidth, row->minimumSizeHint().width() + 2 * m_grid->horizontalSpacing());
    const int columnCount = std::max(1, width() / columnWidth);
    for (int column = 0; column < std::max(columnCount, m_grid->columnCount()); ++column)
        m_grid->setColumnStretch(column, column < columnCount ? 1 : 0);
    for (const auto &[i, row] : std::views::enumerate(m_rows)) {
        m_grid->removeWidget(row);
        m_grid->addWidget(row, i / columnCount, i % columnCount);
    }
    const int rowCount = std::min(m_maxRowCount, (int(m_rows.size()) + columnCount - 1) / columnCount);
    setFixedHeight(rowCount * (m_rows[0]->sizeHint().height() + m_grid->verticalSpacing()) -
                   m_grid->verticalSpacing());
}

} // namespace downhill
