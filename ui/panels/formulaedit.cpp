#include "ui/panels/formulaedit.h"

#include "ui/widgets/labels.h"
#include "ui/widgets/layouts.h"
#include "ui/widgets/undokeyfilter.h"

#include <QKeyEvent>
#include <QMimeData>
#include <QPainter>
#include <QRegularExpression>
#include <QStyleOptionFrame>

namespace downhill {
namespace {

// Drawn like a QLineEdit, which cannot format a range of its text.
class FramedTextEdit : public QPlainTextEdit
{
public:
    FramedTextEdit(FormulaEdit &owner, int lineCount) : m_owner(owner), m_lineCount(lineCount)
    {
        setFrameShape(QFrame::NoFrame);
        setTabChangesFocus(true);
        setUndoRedoEnabled(false);
        installUndoKeyFilter(*this);
        viewport()->setAutoFillBackground(false);
        document()->setDocumentMargin(2);
        setSizePolicy(QSizePolicy::Expanding, lineCount == 1 ? QSizePolicy::Fixed : QSizePolicy::Expanding);
        if (lineCount == 1) {
            setLineWrapMode(NoWrap);
            setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
            setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
        }
        updateMargins();
    }

    QSize sizeHint() const override
    {
        const QMargins margins = viewportMargins();
        return {16 * fontMetrics().averageCharWidth(),
                m_lineCount * fontMetrics().lineSpacing() + margins.top() + margins.bottom() + 6};
    }
    QSize minimumSizeHint() const override { return {sizeHint().width() / 2, sizeHint().height()}; }

    void updateMargins()
    {
        const int lineHeight = fontMetrics().height();
        setViewportMargins(lineHeight * 2 / 5, lineHeight / 4, lineHeight * 2 / 5, lineHeight / 4 - 1);
        updateGeometry();
    }

protected:
    bool event(QEvent *event) override
    {
        if (event->type() == QEvent::Paint) {
            QPainter painter(this);
            QStyleOptionFrame option;
            option.initFrom(this);
            option.lineWidth = 1;
            style()->drawPrimitive(QStyle::PE_PanelLineEdit, &option, &painter, this);
        }
        if (event->type() == QEvent::FontChange)
            updateMargins();
        if (event->type() == QEvent::FocusIn || event->type() == QEvent::FocusOut)
            QWidget::update();
        return QPlainTextEdit::event(event);
    }

    void keyPressEvent(QKeyEvent *event) override
    {
        if (m_lineCount == 1 && (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter))
            emit m_owner.editFinished();
        else
            QPlainTextEdit::keyPressEvent(event);
    }

    void focusOutEvent(QFocusEvent *event) override
    {
        QPlainTextEdit::focusOutEvent(event);
        emit m_owner.editFinished();
    }

    // Joining lines would extend a # comment over the following lines, so comments are removed too.
    void insertFromMimeData(const QMimeData *source) override
    {
        static const QRegularExpression lineBreak(R"((#[^\n]*)?\s*\R\s*)");
        insertPlainText(m_lineCount == 1 ? source->text().trimmed().replace(lineBreak, " ") : source->text());
        ensureCursorVisible();
    }

private:
    FormulaEdit &m_owner;
    int m_lineCount;
};

} // namespace

FormulaEdit::FormulaEdit(const QString &accessibleName, int lineCount, QWidget *parent)
    : QWidget(parent), m_editor(new FramedTextEdit(*this, lineCount)), m_errorLabel(createPlainLabel())
{
    m_editor->setAccessibleName(accessibleName);
    m_editor->setFont(makeUnshapedFont());
    m_errorLabel->setFont(makeUnshapedFont());
    m_errorLabel->setWordWrap(true);
    m_errorLabel->setForegroundRole(QPalette::BrightText);
    setLayout(createColumn({m_editor, m_errorLabel}, noMargins, 4));
    m_errorLabel->hide();
    setFocusProxy(m_editor);
    connect(m_editor, &QPlainTextEdit::textChanged, this, [this] {
        if (const QString currentText = m_editor->toPlainText(); currentText != m_text)
            emit edited(m_text = currentText);
    });
}

void FormulaEdit::setText(const QString &text)
{
    if (text == m_text)
        return;
    const QSignalBlocker blocker(this);
    m_editor->setPlainText(text);
    if (m_editor->hasFocus())
        m_editor->moveCursor(QTextCursor::End);
    m_text = text;
    updateErrorDisplay();
}

void FormulaEdit::setError(const std::optional<Error> &error)
{
    if (std::exchange(m_error, error) || error)
        updateErrorDisplay();
}

void FormulaEdit::changeEvent(QEvent *event)
{
    if (event->type() == QEvent::PaletteChange)
        updateErrorDisplay();
    QWidget::changeEvent(event);
}

void FormulaEdit::updateErrorDisplay()
{
    m_errorLabel->setText(m_error ? m_error->message : QString());
    m_errorLabel->setVisible(m_error.has_value());
    m_editor->setAccessibleDescription(m_errorLabel->text());

    QList<QTextEdit::ExtraSelection> selections;
    const int textLength = m_editor->document()->characterCount() - 1;
    if (m_error && m_error->position >= 0 && textLength > 0) {
        const int startIndex = std::min(m_error->position, textLength - 1);
        QTextEdit::ExtraSelection selection{m_editor->textCursor(), {}};
        selection.cursor.setPosition(startIndex);
        selection.cursor.setPosition(std::min(startIndex + std::max(1, m_error->length), textLength),
                                     QTextCursor::KeepAnchor);
        QColor color = palette().color(QPalette::BrightText);
        selection.format.setUnderlineStyle(QTextCharFormat::WaveUnderline);
        selection.format.setUnderlineColor(color);
        color.setAlphaF(0.12F);
        selection.format.setBackground(color);
        selections.append(selection);
    }
    m_editor->setExtraSelections(selections);
}

} // namespace downhill
