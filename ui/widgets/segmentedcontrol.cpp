#include "ui/widgets/segmentedcontrol.h"

#include "ui/theme/theme.h"
#include "ui/widgets/layouts.h"

#include <QPainter>
#include <QRadioButton>

namespace downhill {
namespace {

// Derives from QRadioButton for its keyboard handling and accessibility role.
class SegmentButton : public QRadioButton
{
public:
    using QRadioButton::QRadioButton;

    QSize sizeHint() const override
    {
        const int lineHeight = fontMetrics().height();
        return {fontMetrics().horizontalAdvance(text()) + lineHeight * 4 / 3, lineHeight * 8 / 5};
    }
    QSize minimumSizeHint() const override { return sizeHint(); }

protected:
    bool hitButton(const QPoint &position) const override { return rect().contains(position); }

    void paintEvent(QPaintEvent *) override
    {
        QPainter painter(this);
        const QPen pen = hasFocus() ? QPen(palette().highlight(), 2) : QPen(palette().mid(), 1);
        if (isChecked() || hasFocus())
            drawRoundedFrame(painter, rect(), pen, isChecked() ? palette().base() : Qt::NoBrush, 5);
        painter.setPen(
            palette().color(isChecked() || underMouse() ? QPalette::Text : QPalette::PlaceholderText));
        painter.drawText(rect(), Qt::AlignCenter, text());
    }
};

} // namespace

SegmentedControl::SegmentedControl(const QString &accessibleName, const QStringList &choices, QWidget *parent)
    : QWidget(parent), m_group(new QButtonGroup(this))
{
    setAccessibleName(accessibleName);
    setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    setLayout(createRow({}, {3, 3, 3, 3}, 0));
    for (int i = 0; i < choices.size(); ++i) {
        auto *button = new SegmentButton(choices[i]);
        button->setChecked(i == 0);
        m_group->addButton(button, i);
        layout()->addWidget(button);
    }
    connect(m_group, &QButtonGroup::idClicked, this, &SegmentedControl::segmentClicked);
}

void SegmentedControl::paintEvent(QPaintEvent *)
{
    QPainter painter(this);
    drawRoundedFrame(painter, rect(), QPen(Qt::NoBrush, 0, Qt::NoPen), palette().midlight(), 7);
}

} // namespace downhill
