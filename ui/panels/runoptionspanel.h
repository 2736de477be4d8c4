// The collapsible part of a RunCard: hyperparameters, the update rule, and method-independent options.
#pragma once

#include <QWidget>

#include <functional>

class QBoxLayout;
class QCheckBox;
class QFormLayout;
class QLabel;
class QPushButton;

namespace downhill {

class FormulaEdit;
class HyperparameterSliders;
class NumberField;
class StartPointEditor;
class Session;
struct OptionDescriptor;
struct RunOptions;
struct Scene;

class RunOptionsPanel : public QWidget
{
    Q_OBJECT

public:
    RunOptionsPanel(Session &session, int runIndex, QWidget *parent = nullptr);

    void refresh();

private:
    void addMethodButtons();
    void addScheduleEditor();
    void addNumberField(const OptionDescriptor *option);
    QCheckBox *addCheckBox(const QString &label, const QString &undoText,
                           const std::function<void(Scene &, bool checked)> &setter);
    void refreshMethod(const RunOptions &options);
    void refreshSchedule();
    QString makeAccessibleName(const QString &name) const;

    Session &m_session;
    int m_runIndex;
    QBoxLayout *m_layout;
    QLabel *m_summary;
    QLabel *m_aboutLabel;
    HyperparameterSliders *m_hyperparameters;
    QFormLayout *m_form;
    FormulaEdit *m_schedule = nullptr;
    QPushButton *m_editRuleButton = nullptr;
    std::vector<std::pair<const OptionDescriptor *, NumberField *>> m_numberFields;
    std::vector<std::pair<const OptionDescriptor *, QCheckBox *>> m_checkBoxes;
    QCheckBox *m_overrideStart;
    StartPointEditor *m_start;
};

} // namespace downhill
