// Change flags of a session, fine-grained so that views can update incrementally.
#pragma once

#include <QFlags>

namespace downhill {

enum class Change {
    Scene = 1 << 0,         // anything in Document::scene(), or its error; used by forms
    Objective = 1 << 1,     // the objective or its slice; not a start moved within the slice
    View = 1 << 2,          // anything in the scene's ViewOptions
    RunList = 1 << 3,       // the number of runs, or their styles
    Runs = 1 << 4,          // the iterates or outcome of a run; compare pointers to find which
    Playhead = 1 << 5,      // the playback position or length, or whether outcomes are hidden
    PlaybackState = 1 << 6, // playing or paused, or the speed
    Selection = 1 << 7,
    Theme = 1 << 8,
    Lesson = 1 << 9,
};
Q_DECLARE_FLAGS(Changes, Change)
Q_DECLARE_OPERATORS_FOR_FLAGS(Changes)

constexpr Changes anyChange = ~Changes();

} // namespace downhill
