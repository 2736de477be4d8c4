// Qt's default tab order is creation order, which is wrong once widgets are added dynamically.
#pragma once

class QWidget;

namespace downhill {

// Sets the tab order of the descendants of `root` to their layout order.
void setTabOrderFromLayout(QWidget &root);

} // namespace downhill
