// Shows one run's method, learning rate and outcome. Its other options are in a collapsible panel.
#pragma once

#include "ui/jobs/job.h"
#include "ui/model/runsnapshot.h"
#include "ui/widgets/card.h"

class QComboBox;
class QLabel;
class QPushButton;
class QVBoxLayout;

namespace downhill {

class IconButton;
class HyperparameterSliders;
class RunOptionsPanel;
class Session;
class SceneValueEditor;
class OutcomeLabel;

// Refreshed by its RunList, which alone knows whether the run still exists.
class RunCard : public Card
{
    Q_OBJECT

public:
    RunCard(Session &session, int runIndex, bool isCompact, QWidget *parent = nullptr);

    void refresh();
    void updateOutcome(const std::function<QString()> &getNote); // calls `getNote` only for a visible outcome

protected:
    void mousePressEvent(QMouseEvent *event) override;

private:
    QWidget *createHeader();
    void createCompactLayout();
    void refreshHeader();
    void refreshRate();
    void setMethod(const QString &id);
    void suggestRate();
    void setOptionsVisible(bool visible);

    Session &m_session;
    int m_runIndex;
    bool m_isCompact; // in presentation mode
    QVBoxLayout *m_layout;
    QLabel *m_marker;
    QComboBox *m_methodCombo;
    IconButton *m_optionsButton;
    IconButton *m_removeButton;
    SceneValueEditor *m_rateEditor;
    QLabel *m_activeOptions;
    QPushButton *m_suggestionButton;
    OutcomeLabel *m_outcomeLabel;
    RunOptionsPanel *m_optionsPanel = nullptr;          // created on first expansion
    HyperparameterSliders *m_hyperparameters = nullptr; // compact cards only

    Job m_suggestionJob;
    double m_suggestedRate = 0;
    double m_rateAtSuggestion = 0; // changing the rate dismisses the suggestion
    OptimizerPtr m_suggestionOptimizer;
    int m_styleIndex = -1;
};

} // namespace downhill
