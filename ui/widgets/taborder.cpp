#include "ui/widgets/taborder.h"

#include <QLayout>
#include <QSplitter>

namespace downhill {
namespace {

void collectLayoutWidgets(const QLayout &layout, QWidgetList &widgets)
{
    for (int i = 0; i < layout.count(); ++i) {
        if (QWidget *widget = layout.itemAt(i)->widget())
            widgets << widget;
        else if (const QLayout *childLayout = layout.itemAt(i)->layout())
            collectLayoutWidgets(*childLayout, widgets);
    }
}

void collectTabStops(QWidget &widget, QWidgetList &stops)
{
    if ((widget.focusPolicy() & Qt::TabFocus) && !widget.focusProxy())
        stops << &widget;
    QWidgetList children;
    if (widget.layout())
        collectLayoutWidgets(*widget.layout(), children);
    if (const auto *splitter = qobject_cast<QSplitter *>(&widget)) {
        for (int i = 0; i < splitter->count(); ++i)
            children << splitter->widget(i);
    }
    // Children outside the layout come last. The loop skips the duplicates that this adds.
    children << widget.findChildren<QWidget *>(Qt::FindDirectChildrenOnly);
    for (int i = 0; i < children.size(); ++i) {
        if (children.indexOf(children[i]) == i && children[i]->isVisible() && !children[i]->isWindow())
            collectTabStops(*children[i], stops);
    }
}

} // namespace

void setTabOrderFromLayout(QWidget &root)
{
    QWidgetList stops;
    collectTabStops(root, stops);
    for (int i = 1; i < stops.size(); ++i)
        QWidget::setTabOrder(stops[i - 1], stops[i]);
}

} // namespace downhill
