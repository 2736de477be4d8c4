#include "ui/panels/ruleeditor.h"

#include "core/optimizer/method.h"
#include "core/printer/layout.h"
#include "ui/panels/formulaedit.h"
#include "ui/panels/hyperparametersliders.h"
#include "ui/typesetting/mathview.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/layouts.h"
#include "ui/widgets/sessionbinding.h"

#include <QAction>
#include <QPushButton>
#include <QUndoStack>

namespace downhill {
namespace {

// A search method has no update rule, so editing starts from that of gradient descent.
const Method &findBaseMethod(const RunOptions &options)
{
    const Method *method = findMethod(options.method);
    return method && !method->rule.isEmpty() ? *method : *findMethod(gradientDescentId);
}

MathLine makeAssignmentLine(const QString &name, const SyntaxTree &syntax)
{
    return {joinBoxes(makeNameBox(name), makeTextBox(MathBox::Kind::Relation, "←"), layOutSyntax(syntax))};
}

} // namespace

RuleEditor::RuleEditor(Session &session, QWidget *parent)
    : QDialog(parent), m_session(session), m_marker(createPlainLabel()), m_heading(createHeadingLabel()),
      m_description(createNoteLabel()), m_edit(new FormulaEdit(tr("Update rule"), 5)),
      m_preview(new MathView), m_sliders(new HyperparameterSliders(session, std::nullopt, 3, this)),
      m_restoreButton(new QPushButton)
{
    setWindowTitle(tr("Edit rule"));
    m_preview->setAccessibleName(tr("The rule as it was read"));
    createLayout();

    Document &document = session.document();
    QAction *undo = document.undoStack().createUndoAction(this);
    QAction *redo = document.undoStack().createRedoAction(this);
    undo->setShortcuts(QKeySequence::Undo);
    redo->setShortcuts(QKeySequence::Redo);
    addActions({undo, redo});

    connect(m_edit, &FormulaEdit::edited, this, &RuleEditor::onRuleEdited);
    connect(m_edit, &FormulaEdit::editFinished, &document, &Document::endMerge);
    connect(m_restoreButton, &QPushButton::clicked, this, [this] {
        m_session.edit(tr("restore rule"),
                       [this](Scene &scene) { scene.runs[m_session.selectedRunIndex()].customRule.clear(); });
    });
    session.subscribe(this, Change::Scene | Change::Selection | Change::Theme, [this] { refresh(); });
}

void RuleEditor::createLayout()
{
    QLabel *legend = createNoteLabel(
        tr("x is one coordinate and g its partial derivative; gnorm is the gradient's length, f the value, "
           "alpha the rate and n the step's number. A name that you assign is remembered from step to "
           "step, starting at 0 or at “init v = …”. Any other name becomes a slider."));

    auto *closeButton = withClickHandler(new QPushButton(tr("Close")), this, &QDialog::accept);
    for (QPushButton *button : {m_restoreButton, closeButton})
        button->setAutoDefault(false); // Enter in a number field must not trigger Restore

    QLayout *heading = createRow({m_marker, {m_heading, 1}});
    QLayout *buttons = createRow({m_restoreButton, Stretch(), closeButton});
    setLayout(createColumn({heading, m_description, {m_edit, 1}, {m_preview, 1}, m_sliders, legend, buttons},
                           styleMargins, 6));
    bindToTheme(m_session, *this, [this, legend](const Theme &theme) {
        for (QLabel *note : {m_description, legend})
            note->setFont(theme.font(12));
    });

    // Narrow and placed over the sidebar, so that it does not cover the plots.
    resize(QSize(340, 660) * m_session.theme().scale);
    if (const QWidget *window = parentWidget()) {
        resize(size().boundedTo(window->size() - QSize(0, 30)));
        move(window->geometry().bottomLeft() - QPoint(0, height() + 30));
    }
}

void RuleEditor::showEvent(QShowEvent *event)
{
    QDialog::showEvent(event);
    refresh();
    m_edit->setFocus();
}

void RuleEditor::onRuleEdited(const QString &text)
{
    const int runIndex = m_session.selectedRunIndex();
    const auto applyRule = [runIndex, text](Scene &scene) {
        RunOptions &options = scene.runs[runIndex];
        const Method &method = findBaseMethod(options);
        if (options.method != method.id)
            options.hyperparameters.clear();
        options.method = method.id;
        // An empty rule selects the method's built-in rule, so cleared text is stored as one space.
        options.customRule = text == method.rule ? QString() : text.isEmpty() ? QString(" ") : text;
    };
    m_session.document().editText(tr("edit rule"), applyRule, QString("rule %1").arg(runIndex));
}

void RuleEditor::refresh()
{
    if (!isVisible())
        return;
    const Theme &theme = m_session.theme();
    const int runIndex = m_session.selectedRunIndex();
    const RunOptions &options = m_session.document().scene().runs[runIndex];
    const Method &method = findBaseMethod(options);
    m_edit->setTextFont(theme.font(15));
    m_marker->setPixmap(theme.markerIcon(options.styleIndex).pixmap(theme.px(16)));
    m_heading->setText(tr("Run %1: %2").arg(QString::number(runIndex + 1), formatMethodName(options)));
    m_description->setText(
        options.method != method.id
            ? tr("This method searches, so it has no rule. Type here to replace it with a rule of your own.")
        : options.customRule.isEmpty() ? method.summary
                                       : tr("Your own rule, made from %1.").arg(method.name));
    m_restoreButton->setText(tr("Restore %1").arg(method.name));
    m_restoreButton->setEnabled(!options.customRule.isEmpty());
    if (options.customRule != " " || !m_edit->text().trimmed().isEmpty())
        m_edit->setText(options.customRule.isEmpty() ? method.rule : options.customRule);
    updatePreview();
    m_sliders->refresh();
}

void RuleEditor::updatePreview()
{
    const Expected<UpdateRule> rule = parseUpdateRule(m_edit->text());
    m_edit->setError(rule ? std::nullopt : std::optional(rule.error()));
    const QFont mathFont = m_session.theme().mathFont(19);
    if (!rule)
        return m_preview->setLines({{{}, tr("The path still follows the last rule that could be read.")}},
                                   mathFont);

    std::vector<MathLine> lines;
    if (rule->gradientPoint)
        lines.push_back(makeAssignmentLine("at", rule->gradientPointSyntax));
    for (const UpdateRule::Statement &statement : rule->statements)
        lines.push_back(makeAssignmentLine(statement.name, statement.syntax));
    for (const QString &note : rule->notes)
        lines.push_back({{}, note});
    m_preview->setLines(lines, mathFont);
}

} // namespace downhill
