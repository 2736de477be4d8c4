#include "ui/widgets/numberfield.h"

#include "core/base/numberformat.h"
#include "core/parser/formula.h"
#include "ui/theme/style.h"
#include "ui/widgets/toast.h"
#include "ui/widgets/undokeyfilter.h"

#include <QKeyEvent>
#include <QScopedValueRollback>

#include <cmath>

namespace downhill {

NumberField::NumberField(const QString &accessibleName, ApplyFunction apply, QWidget *parent)
    : QLineEdit(parent), m_apply(std::move(apply))
{
    setAccessibleName(accessibleName);
    installUndoKeyFilter(*this);
    updateText();
    connect(this, &QLineEdit::textEdited, this, [this](const QString &text) {
        m_valueBeforeEdit = m_valueBeforeEdit.value_or(m_value);
        const QScopedValueRollback rollback(m_isApplying, true);
        setResult(applyText(text));
    });
}

void NumberField::setValue(double value)
{
    if (std::exchange(m_value, value) == value || m_isApplying)
        return;
    // An external change, such as a drag or an undo, discards the edit in progress.
    m_valueBeforeEdit.reset();
    setResult({});
    updateText();
}

void NumberField::requireInteger(double maxValue)
{
    m_maxInteger = maxValue;
    updateText();
}

void NumberField::setZeroText(const QString &text)
{
    setPlaceholderText(text);
    updateText();
}

QSize NumberField::computeSize(int digitCount) const
{
    return {fontMetrics().horizontalAdvance('0') * digitCount, QLineEdit::sizeHint().height()};
}

void NumberField::keyPressEvent(QKeyEvent *event)
{
    if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter)
        finishEdit(true);
    else if (event->key() == Qt::Key_Escape && m_valueBeforeEdit)
        finishEdit(false);
    else if (event->key() == Qt::Key_Space && !m_valueBeforeEdit)
        event->ignore(); // Space toggles playback, except during an edit
    else
        QLineEdit::keyPressEvent(event);
}

void NumberField::focusOutEvent(QFocusEvent *event)
{
    QLineEdit::focusOutEvent(event);
    if (event->reason() != Qt::PopupFocusReason)
        finishEdit(true);
}

Expected<> NumberField::applyText(const QString &text)
{
    const Expected<double> number =
        text.trimmed().isEmpty() && !placeholderText().isEmpty() ? 0.0 : parseNumber(text);
    if (!number)
        return std::unexpected(number.error());
    if (m_maxInteger && (*number != std::floor(*number) || *number < 0 || *number > *m_maxInteger))
        return makeError(tr("%1 is not a whole number from 0 to %2.")
                             .arg(formatRoundTrip(*number), formatCount(qint64(*m_maxInteger))));
    return m_apply(*number);
}

void NumberField::finishEdit(bool commit)
{
    const std::optional<double> previousValue = std::exchange(m_valueBeforeEdit, std::nullopt);
    if (!previousValue)
        return;
    if (!m_result && commit)
        Toast::findOrCreate(*this).showMessage(tr("%1: %2").arg(accessibleName(), m_result.error().message));
    // A prefix of the rejected text may already have been applied.
    if ((!m_result || !commit) && m_canRestore())
        std::ignore = m_apply(*previousValue); // it was valid before the edit
    setResult({});
    updateText();
    emit editFinished();
}

void NumberField::updateText()
{
    if (m_value == 0 && !placeholderText().isEmpty())
        clear();
    else
        setText(m_maxInteger ? QString::number(qint64(m_value))
                             : formatRoundTrip(m_value).replace('-', u'−'));
    if (!hasFocus())
        setCursorPosition(0); // show the most significant digits
}

void NumberField::setResult(Expected<> result)
{
    m_result = std::move(result);
    setProperty(hasErrorProperty, !m_result);
    setAccessibleDescription(m_result.error_or(Error()).message);
    update();
}

} // namespace downhill
