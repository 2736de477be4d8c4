#include "ui/widgets/toast.h"

#include "ui/widgets/controls.h"
#include "ui/widgets/iconbutton.h"
#include "ui/widgets/layouts.h"

#include <QAccessible>
#include <QPushButton>

namespace downhill {

Toast::Toast(QWidget *parent) : Card(parent), m_text(createPlainLabel())
{
    auto *closeButton = new IconButton(IconButton::IconKind::Close, tr("Close this message"));
    m_text->setWordWrap(true);
    setLayout(
        m_row = createRow({{m_text, 1}, withClickHandler(closeButton, this, &QWidget::hide)}, {14, 8, 8, 8}));
    m_hideTimer.setSingleShot(true);
    connect(&m_hideTimer, &QTimer::timeout, this, &QWidget::hide);
    parent->installEventFilter(this);
    hide();
}

Toast &Toast::findOrCreate(QWidget &widget)
{
    auto *toast = widget.window()->findChild<Toast *>("sharedToast", Qt::FindDirectChildrenOnly);
    if (!toast) {
        toast = new Toast(widget.window());
        toast->setObjectName("sharedToast");
    }
    return *toast;
}

void Toast::showMessage(const QString &text, const std::vector<Action> &toastActions)
{
    constexpr int minTimeoutMs = 3000;
    constexpr int readingMsPerCharacter = 60;
    for (QWidget *button : std::exchange(m_buttons, {})) {
        button->hide();
        button->deleteLater(); // it may be the sender of the current signal
    }
    for (const Action &action : toastActions) {
        auto *button = withClickHandler(new QPushButton(action.label), this, [this, action] {
            hide();
            action.callback();
        });
        m_row->insertWidget(m_row->count() - 1, button);
        m_buttons << button;
        button->show();
    }
    m_text->setText(text);
    setAccessibleName(text);
    setHighlight(palette().color(QPalette::Text));
    if (toastActions.empty())
        m_hideTimer.start(minTimeoutMs + readingMsPerCharacter * int(text.size()));
    else
        m_hideTimer.stop();
    updatePosition();
    show();
    raise();
    QAccessibleEvent alert(this, QAccessible::Alert);
    QAccessible::updateAccessibility(&alert);
}

bool Toast::eventFilter(QObject *, QEvent *event)
{
    if (event->type() == QEvent::Resize && !isHidden())
        updatePosition();
    return false;
}

void Toast::updatePosition()
{
    constexpr int margin = 16;
    const QSize parentSize = parentWidget()->size();
    const int controlsWidth = m_row->sizeHint().width() - m_text->sizeHint().width();
    const int textWidth = m_text->fontMetrics().horizontalAdvance(m_text->text()) + 4;
    const int width = std::min(controlsWidth + textWidth, parentSize.width() * 4 / 5);
    const int height = m_row->totalHeightForWidth(width);
    setGeometry((parentSize.width() - width) / 2, parentSize.height() - height - margin, width, height);
}

} // namespace downhill
