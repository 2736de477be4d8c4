// Applies the theme and presentation mode, which is full screen with the interface scaled for a projector.
#pragma once

#include "ui/theme/theme.h"

#include <QTimer>

namespace downhill {

class Session;

class Appearance : public QObject
{
    Q_OBJECT

public:
    Appearance(Session &session, QWidget &window);

    void setThemeKind(Theme::Kind kind); // also stores it in the preferences
    void setPresenting(bool presenting);

signals:
    void aboutToPresent();

protected:
    bool eventFilter(QObject *watched, QEvent *event) override;

private:
    void onResizeFinished();
    void setTheme(const Theme &theme);

    Session &m_session;
    QWidget &m_window;
    QTimer m_resizeTimer;
};

} // namespace downhill
