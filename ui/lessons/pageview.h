// Shows a page's text, prompt and answer choices at the largest font size that fits, or else scrolls.
#pragma once

#include "ui/lessons/pagetext.h"

#include <QScrollArea>

class QBoxLayout;
class QButtonGroup;
class QGridLayout;
class QPushButton;

namespace downhill {

class RichTextLabel;

class PageView : public QScrollArea
{
    Q_OBJECT

public:
    explicit PageView(LessonPlayer &player);

    void setSideBySide(bool isSideBySide); // puts the prompt beside the text instead of below it
    void focusChoices();
    int computeTextHeight(int width) const; // of the body text alone, at maxFontSize()

signals:
    void focusReleased(); // before the focused button is removed

protected:
    void resizeEvent(QResizeEvent *event) override;

private:
    void refresh();
    void rebuildChoices();
    int maxFontSize() const;
    void fitFontSize();
    bool tryFontSize(double pixelSize, bool includeBody); // applies it, and returns whether the page fits

    LessonPlayer &m_player;
    PageText m_pageText;

    bool m_isSideBySide = false;
    QBoxLayout *m_layout = nullptr;
    QWidget *m_taskPane;
    RichTextLabel *m_bodyLabel;
    RichTextLabel *m_promptLabel;
    RichTextLabel *m_feedbackLabel;
    QGridLayout *m_choiceGrid;
    QButtonGroup *m_choices;
    QPushButton *m_hintButton;
};

} // namespace downhill
