// The "Step sizes" tab: learning-rate sweeps for the selected run's method and start.
#pragma once

#include <QWidget>

namespace downhill {

class Session;

class SweepPanel : public QWidget
{
    Q_OBJECT

public:
    explicit SweepPanel(Session &session, QWidget *parent = nullptr);
};

} // namespace downhill
