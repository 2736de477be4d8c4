// Builds box layouts from lists of items:
//     setLayout(createColumn({createRow({title, Stretch(), button}), {plot, 1}}, noMargins));
#pragma once

#include <QBoxLayout>

#include <variant>

class QScrollArea;

namespace downhill {

constexpr QMargins noMargins;
constexpr QMargins styleMargins(-1, -1, -1, -1); // the style's default; 0 in a nested layout
constexpr int styleSpacing = -1;

using Stretch = std::monostate; // expanding empty space

struct BoxItem
{
    using Content = std::variant<QWidget *, QLayout *, Stretch>;
    BoxItem(std::convertible_to<Content> auto item, int factor = 0) : content(item), stretchFactor(factor) {}

    Content content;
    int stretchFactor;
};
using BoxItems = std::initializer_list<BoxItem>;

void addItems(QBoxLayout &layout, BoxItems items);
QBoxLayout *createRow(BoxItems items, QMargins margins = styleMargins, int spacing = styleSpacing);
QBoxLayout *createColumn(BoxItems items, QMargins margins = styleMargins, int spacing = styleSpacing);

QWidget *wrapLayout(QLayout *layout);

// Makes `area` frameless and unfocusable, and fits its widget to its width.
void setUpVerticalScrolling(QScrollArea &area);

} // namespace downhill
