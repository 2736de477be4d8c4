// A line edit for one number, in any locale: 0.3, 0,3, 3e-4, 1/9. Each keystroke applies the value. If the
// final text is rejected, shows the error and restores the previous value.
#pragma once

#include "core/base/error.h"

#include <QLineEdit>

#include <functional>
#include <optional>

namespace downhill {

class NumberField : public QLineEdit
{
    Q_OBJECT

public:
    // Applies the value or returns an error. Typically an undoable document edit with a merge key.
    using ApplyFunction = std::function<Expected<>(double)>;

    NumberField(const QString &accessibleName, ApplyFunction apply, QWidget *parent = nullptr);

    void setValue(double value); // keeps the text if called from the ApplyFunction
    void requireInteger(double maxValue);
    void setZeroText(const QString &text); // shows 0 as this placeholder, such as "off"

    // A canceled or rejected edit restores the previous value only if `condition` returns true.
    void setRestoreCondition(std::function<bool()> condition) { m_canRestore = std::move(condition); }

    QSize sizeHint() const override { return computeSize(8); }
    QSize minimumSizeHint() const override { return computeSize(5); }

signals:
    void editFinished(); // the document should stop merging undo commands

protected:
    void keyPressEvent(QKeyEvent *event) override;
    void focusOutEvent(QFocusEvent *event) override;

private:
    QSize computeSize(int digitCount) const;
    Expected<> applyText(const QString &text);
    void finishEdit(bool commit);
    void updateText();
    void setResult(Expected<> result);

    ApplyFunction m_apply;
    std::function<bool()> m_canRestore = [] { return true; };
    double m_value = 0;
    std::optional<double> m_valueBeforeEdit;
    std::optional<double> m_maxInteger;
    Expected<> m_result; // of applying the current text
    bool m_isApplying = false;
};

} // namespace downhill
