// A custom JSON writer, because QJsonDocument sorts keys and puts each number on its own line.
#include "core/serialization/jsonwriter.h"
#include "core/serialization/schema.h"

#include <QStringList>

namespace downhill {
namespace {

using namespace fileformat;

struct SceneWriter
{
    static constexpr int maxInlineLength = 80; // characters in a container that is written on one line
    static constexpr size_t maxUndeferredNumberCount = 80;

    // Large arrays are substituted last, to avoid a copy per nesting level. JSON never contains a raw \1.
    // Like the array it stands for, the placeholder is too long for a one-line container.
    const QByteArray placeholder = QByteArray(maxInlineLength + 1, '\1');
    std::vector<const std::vector<double> *> deferredArrays;

    QByteArray expandPlaceholders(const QByteArray &jsonTemplate) const
    {
        constexpr qsizetype maxNumberLength = 26; // with its separator
        qsizetype size = jsonTemplate.size() + 1;
        for (const std::vector<double> *numbers : deferredArrays)
            size += maxNumberLength * qsizetype(numbers->size());
        QByteArray output;
        output.reserve(size);
        qsizetype from = 0;
        for (const std::vector<double> *numbers : deferredArrays) {
            const qsizetype offset = jsonTemplate.indexOf(placeholder, from);
            appendArray(output += jsonTemplate.sliced(from, offset - from), *numbers);
            from = offset + placeholder.size();
        }
        output += jsonTemplate.sliced(from) + '\n';
        return output;
    }

    // Uses one line if the items fit, and otherwise one line per item.
    static QByteArray formatContainer(char open, const QByteArrayList &items, char close)
    {
        const QByteArray line = items.join(", ");
        if (line.size() <= maxInlineLength && !line.contains('\n'))
            return open + line + close;
        return open + items.join(",\n").prepend('\n').replace('\n', "\n  ") + '\n' + close;
    }

    static QByteArray serialize(bool value) { return value ? "true" : "false"; }
    static QByteArray serialize(std::integral auto value) { return QByteArray::number(value); }
    QByteArray serialize(const Interval &range) { return serialize(Point{range.low, range.high}); }
    QByteArray serialize(const std::pair<Point, Point> &endpoints)
    {
        return formatContainer('[', {serialize(endpoints.first), serialize(endpoints.second)}, ']');
    }
    QByteArray serialize(const std::shared_ptr<const DataSet> &data) { return serialize(*data); }
    QByteArray serialize(const QString &string)
    {
        return string.contains('\n') ? serialize(string.split('\n')) : quoteJsonString(string);
    }

    static QByteArray serialize(double value)
    {
        QByteArray digits;
        appendNumber(digits, value);
        return digits;
    }

    QByteArray serialize(const std::vector<double> &numbers)
    {
        if (numbers.size() > maxUndeferredNumberCount) {
            deferredArrays.push_back(&numbers);
            return placeholder;
        }
        QByteArray line;
        appendArray(line, numbers);
        return line;
    }

    QByteArray serialize(const std::ranges::range auto &items)
    {
        QByteArrayList elements;
        for (const auto &item : items)
            elements << serialize(item);
        return formatContainer('[', elements, ']');
    }

    template <typename T>
    QByteArray serialize(const std::optional<T> &value)
    {
        return serialize(*value);
    }

    template <typename T>
    QByteArray serialize(const std::map<QString, T> &entries)
    {
        QByteArrayList elements;
        for (const auto &[name, value] : entries)
            elements << quoteJsonString(name) + ": " + serialize(value);
        return formatContainer('{', elements, '}');
    }

    template <SerializableEnum T>
    static QByteArray serialize(T enumerator)
    {
        return quoteJsonString(schema<T>.at(size_t(enumerator)));
    }

    template <SerializableStruct T>
    QByteArray serialize(const T &record, QByteArrayList elements = {})
    {
        static const T defaults;
        const auto writeField = [&](const auto &field) {
            if (field.presence != Presence::UnlessDefault || record.*field.member != defaults.*field.member)
                elements << quoteJsonString(field.name) + ": " + serialize(record.*field.member);
        };
        std::apply([&](const auto &...fields) { (writeField(fields), ...); }, schema<T>);
        return formatContainer('{', elements, '}');
    }
};

} // namespace

QByteArray serializeSceneFile(const SceneFile &file)
{
    const QByteArrayList versionField{"\"downhill\": " + QByteArray::number(fileVersion)};
    SceneWriter writer;
    return writer.expandPlaceholders(
        std::visit([&](const auto &content) { return writer.serialize(content, versionField); }, file));
}

} // namespace downhill
