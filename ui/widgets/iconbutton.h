// A tool button that paints a vector icon, at any scale and in the palette's colors.
#pragma once

#include <QToolButton>

namespace downhill {

class IconButton : public QToolButton
{
    Q_OBJECT

public:
    enum class IconKind { Play, Pause, StepBack, StepForward, Rewind, Close, Settings, Up, Down };

    IconButton(IconKind iconKind, const QString &name, QWidget *parent = nullptr);

    void setIconKind(IconKind iconKind, const QString &name); // `name` is the tooltip and accessible name
    QSize sizeHint() const override;

protected:
    void paintEvent(QPaintEvent *event) override;

private:
    bool hasRoundBackground() const { return m_iconKind == IconKind::Play || m_iconKind == IconKind::Pause; }

    IconKind m_iconKind{};
};

} // namespace downhill
