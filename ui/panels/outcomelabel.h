// Shows an outcome's headline and explanation. Unlike QLabel, it invalidates the layout only when its height
// changes, since its text changes on every frame of a drag.
#pragma once

#include <QWidget>

namespace downhill {

class Session;

class OutcomeLabel : public QWidget
{
    Q_OBJECT

public:
    // A Fixed height depends only on the width; sentences that do not fit are omitted.
    enum class HeightPolicy { AsNeeded, Fixed };
    OutcomeLabel(const Session &session, HeightPolicy heightPolicy, QWidget *parent = nullptr);

    void setOutcome(const QString &headline, const QString &explanation, const QColor &color);
    QString headline() const { return accessibleName(); }
    QString explanation() const { return accessibleDescription(); }

protected:
    void paintEvent(QPaintEvent *event) override;
    void resizeEvent(QResizeEvent *event) override;
    void changeEvent(QEvent *event) override;

private:
    void updateWrapping();

    const Session &m_session;
    bool m_hasFixedHeight;
    QColor m_color;
    QStringList m_headlineLines;
    QStringList m_explanationLines;
};

} // namespace downhill
