"""Tiled's XML, turned into the tables of its JSON."""

from typing import Any
from xml.etree.ElementTree import Element, ParseError, fromstring

from sim.errors import BadInput
from sim.files.importers.limits import check_markup

_LISTS = {
    "tileset": "tilesets",
    "tile": "tiles",
    "object": "objects",
    **dict.fromkeys(("layer", "objectgroup", "group"), "layers"),
}


def parse_tmx(text: str, root_tag: str) -> dict[str, Any]:
    if "<!ENTITY" in text:  # a few of these can swell to gigabytes
        raise BadInput("the XML defines entities, which Tiled never does; save it from Tiled again")
    check_markup(text, "<")
    try:
        root = fromstring(text.lstrip())
        if root.tag == root_tag:
            return _table(root)
    except ParseError as error:
        line, column = error.position
        raise BadInput(f"line {line}, column {column + 1}: the XML is cut off or damaged; save it again") from None
    except RecursionError:
        raise BadInput("the XML is nested too deeply to be Tiled's") from None
    raise BadInput(f"this XML is not a Tiled {root_tag}")


def _table(element: Element) -> dict[str, Any]:
    table: dict[str, Any] = {key: value for key, value in element.attrib.items() if key not in _LISTS.values()}
    for child in element:
        if child.tag == "properties":
            table["properties"] = {each.get("name", ""): each.get("value", each.text or "") for each in child}
        elif child.tag == "data":
            chunks = [chunk.attrib | {"data": _data(chunk)} for chunk in child.findall("chunk")]
            table |= {key: child.get(key) for key in ("encoding", "compression")}
            table |= {"chunks": chunks} if chunks else {"data": _data(child)}
        elif child.tag in ("polygon", "polyline"):
            points = child.get("points", "").split()
            table[child.tag] = [dict(zip("xy", point.split(","), strict=False)) for point in points]
        elif child.tag == "ellipse":
            table["ellipse"] = True
        elif element.tag == "template" or (element.tag, child.tag) == ("tile", "objectgroup"):
            table[child.tag] = _table(child)
        elif child.tag in _LISTS:
            table.setdefault(_LISTS[child.tag], []).append(_table(child))
    return table


def _data(element: Element) -> str | list[str]:
    return [tile.get("gid", "0") for tile in element.findall("tile")] or element.text or ""
