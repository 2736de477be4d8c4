#include "ui/widgets/savepath.h"

#include "core/base/tr.h"
#include "ui/widgets/messageboxes.h"

#include <QFileInfo>

namespace downhill {

std::optional<QString> confirmSavePath(QWidget &window, const QString &selectedPath, const QString &suffix,
                                       const QStringList &knownSuffixes)
{
    if (knownSuffixes.contains(QFileInfo(selectedPath).suffix(), Qt::CaseInsensitive))
        return selectedPath;
    const QFileInfo file(selectedPath + '.' + suffix);
    if (file.exists() &&
        showQuestion(window, Tr::tr("%1 already exists.").arg(file.fileName()),
                     Tr::tr("Do you want to replace it?"), QMessageBox::Yes | QMessageBox::No,
                     QMessageBox::No) != QMessageBox::Yes)
        return {};
    return file.filePath();
}

} // namespace downhill
