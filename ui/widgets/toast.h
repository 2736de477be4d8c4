// A non-modal notification at the bottom of its parent.
#pragma once

#include "ui/widgets/card.h"

#include <QTimer>

#include <functional>

class QBoxLayout;
class QLabel;

namespace downhill {

class Toast : public Card
{
    Q_OBJECT

public:
    struct Action
    {
        QString label;
        std::function<void()> callback;
    };

    explicit Toast(QWidget *parent);

    // Returns the shared toast of the window that contains `widget`.
    static Toast &findOrCreate(QWidget &widget);

    // Without `toastActions`, hides after a timeout that increases with the length of `text`.
    void showMessage(const QString &text, const std::vector<Action> &toastActions = {});

protected:
    bool eventFilter(QObject *watched, QEvent *event) override;

private:
    void updatePosition();

    QLabel *m_text;
    QBoxLayout *m_row;
    QList<QWidget *> m_buttons;
    QTimer m_hideTimer;
};

} // namespace downhill
