#include "ui/model/playback.h"

namespace downhill {

void Playback::play()
{
    if (isAtEnd())
        setPosition(0);
    setState(State::Playing);
}

void Playback::restart()
{
    setSpeed(computeDefaultSpeed());
    m_isSpeedProvisional = m_isComputing;
    setPosition(0);
    setState(State::Playing);
}

void Playback::pause()
{
    // Displayed values belong to an integer step, so the markers snap to one.
    if (isPlaying())
        seek(std::floor(position()));
}

void Playback::seek(double position)
{
    setState(State::Paused);
    setPosition(position);
}

void Playback::stepBy(int stepCount)
{
    constexpr double stepAnimationSeconds = 0.18;
    const double from = m_state == State::Animating ? m_animationTarget : step();
    m_animationTarget = std::clamp(from + stepCount, 0.0, double(m_lastStep));
    m_animationSpeed = std::abs(m_animationTarget - position()) / stepAnimationSeconds;
    setState(m_animationSpeed > 0 ? State::Animating : State::Paused);
}

void Playback::setSpeed(double stepsPerSecond)
{
    m_speed = stepsPerSecond;
    m_isSpeedProvisional = false;
    emit stateChanged();
}

void Playback::changeSpeed(int presetOffset)
{
    const int presetIndex = int(std::ranges::lower_bound(speedPresets, m_speed) - speedPresets.begin());
    setSpeed(speedPresets[std::clamp(presetIndex + presetOffset, 0, int(speedPresets.size()) - 1)]);
}

void Playback::setLastStep(int lastStep, bool isComputing)
{
    m_lastStep = lastStep;
    m_isComputing = isComputing;
    if (std::exchange(m_isSpeedProvisional, m_isSpeedProvisional && isComputing))
        m_speed = computeDefaultSpeed();
}

int Playback::computeDefaultSpeed() const
{
    constexpr int maxDurationSeconds = 45;
    constexpr int minSpeed = 5;
    return *std::ranges::lower_bound(speedPresets, std::max(minSpeed, m_lastStep / maxDurationSeconds));
}

void Playback::timerEvent(QTimerEvent *)
{
    const double elapsedSeconds = double(m_frameTimer.restart()) / 1000;
    const double target = isPlaying() ? m_lastStep : std::min(m_animationTarget, double(m_lastStep));
    const double maxDistance = elapsedSeconds * (isPlaying() ? m_speed : m_animationSpeed);
    if (std::abs(target - position()) > maxDistance)
        setPosition(position() + std::copysign(maxDistance, target - position()));
    else if (!isPlaying() || !m_isComputing)
        seek(target);
}

void Playback::setState(State state)
{
    constexpr int frameIntervalMs = 16;
    const bool wasPlaying = isPlaying();
    m_state = state;
    if (state == State::Paused) {
        m_timer.stop();
    } else if (!m_timer.isActive()) {
        m_frameTimer.start();
        m_timer.start(frameIntervalMs, Qt::PreciseTimer, this);
    }
    if (isPlaying() != wasPlaying)
        emit stateChanged();
}

void Playback::setPosition(double position)
{
    const double oldPosition = this->position();
    m_position = position > 0 && position >= m_lastStep ? INFINITY : std::max(position, 0.0);
    if (this->position() != oldPosition)
        emit positionChanged();
}

} // namespace downhill
