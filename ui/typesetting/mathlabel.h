// One line of typeset math, scaled down and then elided to fit. Screen readers and Copy get plain text.
#pragma once

#include "ui/typesetting/typesetter.h"

#include <QWidget>

namespace downhill {

class MathLabel : public QWidget
{
    Q_OBJECT

public:
    explicit MathLabel(QWidget *parent = nullptr);

    void setMath(const MathBox &box, const QFont &font); // drawn in the foreground role's color
    QString text() const { return accessibleDescription(); }

    QSize sizeHint() const override;
    QSize minimumSizeHint() const override;

protected:
    void paintEvent(QPaintEvent *event) override;

private:
    MathBox m_box;
    QFont m_font;
    MathLayout m_mathLayout;
};

// Adds a context menu action that copies the result of `getText` to the clipboard.
void addCopyAction(QWidget &widget, const std::function<QString()> &getText);

} // namespace downhill
