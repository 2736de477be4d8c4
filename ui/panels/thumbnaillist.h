// A list of scenes, each on a card with a thumbnail that a background job renders.
#pragma once

#include "core/serialization/scenefile.h"
#include "ui/jobs/job.h"

#include <QListWidget>

namespace downhill {

class Session;

class ThumbnailList : public QListWidget
{
    Q_OBJECT

public:
    enum class Mode {
        Tiles, // title below the thumbnail
        Rows,  // title and description beside the thumbnail
    };

    // Uses the theme's scale, reduced if necessary so that the columns fit the width of `container`.
    ThumbnailList(Session &session, Mode mode, std::vector<SceneDocument> entries, const QWidget &container);

    QSize sizeHint() const override { return m_sizeHint; }

signals:
    void entrySelected(int index); // the receiver must hide the list, or one click may emit this twice

private:
    QSize m_sizeHint;
    Job m_renderJob;
};

} // namespace downhill
