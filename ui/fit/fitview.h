// The card beside the objective plot that holds the model plot and the parameter plot. Hidden unless the
// scene is a fit.
#pragma once

#include "ui/widgets/card.h"

class QLabel;

namespace downhill {

class Session;

class FitView : public Card
{
    Q_OBJECT

public:
    explicit FitView(Session &session, QWidget *parent = nullptr);

private:
    void createWidgets();
    void syncFromSession();

    Session &m_session;
    QLabel *m_stepLabel = nullptr; // all widgets are created at the first fit
};

} // namespace downhill
