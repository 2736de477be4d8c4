// A linear or logarithmic slider over real numbers that emits rounded values.
#pragma once

#include "core/base/geometry.h"

#include <QSlider>

namespace downhill {

class ValueSlider : public QSlider
{
    Q_OBJECT

public:
    explicit ValueSlider(const QString &accessibleName, QWidget *parent = nullptr);

    void setScale(Interval range, bool logarithmic);
    void setNumber(double number); // clamps to the range; does not emit valueEdited()
    void setColor(const QColor &color);

signals:
    void valueEdited(double number);
    void editFinished(); // the document should stop merging undo commands

protected:
    void wheelEvent(QWheelEvent *event) override;
    void keyReleaseEvent(QKeyEvent *event) override;

private:
    double positionToNumber(int position) const;

    Interval m_range{0, 1};
    bool m_logarithmic = false;
};

} // namespace downhill
