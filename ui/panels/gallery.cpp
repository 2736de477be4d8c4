#include "ui/panels/gallery.h"

#include "core/serialization/examples.h"
#include "ui/panels/thumbnaillist.h"
#include "ui/theme/theme.h"
#include "ui/widgets/labels.h"
#include "ui/widgets/layouts.h"

namespace downhill {

Gallery::Gallery(Session &session, QWidget *parent) : QDialog(parent)
{
    setWindowTitle(tr("Examples"));
    setAttribute(Qt::WA_DeleteOnClose);
    auto *tiles = new ThumbnailList(session, ThumbnailList::Mode::Tiles,
                                    {builtInExamples().begin(), builtInExamples().end()}, *parent);
    tiles->setAccessibleName(windowTitle());
    QLabel *formula = createHeadingLabel();
    formula->setFont(makeUnshapedFont(formula->font()));
    QLabel *description = createNoteLabel();
    description->setAlignment(Qt::AlignTop);
    description->setFixedHeight(2 * fontMetrics().lineSpacing() + 2);

    for (QLabel *label : {formula, description}) {
        label->setIndent(6);
        label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    }
    setLayout(createColumn({{tiles, 1}, formula, description}));
    resize(sizeHint().boundedTo(parent->size()));

    const auto showDescription = [formula, description](int row) {
        formula->setText(row < 0 ? QString() : builtInExamples()[row].scene.formula);
        description->setText(row < 0 ? QString() : builtInExamples()[row].description);
    };
    showDescription(tiles->currentRow());
    connect(tiles, &QListWidget::currentRowChanged, this, showDescription);
    connect(tiles, &ThumbnailList::entrySelected, this, [this](int row) {
        accept();
        emit exampleSelected(builtInExamples()[row]);
    });
}

} // namespace downhill
