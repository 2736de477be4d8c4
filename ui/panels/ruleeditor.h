// Edits the selected run's update rule. Modeless, because the trajectory updates on each keystroke.
#pragma once

#include <QDialog>

class QLabel;
class QPushButton;

namespace downhill {

class FormulaEdit;
class MathView;
class HyperparameterSliders;
class Session;

class RuleEditor : public QDialog
{
    Q_OBJECT

public:
    explicit RuleEditor(Session &session, QWidget *parent = nullptr);

    FormulaEdit &formulaEdit() const { return *m_edit; }

protected:
    void showEvent(QShowEvent *event) override;

private:
    void createLayout();
    void refresh();
    void updatePreview();
    void onRuleEdited(const QString &text);

    Session &m_session;
    QLabel *m_marker;
    QLabel *m_heading;
    QLabel *m_description;
    FormulaEdit *m_edit;
    MathView *m_preview;
    HyperparameterSliders *m_sliders;
    QPushButton *m_restoreButton;
};

} // namespace downhill
