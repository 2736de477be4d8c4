// A container with a rounded border.
#pragma once

#include <QWidget>

namespace downhill {

class Card : public QWidget
{
    Q_OBJECT

public:
    explicit Card(QWidget *parent = nullptr) : QWidget(parent) { setBackgroundRole(QPalette::Base); }

    static Card *wrapWidget(QWidget *content); // adds no margins around `content`

    // Draws a thicker border in `color`, to mark a selection. An invalid color restores the default.
    void setHighlight(const QColor &color);

protected:
    void paintEvent(QPaintEvent *event) override;

private:
    QColor m_highlight;
};

} // namespace downhill
