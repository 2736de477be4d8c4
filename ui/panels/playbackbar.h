// Playback controls (play, step, seek and speed), and the button that cancels background jobs.
#pragma once

#include "ui/widgets/card.h"

#include <QBoxLayout>

class QCheckBox;
class QComboBox;
class QLabel;
class QSlider;

namespace downhill {

class IconButton;
class Session;

class PlaybackBar : public Card
{
    Q_OBJECT

public:
    explicit PlaybackBar(Session &session, QWidget *parent = nullptr);

    static QString formatSpeed(int stepsPerSecond); // "5 steps/s"

    void addControl(QWidget *control) { m_row->addWidget(control); }

protected:
    void resizeEvent(QResizeEvent *) override { refresh(); }

private:
    void addButtons();
    void refresh();

    Session &m_session;
    QHBoxLayout *m_row;
    IconButton *m_playButton;
    QSlider *m_stepSlider;
    QLabel *m_stepLabel;
    QComboBox *m_speedCombo;
    QCheckBox *m_hideOutcomes;
};

} // namespace downhill
