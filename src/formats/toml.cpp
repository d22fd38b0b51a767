extern "C" {
#include "formats/toml.h"

#include "base/memory.h"
}

#include <algorithm>
#include <cstdlib>
#include <string>
#include <string_view>
#include <vector>

#include <toml++/toml.h>

namespace
{

using Lines = std::vector<std::string_view>;

Lines split_lines(std::string_view text)
{
    const std::string_view byte_order_mark = "\xEF\xBB\xBF";
    if (text.substr(0, byte_order_mark.size()) == byte_order_mark)
        text.remove_prefix(byte_order_mark.size());
    Lines lines;
    for (size_t start = 0; start <= text.size(); start += lines.back().size() + 1)
        lines.push_back(text.substr(start, text.find('\n', start) - start));
    return lines;
}

/* A float as the file spells it: a double would lose the digits of a coordinate. */
std::string spelling(const toml::node &node, const Lines &lines)
{
    const toml::source_position start = node.source().begin;
    std::string number;
    size_t column = 0;
    for (const char byte : lines.at(start.line - 1)) {
        column += (byte & 0xC0) != 0x80; /* toml++ counts code points */
        if (column < start.column || byte == '_')
            continue;
        if (std::string_view(" \t\r,]}#").find(byte) != std::string_view::npos)
            break;
        number += byte;
    }
    return number;
}

void convert(const toml::node &from, const Lines &lines, TomlNode &to);

void add_child(const toml::node &from, const char *key, const Lines &lines, TomlNode &parent)
{
    TomlNode &child = parent.children[parent.count++];
    child.key = text_copy(key);
    convert(from, lines, child);
}

void convert_table(const toml::table &table, const Lines &lines, TomlNode &to)
{
    to.type = TOML_NODE_TABLE;
    to.children = static_cast<TomlNode *>(memory_zeroed(table.size(), sizeof(TomlNode)));
    for (const auto &[key, value] : table)
        add_child(value, std::string(key.str()).c_str(), lines, to);
    std::stable_sort(to.children, to.children + to.count,
                     [](const TomlNode &a, const TomlNode &b) { return a.line < b.line; });
}

void convert(const toml::node &from, const Lines &lines, TomlNode &to)
{
    to.line = static_cast<int>(from.source().begin.line);
    if (const auto *table = from.as_table()) {
        convert_table(*table, lines, to);
    } else if (const auto *array = from.as_array()) {
        to.type = TOML_NODE_ARRAY;
        to.children = static_cast<TomlNode *>(memory_zeroed(array->size(), sizeof(TomlNode)));
        for (const toml::node &element : *array)
            add_child(element, nullptr, lines, to);
    } else if (const auto *string = from.as_string()) {
        to.type = TOML_NODE_STRING;
        to.text = text_copy(string->get().c_str());
    } else if (const auto *integer = from.as_integer()) {
        to.type = TOML_NODE_INTEGER;
        to.text = text_copy(std::to_string(integer->get()).c_str());
    } else if (const auto *boolean = from.as_boolean()) {
        to.type = TOML_NODE_BOOL;
        to.text = text_copy(boolean->get() ? "true" : "false");
    } else {
        to.type = from.is_floating_point() ? TOML_NODE_FLOAT : TOML_NODE_DATE;
        to.text = text_copy(spelling(from, lines).c_str());
    }
}

void release(TomlNode &node)
{
    for (int i = 0; i < node.count; i++)
        release(node.children[i]);
    free(node.children);
    free(node.text);
    free(node.key);
}

} // namespace

TomlNode *toml_parse(const char *text, size_t size, Error *err)
{
    const std::string_view source(text, size);
    const Lines lines = split_lines(source);
    try {
        const toml::table table = toml::parse(source);
        auto *root = static_cast<TomlNode *>(memory_zeroed(1, sizeof(TomlNode)));
        convert(table, lines, *root);
        return root;
    } catch (const toml::parse_error &error) {
        const size_t line = std::clamp<size_t>(error.source().begin.line, 1, lines.size());
        const std::string_view culprit = lines[line - 1].substr(0, 40);
        const auto *end = std::find_if(culprit.begin(), culprit.end(),
                                       [](unsigned char byte) { return byte < ' ' || byte > '~'; });
        error_set(err, ERROR_INPUT, "line %zu: cannot read `%s`: %s", line,
                  std::string(culprit.begin(), end).c_str(), error.what());
        return nullptr;
    }
}

void toml_destroy(TomlNode *root)
{
    if (root)
        release(*root);
    free(root);
}

const TomlNode *toml_find(const TomlNode *table, const char *path)
{
    if (!table || table->type != TOML_NODE_TABLE)
        return nullptr;
    const std::string_view whole(path);
    const size_t dot = whole.find('.');
    for (int i = 0; i < table->count; i++) {
        const TomlNode *child = &table->children[i];
        if (whole.substr(0, dot) == child->key)
            return dot == std::string_view::npos ? child : toml_find(child, path + dot + 1);
    }
    return nullptr;
}

char *toml_quote(const char *text)
{
    std::string quoted = "\"";
    for (const char byte : std::string_view(text)) {
        if (byte == '"' || byte == '\\') {
            quoted += {'\\', byte};
        } else if (static_cast<unsigned char>(byte) < ' ' || byte == '\x7F') {
            const char *hex = "0123456789ABCDEF";
            quoted += {'\\', 'u', '0', '0', hex[byte >> 4], hex[byte & 15]};
        } else {
            quoted += byte;
        }
    }
    return text_copy((quoted + '"').c_str());
}
