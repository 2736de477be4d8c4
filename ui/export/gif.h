// Writes a figure's playback as a looping GIF, with one global palette and delta-encoded frames.
#pragma once

#include "ui/export/figure.h"

namespace downhill {

struct GifFrame
{
    int step = 0;
    int delayCentiseconds = 0;
};

// `speed` is in steps per second. It defaults to 5, raised if necessary to finish in one minute. Returns an
// error if the animation would exceed 10 minutes.
Expected<std::vector<GifFrame>> scheduleGifFrames(int lastStep, std::optional<double> speed);

Expected<> writeGif(QIODevice &out, Figure &figure, std::optional<double> speed, const TaskContext &task);

} // namespace downhill
