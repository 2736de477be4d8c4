// The loss chart, with controls for its axes. Clicking or dragging moves the playhead.
#pragma once

#include <QWidget>

namespace downhill {

class Session;

class LossChart : public QWidget
{
    Q_OBJECT

public:
    explicit LossChart(Session &session, QWidget *parent = nullptr);
};

} // namespace downhill
