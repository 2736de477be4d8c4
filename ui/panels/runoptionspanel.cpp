#include "ui/panels/runoptionspanel.h"

#include "core/optimizer/method.h"
#include "ui/panels/formulaedit.h"
#include "ui/panels/hyperparametersliders.h"
#include "ui/panels/ruleeditor.h"
#include "ui/panels/scenevalueeditor.h"
#include "ui/panels/startpointeditor.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/layouts.h"
#include "ui/widgets/sessionbinding.h"

#include <QCheckBox>
#include <QFormLayout>
#include <QMenu>
#include <QPushButton>

namespace downhill {

static Document::Edit makeScheduleEdit(int runIndex, const QString &text)
{
    return [=](Scene &scene) { scene.runs[runIndex].schedule = text.trimmed().isEmpty() ? QString() : text; };
}

RunOptionsPanel::RunOptionsPanel(Session &session, int runIndex, QWidget *parent)
    : QWidget(parent), m_session(session), m_runIndex(runIndex), m_summary(createNoteLabel()),
      m_aboutLabel(createNoteLabel()),
      m_hyperparameters(new HyperparameterSliders(session, runIndex, 6, this)), m_form(new QFormLayout),
      m_start(new StartPointEditor(session, runIndex))
{
    setLayout(m_layout = createColumn({createSeparator(), m_summary, m_hyperparameters}, {0, 2, 0, 2}, 6));
    bindToTheme(session, *this, [this](const Theme &theme) {
        m_summary->setFont(theme.font(13));
        m_aboutLabel->setFont(theme.font(13));
    });
    addMethodButtons();
    addScheduleEditor();

    m_layout->addLayout(m_form);
    for (const OptionDescriptor *option : listOptionsInDisplayOrder()) {
        if (!option->hasType<bool>() && !option->hasType<QString>())
            addNumberField(option);
    }
    // Widgets are created in tab order, so the check boxes come after all the fields.
    for (const OptionDescriptor *option : listOptionsInDisplayOrder()) {
        const auto setFlag = [=](Scene &scene, bool checked) {
            option->setValue(scene.runs[runIndex], checked);
        };
        if (option->hasType<bool>())
            m_checkBoxes.emplace_back(option, addCheckBox(option->field.label, tr("change option"), setFlag));
    }
    m_overrideStart = addCheckBox(tr("Its own start"), tr("change start"), [=](Scene &scene, bool checked) {
        scene.runs[runIndex].start = checked ? std::optional(scene.start) : std::nullopt;
    });
    m_layout->addWidget(m_start);
    refresh();
}

void RunOptionsPanel::addMethodButtons()
{
    m_editRuleButton =
        withAccessibleName(new QPushButton(tr("Edit rule…")), makeAccessibleName(tr("Edit rule")));
    auto *aboutButton =
        withAccessibleName(new QPushButton(tr("About")), makeAccessibleName(tr("About the method")));
    aboutButton->setCheckable(true);
    addItems(*m_layout, {createRow({m_editRuleButton, aboutButton}), m_aboutLabel});
    m_aboutLabel->hide();
    connect(aboutButton, &QPushButton::toggled, m_aboutLabel, &QWidget::setVisible);
    connect(m_editRuleButton, &QPushButton::clicked, this, [this] {
        m_session.selectRun(m_runIndex);
        auto *editor = window()->findChild<RuleEditor *>();
        editor = editor ? editor : new RuleEditor(m_session, window());
        editor->show();
        editor->raise();
        editor->activateWindow();
    });
}

void RunOptionsPanel::addScheduleEditor()
{
    m_schedule = new FormulaEdit(makeAccessibleName(tr("Schedule")));
    m_schedule->setPlaceholderText(tr("1, or a formula in n"));
    Document &document = m_session.document();
    connect(m_schedule, &FormulaEdit::edited, this, [this, &document](const QString &text) {
        document.editText(tr("change schedule"), makeScheduleEdit(m_runIndex, text), "schedule");
    });
    connect(m_schedule, &FormulaEdit::editFinished, &document, &Document::endMerge);

    auto *presets =
        withAccessibleName(new QPushButton(tr("Presets")), makeAccessibleName(tr("Schedule presets")));
    presets->setFlat(true);
    auto *menu = new QMenu(presets);
    presets->setMenu(menu);
    connect(menu, &QMenu::aboutToShow, this, [this, &document, menu] {
        menu->clear();
        for (const SchedulePreset &preset : makeSchedulePresets(document.scene().criteria.maxSteps)) {
            menu->addAction(preset.name + '\t' + preset.formula, [this, preset] {
                m_session.edit(tr("change schedule"), makeScheduleEdit(m_runIndex, preset.formula));
            });
        }
    });
    addItems(*m_layout,
             {createRow({{createPlainLabel(tr("Rate at step n, times")), 1}, presets}), m_schedule});
}

void RunOptionsPanel::addNumberField(const OptionDescriptor *option)
{
    const auto &[label, toolTip, zeroText] = option->field;
    const auto setValue = [option, runIndex = m_runIndex](Scene &scene, double value) {
        option->setValue(scene.runs[runIndex], value);
    };
    NumberField *field =
        createSceneField(m_session.document(), makeAccessibleName(label), tr("change option"), setValue);
    if (option->integerRange)
        field->requireInteger(option->integerRange->high);
    field->setZeroText(zeroText);
    m_form->addRow(label, withToolTip(field, toolTip));
    m_form->labelForField(field)->setToolTip(field->toolTip());
    m_numberFields.emplace_back(option, field);
}

QCheckBox *RunOptionsPanel::addCheckBox(const QString &label, const QString &undoText,
                                        const std::function<void(Scene &, bool)> &setter)
{
    auto *box = withAccessibleName(new QCheckBox(label), makeAccessibleName(label));
    m_layout->addWidget(box);
    return withClickHandler(box, this, [this, undoText, setter](bool checked) {
        const auto result =
            m_session.document().edit(undoText, [&](Scene &scene) { setter(scene, checked); });
        if (!result)
            refresh(); // restores the check box
        m_session.reportError(result);
    });
}

void RunOptionsPanel::refresh()
{
    const RunOptions &options = m_session.scene().runs[m_runIndex];
    const bool hasSamples = m_session.snapshot()->compiledScene.objective->sampleCount() > 0;
    refreshMethod(options);
    m_hyperparameters->refresh();
    refreshSchedule();
    for (const auto &[option, field] : m_numberFields) {
        field->setValue(option->getValue(options).toDouble());
        const bool isRelevant =
            option->isSeed ? option->isActive(options) : hasSamples || !option->requiresSamples;
        if ((option->isSeed || option->requiresSamples) && (field->isHidden() == isRelevant || !isVisible()))
            m_form->setRowVisible(field, isRelevant);
    }
    for (const auto &[option, box] : m_checkBoxes)
        box->setChecked(option->getValue(options).toBool());
    m_overrideStart->setChecked(options.start.has_value());
    m_start->setVisible(options.start.has_value());
    m_start->refresh();
}

void RunOptionsPanel::refreshMethod(const RunOptions &options)
{
    const Method &method = *findMethod(options.method);
    const bool isBuiltIn = options.customRule.isEmpty();
    m_summary->setText(isBuiltIn ? method.summary : tr("A custom update rule."));
    m_aboutLabel->setText(
        isBuiltIn ? (method.variant + "\n\n" + method.citation).trimmed()
                  : tr("It is based on %1. Choose a method above to discard it.").arg(method.name));
    m_editRuleButton->setVisible(!isBuiltIn || !method.searchMethod);
}

void RunOptionsPanel::refreshSchedule()
{
    const RunOptions &lastValid = m_session.scene().runs[m_runIndex];
    RunOptions edited = lastValid;
    edited.schedule = m_session.document().scene().runs[m_runIndex].schedule;
    // Validated here, because the document reports only its first error.
    const Objective &objective = *m_session.snapshot()->compiledScene.objective;
    const auto result = edited == lastValid ? Expected<>() : validateOptions(edited, objective.sampleCount());
    m_schedule->setText(edited.schedule);
    m_schedule->setError(result ? std::nullopt : std::optional(result.error()));
}

QString RunOptionsPanel::makeAccessibleName(const QString &name) const
{
    return tr("%1 of run %2").arg(name, QString::number(m_runIndex + 1));
}

} // namespace downhill
