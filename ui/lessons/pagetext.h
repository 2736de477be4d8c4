// The strings that the lesson panel shows for the player's current state, in lesson markup.
#pragma once

#include <QStringList>

namespace downhill {

class LessonPlayer;

struct PageText
{
    QString body;
    QString prompt;      // the question or the challenge
    QStringList choices; // empty unless an outcome is to be predicted
    QString feedback;    // the result of the prediction or challenge, with its explanation
    bool canShowHint = false;
    bool isTaskComplete = false; // if true, `body` may be hidden to make room for `feedback`
    bool operator==(const PageText &) const = default;
};

PageText buildPageText(const LessonPlayer &player);

} // namespace downhill
