#include "ui/widgets/undokeyfilter.h"

#include <QAbstractScrollArea>
#include <QKeyEvent>

namespace downhill {
namespace {

class UndoKeyFilter : public QObject
{
public:
    using QObject::QObject;

    // A widget overrides a shortcut by accepting ShortcutOverride, so that event is filtered out.
    bool eventFilter(QObject *, QEvent *event) override
    {
        if (event->type() != QEvent::ShortcutOverride)
            return false;
        const auto *key = static_cast<QKeyEvent *>(event);
        return key->matches(QKeySequence::Undo) || key->matches(QKeySequence::Redo);
    }
};

} // namespace

void installUndoKeyFilter(QWidget &field)
{
    field.installEventFilter(new UndoKeyFilter(&field));
    field.setAcceptDrops(false);
    if (auto *area = qobject_cast<QAbstractScrollArea *>(&field))
        area->viewport()->setAcceptDrops(false);
}

} // namespace downhill
