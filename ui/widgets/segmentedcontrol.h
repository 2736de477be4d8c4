// A row of mutually exclusive buttons, navigable with the arrow keys.
#pragma once

#include <QAbstractButton>
#include <QButtonGroup>

namespace downhill {

class SegmentedControl : public QWidget
{
    Q_OBJECT

public:
    SegmentedControl(const QString &accessibleName, const QStringList &choices, QWidget *parent = nullptr);

    int currentIndex() const { return m_group->checkedId(); }
    void setCurrentIndex(int index) { segment(index)->setChecked(true); } // does not emit segmentClicked()
    QAbstractButton *segment(int index) const { return m_group->button(index); }

signals:
    void segmentClicked(int index);

protected:
    void paintEvent(QPaintEvent *event) override;

private:
    QButtonGroup *m_group;
};

} // namespace downhill
