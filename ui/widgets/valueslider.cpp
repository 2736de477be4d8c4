#include "ui/widgets/valueslider.h"

#include "core/base/numberformat.h"
#include "core/numerics/roundnumbers.h"

#include <QKeyEvent>

#include <algorithm>
#include <cmath>

namespace downhill {

constexpr int maxSliderPosition = 1000;

ValueSlider::ValueSlider(const QString &accessibleName, QWidget *parent) : QSlider(Qt::Horizontal, parent)
{
    setAccessibleName(accessibleName);
    setRange(0, maxSliderPosition);
    setSingleStep(maxSliderPosition / 100);
    setPageStep(maxSliderPosition / 10);
    connect(this, &QSlider::actionTriggered, this,
            [this] { emit valueEdited(positionToNumber(sliderPosition())); });
    connect(this, &QSlider::sliderReleased, this, &ValueSlider::editFinished);
}

void ValueSlider::setScale(Interval range, bool logarithmic)
{
    m_range = range;
    m_logarithmic = logarithmic;
}

void ValueSlider::setNumber(double number)
{
    setAccessibleDescription(formatNumber(number)); // screen readers otherwise get only the position
    if (number == positionToNumber(sliderPosition()))
        return;
    number = std::clamp(number, m_range.low, m_range.high);
    const double fraction = m_logarithmic
                                ? std::log(number / m_range.low) / std::log(m_range.high / m_range.low)
                                : (number - m_range.low) / m_range.length();
    setValue(qRound(fraction * maxSliderPosition));
}

void ValueSlider::setColor(const QColor &color)
{
    QPalette sliderPalette;
    sliderPalette.setColor(QPalette::Active, QPalette::WindowText, color);
    sliderPalette.setColor(QPalette::Inactive, QPalette::WindowText, color);
    setPalette(sliderPalette);
}

void ValueSlider::wheelEvent(QWheelEvent *event)
{
    event->ignore(); // the wheel scrolls the parent instead
}

void ValueSlider::keyReleaseEvent(QKeyEvent *event)
{
    QSlider::keyReleaseEvent(event);
    if (!event->isAutoRepeat())
        emit editFinished();
}

double ValueSlider::positionToNumber(int position) const
{
    const double fraction = double(position) / maxSliderPosition;
    if (m_logarithmic) {
        const double number = m_range.low * std::pow(m_range.high / m_range.low, fraction);
        // Two significant digits, or three if the first is 1, so that adjacent values differ by at most 5%.
        const bool hasLeadingOne = QString::number(number, 'e', 2).startsWith('1');
        return roundToSignificantDigits(number, hasLeadingOne ? 3 : 2);
    }
    const double resolution = floorToPowerOfTen(m_range.length() / 100);
    const double number =
        roundToSignificantDigits(std::round(m_range.interpolate(fraction) / resolution) * resolution, 14);
    return std::clamp(number + 0.0, m_range.low, m_range.high); // adding 0 turns −0 into 0
}

} // namespace downhill
