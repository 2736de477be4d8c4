#include "ui/panels/playbackbar.h"

#include "core/base/numberformat.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/iconbutton.h"
#include "ui/widgets/layouts.h"
#include "ui/widgets/sessionbinding.h"

#include <QApplication>
#include <QCheckBox>
#include <QComboBox>
#include <QPushButton>
#include <QSlider>
#include <QTimer>

namespace downhill {

using IconKind = IconButton::IconKind;

// Shows the progress of background jobs after a delay, and cancels them when clicked.
static QPushButton *createCancelButton(JobManager &jobs)
{
    constexpr int showDelayMs = 500;
    constexpr int pollIntervalMs = 150;
    auto *button = withAccessibleName(new QPushButton, PlaybackBar::tr("Cancel the computation"));
    button->setMinimumWidth(1); // showing it must not widen the window
    button->hide();
    auto *pollTimer = new QTimer(button);
    QObject::connect(pollTimer, &QTimer::timeout, button, [button, pollTimer, &jobs] {
        const int percent = std::min(99, int(jobs.progress() * 100));
        button->setText(percent > 0 ? PlaybackBar::tr("%1% · Cancel").arg(percent)
                                    : PlaybackBar::tr("Cancel"));
        pollTimer->setInterval(pollIntervalMs);
        button->show();
    });
    const auto onBusyChanged = [button, pollTimer, &jobs] {
        if (!jobs.isBusy()) {
            pollTimer->stop();
            button->hide();
        } else if (!pollTimer->isActive()) {
            pollTimer->start(showDelayMs);
        }
    };
    QObject::connect(&jobs, &JobManager::busyChanged, button, onBusyChanged);
    onBusyChanged();
    return withClickHandler(button, &jobs, &JobManager::cancelAll);
}

PlaybackBar::PlaybackBar(Session &session, QWidget *parent)
    : Card(parent), m_session(session), m_row(new QHBoxLayout(this)),
      m_playButton(new IconButton(IconKind::Play, {})), m_stepSlider(new QSlider(Qt::Horizontal)),
      m_stepLabel(createPlainLabel()), m_speedCombo(new QComboBox),
      m_hideOutcomes(new QCheckBox(tr("Hide endings")))
{
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
    m_stepSlider->setAccessibleName(tr("Step"));
    m_stepSlider->setMinimumWidth(60);
    m_stepLabel->setAlignment(Qt::AlignCenter);
    m_speedCombo->setAccessibleName(tr("Speed"));
    m_speedCombo->setFrame(false);
    m_speedCombo->setMaxVisibleItems(int(Playback::speedPresets.size()));
    for (const int speed : Playback::speedPresets)
        m_speedCombo->addItem(formatSpeed(speed), speed);
    m_hideOutcomes->setMinimumWidth(1); // does not affect the bar's minimum width
    withToolTip(m_hideOutcomes, tr("Keeps each verdict and the rest of each curve back until playback gets "
                                   "there, so that a class can guess."));

    scaleWithTheme(session, *m_row, {8, 4, 8, 4}, 4);
    addButtons();
    QPushButton *cancelButton = createCancelButton(session.jobManager());
    addItems(*m_row, {{m_stepSlider, 1}, cancelButton, m_stepLabel, m_speedCombo, m_hideOutcomes});

    Playback &playback = session.playback();
    connect(m_stepSlider, &QSlider::actionTriggered, this,
            [&] { playback.seek(m_stepSlider->sliderPosition()); });
    connect(m_speedCombo, &QComboBox::activated, this,
            [&] { playback.setSpeed(m_speedCombo->currentData().toInt()); });
    connect(m_hideOutcomes, &QCheckBox::clicked, &session, &Session::setHidesOutcomes);
    bindToSession(session, *this, Change::Playhead | Change::PlaybackState | Change::Theme,
                  [this] { refresh(); });
}

QString PlaybackBar::formatSpeed(int stepsPerSecond)
{
    return stepsPerSecond < 1000 ? tr("%n step(s)/s", nullptr, stepsPerSecond)
                                 : tr("%1/s").arg(formatCount(stepsPerSecond));
}

void PlaybackBar::addButtons()
{
    Playback &playback = m_session.playback();
    auto *rewind = new IconButton(IconKind::Rewind, tr("Back to the start"));
    auto *back = new IconButton(IconKind::StepBack, tr("Step back"));
    auto *forward = new IconButton(IconKind::StepForward, tr("Step on"));
    back->setAutoRepeat(true);
    forward->setAutoRepeat(true);
    addItems(*m_row, {withClickHandler(rewind, this, [&] { playback.seek(0); }),
                      withClickHandler(back, this, [&] { playback.stepBy(-1); }),
                      withClickHandler(m_playButton, &playback, &Playback::toggle),
                      withClickHandler(forward, this, [&] { playback.stepBy(1); })});
}

void PlaybackBar::refresh()
{
    const Playback &playback = m_session.playback();
    const QString name = playback.isPlaying() ? tr("Pause") : tr("Play");
    if (m_playButton->accessibleName() != name)
        m_playButton->setIconKind(playback.isPlaying() ? IconKind::Pause : IconKind::Play, name);
    if (m_stepSlider->maximum() != playback.lastStep())
        m_stepSlider->setMaximum(playback.lastStep());
    m_stepSlider->setValue(playback.step());
    m_speedCombo->setCurrentIndex(m_speedCombo->findData(int(playback.speed())));
    m_hideOutcomes->setChecked(m_session.hidesOutcomes());

    // Sized for the longest text, so that a changing count does not move other widgets.
    const QString counterFormat = tr("Step %1 of %2");
    const QString widestCount(formatCount(m_session.scene().criteria.maxSteps).size(), u'0');
    const QFontMetrics metrics(QApplication::font()); // the label's font is stale during a theme change
    m_stepLabel->setFixedSize(metrics.size(0, counterFormat.arg(widestCount, widestCount)) +
                              QSize(12, 4) * m_session.theme().scale);
    // The check box duplicates a menu action, so it is hidden when the bar is too narrow.
    const int otherControlsWidth =
        m_row->minimumSize().width() - (m_hideOutcomes->isHidden() ? 0 : 1 + m_row->spacing());
    const int extraSliderWidth = m_session.theme().px(40);
    m_hideOutcomes->setHidden(width() < otherControlsWidth + extraSliderWidth + m_row->spacing() +
                                            m_hideOutcomes->sizeHint().width());

    const QString step = formatCount(playback.step());
    m_stepLabel->setText(m_session.isQuizActive() || (m_session.hidesOutcomes() && !playback.isAtEnd())
                             ? tr("Step %1").arg(step)
                             : counterFormat.arg(step, formatCount(playback.lastStep())));
}

} // namespace downhill
