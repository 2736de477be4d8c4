// A dialog that offers the example scenes as thumbnails.
#pragma once

#include "core/serialization/examples.h"

#include <QDialog>

namespace downhill {

class Session;

class Gallery : public QDialog
{
    Q_OBJECT

public:
    Gallery(Session &session, QWidget *parent);

signals:
    void exampleSelected(const downhill::Example &example);
};

} // namespace downhill
