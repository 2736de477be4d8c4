// A text editor for formulas that underlines an error's source range and shows its message.
#pragma once

#include "core/base/error.h"
#include "ui/theme/theme.h"

#include <QPlainTextEdit>

#include <optional>

class QLabel;

namespace downhill {

// Has no undo stack of its own: the document's stack records its edits.
class FormulaEdit : public QWidget
{
    Q_OBJECT

public:
    // If `lineCount` is 1, text scrolls horizontally and Enter emits editFinished().
    explicit FormulaEdit(const QString &accessibleName, int lineCount = 1, QWidget *parent = nullptr);
    ~FormulaEdit() override { delete m_editor; } // its focus-out event emits a signal on this object

    QString text() const { return m_text; }
    void setText(const QString &text); // does not emit edited(); no-op if `text` is unchanged
    void setPlaceholderText(const QString &text) { m_editor->setPlaceholderText(text); }
    void setTextFont(const QFont &font) { m_editor->setFont(makeUnshapedFont(font)); }
    void selectAll() { m_editor->selectAll(); }

    void setError(const std::optional<Error> &error);

    QPlainTextEdit &editor() const { return *m_editor; }
    // Below the editor, and hidden if there is no error. The caller may move it to another layout.
    QLabel &errorLabel() const { return *m_errorLabel; }

signals:
    void edited(const QString &text);
    void editFinished(); // the document should stop merging undo commands

protected:
    void changeEvent(QEvent *event) override;

private:
    void updateErrorDisplay();

    QPlainTextEdit *m_editor;
    QLabel *m_errorLabel;
    std::optional<Error> m_error;
    QString m_text;
};

} // namespace downhill
