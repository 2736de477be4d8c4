// The card that shows the open lesson: titles, the current page and navigation buttons.
#pragma once

#include "ui/widgets/card.h"

#include <optional>

class QGridLayout;
class QLabel;
class QPushButton;
class QToolButton;

namespace downhill {

class LessonPlayer;
class PageView;

class LessonPanel : public Card
{
    Q_OBJECT

public:
    explicit LessonPanel(LessonPlayer &player);

    void setOrientation(Qt::Orientation orientation);
    PageView &pageView() const { return *m_pageView; }

    // The height that the page needs in the horizontal orientation at `width`. Returns nullopt for a page
    // with a question or challenge, whose text changes and must not move the plots.
    std::optional<int> computePreferredHeight(int width) const;

signals:
    void editRequested();
    void closeRequested();

private:
    QWidget *createToolButtons();
    QWidget *createNavigationButtons();
    void updateStyle();
    void refresh();
    QString formatCaption() const;

    LessonPlayer &m_player;
    bool m_isHorizontal = false;
    QGridLayout *m_grid;
    PageView *m_pageView;
    QLabel *m_captionLabel;
    QLabel *m_pageTitle;
    QLabel *m_pageCounter;
    QToolButton *m_previousButton;
    QToolButton *m_nextButton;
    QPushButton *m_advanceButton;
    QWidget *m_header;
    QWidget *m_toolButtons;
    QWidget *m_navigation;
};

} // namespace downhill
