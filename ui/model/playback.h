// The playhead shared by all runs. It only indexes into computed runs, and its timer is active only while the
// position is changing.
#pragma once

#include <QBasicTimer>
#include <QElapsedTimer>
#include <QObject>

#include <algorithm>
#include <array>
#include <cmath>

namespace downhill {

class Playback : public QObject
{
    Q_OBJECT

public:
    static constexpr std::array speedPresets{1, 2, 5, 10, 20, 50, 200, 1000, 10'000, 100'000};

    // Fractional between steps. A shorter run is shown at its own last step.
    double position() const { return std::min(m_position, double(m_lastStep)); }
    int step() const { return int(position()); } // the last step reached
    int lastStep() const { return m_lastStep; }  // of the longest run
    bool isAtEnd() const { return m_position >= m_lastStep && (!m_isComputing || std::isinf(m_position)); }
    bool isPlaying() const { return m_state == State::Playing; }
    double speed() const { return m_speed; } // steps per second

    void play();    // rewinds if at the end
    void restart(); // plays from step 0, at a speed chosen from lastStep()
    void pause();
    void toggle() { isPlaying() ? pause() : play(); }
    void seek(double position); // pauses; a position at the end tracks lastStep() as it changes
    void stepBy(int stepCount); // pauses and animates to the new step
    void setSpeed(double stepsPerSecond);
    void changeSpeed(int presetOffset); // moves through speedPresets

    // For Session. While `isComputing`, playback waits at the end for more steps.
    void setLastStep(int lastStep, bool isComputing);

signals:
    void positionChanged();
    void stateChanged();

protected:
    void timerEvent(QTimerEvent *event) override;

private:
    enum class State { Paused, Playing, Animating };
    void setState(State state);
    void setPosition(double position);
    int computeDefaultSpeed() const;

    double m_position = 0; // may exceed m_lastStep, so that it survives a temporarily shorter run
    double m_speed = 5;
    double m_animationTarget = 0;
    double m_animationSpeed = 0;
    int m_lastStep = 0;
    bool m_isComputing = false;
    bool m_isSpeedProvisional = false;
    State m_state = State::Paused;
    QBasicTimer m_timer;
    QElapsedTimer m_frameTimer;
};

} // namespace downhill
