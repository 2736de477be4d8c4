// The "This step" tab: the arithmetic of the selected run's step at the playhead.
#pragma once

#include "ui/jobs/job.h"
#include "ui/panels/stepdetails/stepdetails.h"

class QComboBox;

namespace downhill {

class Session;

class StepPanel : public QWidget
{
    Q_OBJECT

public:
    explicit StepPanel(Session &session, QWidget *parent = nullptr);

    QString text() const { return m_mathView->text(); }

protected:
    void showEvent(QShowEvent *) override { refresh(); }

private:
    // Identifies the displayed content, so that frames within one step skip the update.
    struct DisplayKey
    {
        RunPtr run;
        int step = 0;
        int coordinateIndex = -1;
        bool hideResult = false;
        bool operator==(const DisplayKey &) const = default;
    };

    void refresh();
    void updateCoordinateSelector(const QStringList &variables);
    void showLines(std::vector<MathLine> lines);

    Session &m_session;
    MathView *m_mathView;
    QComboBox *m_coordinateSelector;
    QStringList m_variables;
    DisplayKey m_displayKey;
    Job m_job;
};

} // namespace downhill
