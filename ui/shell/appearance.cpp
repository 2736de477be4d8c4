#include "ui/shell/appearance.h"

#include "ui/model/session.h"
#include "ui/shell/preferences.h"
#include "ui/theme/style.h"

#include <QEvent>
#include <QScreen>
#include <QWidget>

#include <cmath>

namespace downhill {
namespace {

// The scale factor, in steps of 0.05, at which the layout fills `screenSize`.
double computePresentationScale(QSize screenSize)
{
    constexpr QSizeF minLayoutSize(820, 630); // of the presentation layout at scale 1
    const double maxScale =
        std::min(screenSize.width() / minLayoutSize.width(), screenSize.height() / minLayoutSize.height());
    return std::max(1.0, std::floor(maxScale * 20) / 20);
}

} // namespace

Appearance::Appearance(Session &session, QWidget &window) : m_session(session), m_window(window)
{
    applyTheme(session.theme());
    window.installEventFilter(this);
    m_resizeTimer.setSingleShot(true);
    m_resizeTimer.callOnTimeout(this, &Appearance::onResizeFinished);
}

void Appearance::setThemeKind(Theme::Kind kind)
{
    preferences::saveTheme(kind);
    setTheme(Theme(kind, m_session.theme().scale));
}

void Appearance::setPresenting(bool presenting)
{
    if (presenting == m_session.isPresenting())
        return;
    if (presenting) {
        emit aboutToPresent();
        m_session.playback().seek(0);
    }
    // Suspend painting until the resize event, or a frame would show the new scale at the old size.
    constexpr int resizeTimeoutMs = 200;
    const QSize targetSize = presenting ? m_window.screen()->size() : m_window.normalGeometry().size();
    m_window.setUpdatesEnabled(false);
    m_resizeTimer.start(targetSize == m_window.size() ? 0 : resizeTimeoutMs);

    const Theme theme(m_session.theme().kind,
                      presenting ? computePresentationScale(m_window.screen()->size()) : 1);
    applyTheme(theme);
    m_session.setPresenting(presenting, theme);
    // Change only this flag, so that a maximized window is restored as maximized.
    m_window.setWindowState(m_window.windowState().setFlag(Qt::WindowFullScreen, presenting));
}

bool Appearance::eventFilter(QObject *, QEvent *event)
{
    // The window may move to another screen during presentation mode.
    if (event->type() == QEvent::Resize && (m_session.isPresenting() || m_resizeTimer.isActive()))
        m_resizeTimer.start(0);
    return false;
}

void Appearance::onResizeFinished()
{
    if (m_session.isPresenting())
        setTheme(Theme(m_session.theme().kind, computePresentationScale(m_window.size())));
    if (!m_window.updatesEnabled()) {
        m_window.setUpdatesEnabled(true);
        // If an update request arrived while painting was suspended, Qt coalesces every update() with it and
        // paints nothing.
        m_window.repaint();
    }
}

void Appearance::setTheme(const Theme &theme)
{
    if (theme.kind == m_session.theme().kind && theme.scale == m_session.theme().scale)
        return;
    applyTheme(theme);
    m_session.setTheme(theme);
}

} // namespace downhill
