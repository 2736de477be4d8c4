#include "ui/export/gif.h"

#include "core/base/numberformat.h"
#include "core/base/tr.h"
#include "core/serialization/fileio.h"

#include <QHash>
#include <QIODevice>

#include <cgif.h>

#include <cmath>
#include <ranges>

namespace downhill {
namespace {

// The rows of a 32-bit image have no padding.
std::span<const QRgb> getPixels(const QImage &image)
{
    return {reinterpret_cast<const QRgb *>(image.constBits()), image.sizeInBytes() / sizeof(QRgb)};
}

int computeSquaredColorDistance(QRgb a, QRgb b)
{
    const int red = qRed(a) - qRed(b);
    const int green = qGreen(a) - qGreen(b);
    const int blue = qBlue(a) - qBlue(b);
    return red * red + green * green + blue * blue;
}

// Greedy farthest-point quantization: repeatedly adds the color with the largest frequency-weighted squared
// error, so large uniform areas are exact and thin lines nearly so. Qt's fixed color cube would merge the
// light contour bands.
QList<QRgb> buildPalette(const std::vector<QImage> &images)
{
    QHash<QRgb, int> counts;
    for (const QImage &image : images) {
        for (const auto equalPixels : getPixels(image) | std::views::chunk_by(std::equal_to()))
            counts[equalPixels.front()] += int(equalPixels.size());
    }
    QList<QRgb> colors = counts.keys();
    std::ranges::sort(colors); // QHash order varies between processes, and would decide ties
    std::vector<double> weights;
    std::vector<double> errors;
    for (const QRgb color : colors) {
        weights.push_back(counts[color]);
        errors.push_back(weights.back() * 3 * 255 * 255);
    }
    constexpr qsizetype maxColorCount = 255; // cgif reserves one index for transparency
    QList<QRgb> palette;
    while (palette.size() < std::min(maxColorCount, colors.size())) {
        const QRgb worstColor = colors[std::ranges::max_element(errors) - errors.begin()];
        palette << worstColor;
        for (qsizetype i = 0; i < colors.size(); ++i)
            errors[i] = std::min(errors[i], weights[i] * computeSquaredColorDistance(colors[i], worstColor));
    }
    return palette;
}

class GifEncoder
{
public:
    GifEncoder(QIODevice &out, QSize size, QList<QRgb> palette)
        : m_out(out), m_palette(std::move(palette)), m_indices(size_t(size.width()) * size.height())
    {
        std::vector<std::uint8_t> channels;
        for (const QRgb color : std::as_const(m_palette))
            channels.insert(channels.end(), {uchar(qRed(color)), uchar(qGreen(color)), uchar(qBlue(color))});
        CGIF_Config config{.pGlobalPalette = channels.data(),
                           .attrFlags = CGIF_ATTR_IS_ANIMATED,
                           .width = std::uint16_t(size.width()),
                           .height = std::uint16_t(size.height()),
                           .numGlobalPaletteEntries = std::uint16_t(m_palette.size()),
                           .pWriteFn = writeToDevice,
                           .pContext = &out};
        m_gif.reset(cgif_newgif(&config));
    }

    Expected<> addFrame(const QImage &image, int delayCentiseconds)
    {
        const std::span pixels = getPixels(image);
        const std::span previousPixels = getPixels(m_previousImage);
        for (size_t i = 0; i < pixels.size(); ++i) {
            if (previousPixels.empty() || pixels[i] != previousPixels[i])
                m_indices[i] = findPaletteIndex(pixels[i]);
        }
        m_previousImage = image;
        CGIF_FrameConfig frame{.pImageData = m_indices.data(),
                               .genFlags = CGIF_FRAME_GEN_USE_TRANSPARENCY | CGIF_FRAME_GEN_USE_DIFF_WINDOW,
                               .delay = std::uint16_t(delayCentiseconds)};
        if (!m_gif || cgif_addframe(m_gif.get(), &frame) != CGIF_OK)
            return makeDeviceError(m_out);
        return {};
    }

    Expected<> finish()
    {
        return cgif_close(m_gif.release()) == CGIF_OK ? Expected<>() : makeDeviceError(m_out);
    }

private:
    static int writeToDevice(void *device, const std::uint8_t *bytes, size_t count)
    {
        auto &out = *static_cast<QIODevice *>(device);
        return out.write(reinterpret_cast<const char *>(bytes), qint64(count)) < 0 ? -1 : 0;
    }

    std::uint8_t findPaletteIndex(QRgb color)
    {
        if (const auto cached = m_indexCache.constFind(color); cached != m_indexCache.cend())
            return *cached;
        const auto nearest = std::ranges::min_element(
            m_palette, {}, [color](QRgb entry) { return computeSquaredColorDistance(entry, color); });
        return m_indexCache[color] = std::uint8_t(nearest - m_palette.begin());
    }

    QIODevice &m_out;
    QList<QRgb> m_palette;
    QHash<QRgb, std::uint8_t> m_indexCache;
    QImage m_previousImage;
    std::vector<std::uint8_t> m_indices;
    std::unique_ptr<CGIF, int (*)(CGIF *)> m_gif{nullptr, cgif_close};
};

} // namespace

Expected<std::vector<GifFrame>> scheduleGifFrames(int lastStep, std::optional<double> speed)
{
    constexpr int maxDurationSeconds = 10 * 60; // stated in the error message
    const double stepsPerSecond = speed.value_or(std::max(5.0, lastStep / 60.0));
    const int minSpeed = (lastStep + maxDurationSeconds - 1) / maxDurationSeconds;
    if (lastStep / stepsPerSecond > maxDurationSeconds)
        return makeError(
            Tr::tr(
                "A GIF is limited to 10 minutes, so reaching step %1 needs at least %2 step(s) per second.",
                nullptr, minSpeed)
                .arg(formatCount(lastStep), formatCount(minSpeed)));

    // Viewers lengthen frame delays that are much shorter than 1/25 s.
    const int stride = int(std::ceil(stepsPerSecond / (speed ? 25 : 5)));
    const auto toCentiseconds = [&](int step) { return int(std::lround(100.0 * step / stepsPerSecond)); };
    std::vector<GifFrame> frames;
    for (int step = 0; step < lastStep; step += stride)
        frames.push_back(
            {step, std::max(2, toCentiseconds(std::min(step + stride, lastStep)) - toCentiseconds(step))});
    frames.push_back({lastStep, 200}); // hold the last frame so that the outcomes can be read
    return frames;
}

Expected<> writeGif(QIODevice &out, Figure &figure, std::optional<double> speed, const TaskContext &task)
{
    const auto frames = scheduleGifFrames(figure.finalStep(), speed);
    if (!frames)
        return std::unexpected(frames.error());
    // The palette comes from an early frame and the last one.
    const int earlyStep = (*frames)[frames->size() / 8].step;
    GifEncoder encoder(out, figure.size(),
                       buildPalette({figure.renderImage(earlyStep), figure.renderImage(figure.finalStep())}));
    for (const auto [index, frame] : std::views::enumerate(*frames)) {
        if (task.isCanceled())
            return makeCanceledError();
        if (auto result = encoder.addFrame(figure.renderImage(frame.step), frame.delayCentiseconds); !result)
            return result;
        task.reportProgress(double(index + 1) / double(frames->size()));
    }
    return encoder.finish();
}

} // namespace downhill
