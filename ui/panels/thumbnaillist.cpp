#include "ui/panels/thumbnaillist.h"

#include "ui/model/session.h"
#include "ui/plots/thumbnail.h"

#include <QPainter>
#include <QStyledItemDelegate>

#include <algorithm>

namespace downhill {
namespace {

constexpr int thumbnailRole = Qt::UserRole;
constexpr int cardGap = 4;

// In pixels at scale 1, except for `grid`.
struct CardGeometry
{
    QSize card;
    QRect thumbnailRect;
    QSize grid; // initially visible columns and rows
};
constexpr CardGeometry tileGeometry{{164, 136}, {8, 8, 148, 96}, {5, 4}};
constexpr CardGeometry rowGeometry{{440, 96}, {12, 12, 108, 72}, {2, 5}};

class CardDelegate : public QStyledItemDelegate
{
public:
    CardDelegate(bool isTile, const Theme &theme, QObject *parent)
        : QStyledItemDelegate(parent), m_isTile(isTile), m_theme(theme.kind), m_scale(theme.scale)
    {
    }

    QSize sizeHint(const QStyleOptionViewItem &, const QModelIndex &) const override
    {
        return m_geometry.card * m_scale;
    }

    void paint(QPainter *painter, const QStyleOptionViewItem &option, const QModelIndex &index) const override
    {
        const QRect cardRect = QRect({}, m_geometry.card).adjusted(cardGap, cardGap, -cardGap, -cardGap);
        const bool isSelected = option.state.testFlag(QStyle::State_Selected);
        painter->save();
        painter->setRenderHints(QPainter::Antialiasing | QPainter::SmoothPixmapTransform);
        painter->translate(option.rect.topLeft());
        painter->scale(m_scale, m_scale);
        painter->setPen(QPen(isSelected ? m_theme.accent : m_theme.border, isSelected ? 2 : 1));
        painter->setBrush(m_theme.card);
        painter->drawRoundedRect(QRectF(cardRect).adjusted(0.5, 0.5, -0.5, -0.5), 7, 7);
        painter->drawImage(m_geometry.thumbnailRect, index.data(thumbnailRole).value<QImage>());
        paintText(*painter, cardRect, index);
        painter->restore();
    }

private:
    void paintText(QPainter &painter, const QRect &cardRect, const QModelIndex &index) const
    {
        const QSize thumbnailSize = m_geometry.thumbnailRect.size();
        const QRect textRect = m_isTile
                                   ? cardRect.adjusted(cardGap, thumbnailSize.height() + cardGap, -cardGap, 0)
                                   : cardRect.adjusted(thumbnailSize.width() + 20, 10, -8, -4);
        painter.setPen(m_theme.text);
        painter.setFont(m_isTile ? m_theme.font(13) : m_theme.font(15, QFont::DemiBold));
        const QString title =
            painter.fontMetrics().elidedText(index.data().toString(), Qt::ElideRight, textRect.width());
        painter.drawText(textRect, m_isTile ? Qt::AlignCenter : Qt::AlignTop, title);
        if (m_isTile)
            return;
        painter.setPen(m_theme.muted);
        painter.setFont(m_theme.font(13));
        painter.drawText(textRect.adjusted(0, 24, 0, 0), Qt::TextWordWrap,
                         index.data(Qt::AccessibleDescriptionRole).toString());
    }

    bool m_isTile;
    CardGeometry m_geometry = m_isTile ? tileGeometry : rowGeometry;
    Theme m_theme; // at scale 1; the painter applies m_scale
    double m_scale;
};

} // namespace

ThumbnailList::ThumbnailList(Session &session, Mode mode, std::vector<SceneDocument> entries,
                             const QWidget &container)
    : m_renderJob(session.jobManager())
{
    constexpr int extraWidth = 24; // scroll bar and padding
    const auto [card, thumbnailRect, grid] = mode == Mode::Tiles ? tileGeometry : rowGeometry;
    const QSize preferredSize(card.width() * grid.width() + extraWidth,
                              card.height() * grid.height() + cardGap);
    const double fittingScale = 0.96 * container.width() / preferredSize.width();
    const Theme theme(session.theme().kind, std::clamp(fittingScale, 1.0, session.theme().scale));
    m_sizeHint = preferredSize * theme.scale;

    setItemDelegate(new CardDelegate(mode == Mode::Tiles, theme, this));
    setFlow(LeftToRight);
    setWrapping(true);
    setResizeMode(Adjust);
    setVerticalScrollMode(ScrollPerPixel);
    setFrameShape(NoFrame);
    setMouseTracking(true);
    viewport()->setBackgroundRole(QPalette::Window);
    for (const SceneDocument &entry : entries)
        (new QListWidgetItem(entry.title, this))->setData(Qt::AccessibleDescriptionRole, entry.description);
    setCurrentRow(0);

    connect(this, &QListWidget::itemEntered, this,
            qOverload<QListWidgetItem *>(&QListWidget::setCurrentItem));
    for (const auto signal : {&QListWidget::clicked, &QListWidget::activated}) {
        connect(this, signal, this, [this](const QModelIndex &index) {
            if (isVisible())
                emit entrySelected(index.row());
        });
    }
    m_renderJob.start(
        [this, entries = std::move(entries), theme, size = thumbnailRect.size() * theme.scale,
         ratio = container.devicePixelRatio()](const TaskContext &task, const Job::PostResult &postResult) {
            for (int i = 0; i < std::ssize(entries) && !task.isCanceled(); ++i) {
                postResult([this, i, image = renderThumbnail(entries[i].scene, size, ratio, theme)] {
                    item(i)->setData(thumbnailRole, image);
                });
            }
        });
}

} // namespace downhill
