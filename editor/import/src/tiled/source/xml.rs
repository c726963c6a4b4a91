//! Converts TMX, TSX and TX to the shape of Tiled's JSON. Attribute values stay text, and `<tile>` elements become `cells`.
//! This streams with `quick-xml`: `roxmltree` refuses the slightly malformed XML that scripts and hand edits leave.

use std::path::Path;

use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};
use serde_json::{Map, Value as Json, json};

use crate::common::json::JsonExt;
use crate::error::{ReadFileError, XmlError};

/// The same limit as the JSON parser's. It bounds all later recursion.
const MAX_DEPTH: usize = 128;

struct XmlElement {
    name: String,
    fields: Map<String, Json>,
    text: String,
}

/// Converts the `text` of the file at `path`.
pub(super) fn to_json(path: &Path, text: &str) -> Result<Json, ReadFileError> {
    let mut reader = quick_xml::Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    read_root(&mut reader).map_err(|source| {
        let consumed = text.bytes().take(reader.buffer_position() as usize);
        let line = consumed.filter(|&byte| byte == b'\n').count() + 1;
        ReadFileError::Xml { path: path.into(), line, source }
    })
}

fn read_root(reader: &mut quick_xml::Reader<&[u8]>) -> Result<Json, XmlError> {
    let mut open: Vec<XmlElement> = Vec::new();
    loop {
        let event = reader.read_event()?;
        match (event, open.last_mut()) {
            (Event::Start(tag), _) => open.push(XmlElement::new(&tag)?),
            (Event::Text(text), Some(element)) => element.text += &text.xml10_content()?,
            (Event::CData(text), Some(element)) => element.text += str::from_utf8(&text)?,
            (Event::GeneralRef(name), Some(element)) => {
                element.text += &unescape(&format!("&{};", str::from_utf8(&name)?))?;
            }
            (Event::End(_), _) => match (open.pop().ok_or(XmlError::UnmatchedEndTag)?, open.last_mut()) {
                (element, Some(parent)) => parent.add_child(element),
                (element, None) => return Ok(element.into_typed()),
            },
            (Event::Eof, _) => return Err(XmlError::UnexpectedEnd),
            _ => {}
        }
        if open.len() > MAX_DEPTH {
            return Err(XmlError::TooDeep(MAX_DEPTH));
        }
    }
}

impl XmlElement {
    fn new(tag: &BytesStart<'_>) -> Result<Self, XmlError> {
        let mut fields = Map::new();
        for attribute in tag.attributes() {
            let attribute = attribute?;
            let value = unescape(str::from_utf8(&attribute.value)?)?;
            fields.insert(str::from_utf8(attribute.key.as_ref())?.into(), value.into());
        }
        Ok(Self { name: str::from_utf8(tag.name().as_ref())?.into(), fields, text: String::new() })
    }

    /// The element's fields, with its name as `type`.
    fn into_typed(mut self) -> Json {
        let kind = if self.name == "layer" { "tilelayer" } else { &self.name };
        self.fields.insert("type".into(), kind.into());
        self.fields.into()
    }

    /// The element's fields, with its text under `key` unless an attribute or a child has filled that.
    fn into_json(mut self, key: &str) -> Json {
        if self.fields.get(key).is_none_or(|value| value == "") {
            let is_indentation = key != "text" && self.text.trim().is_empty();
            self.fields.insert(key.into(), if is_indentation { "".into() } else { self.text.into() });
        }
        self.fields.into()
    }

    fn set(&mut self, key: &str, value: impl Into<Json>) {
        self.fields.insert(key.into(), value.into());
    }

    fn push(&mut self, key: &str, item: impl Into<Json>) {
        match self.fields.entry(key).or_insert(Json::Null) {
            Json::Array(list) => list.push(item.into()),
            other => *other = Json::Array(vec![item.into()]),
        }
    }

    /// Takes over the items of an element that only wraps a list. Such an element may come several times.
    fn unwrap_list(&mut self, wrapper: Self) {
        for (key, value) in wrapper.fields {
            if let Json::Array(items) = value {
                for item in items {
                    self.push(&key, item);
                }
            }
        }
    }

    /// Stores a finished child element where Tiled's JSON has it.
    fn add_child(&mut self, mut child: Self) {
        let name = child.name.clone();
        match (self.name.as_str(), name.as_str()) {
            ("map" | "group", "layer" | "objectgroup" | "imagelayer" | "group") => {
                self.push("layers", child.into_typed());
            }
            ("data" | "chunk", "tile") => self.push("cells", child.fields.remove("gid").unwrap_or(json!(0))),
            ("data", "chunk") => self.push("chunks", child.into_json("data")),
            ("layer" | "image", "data") => {
                self.set("data", child.text);
                for key in ["encoding", "compression", "cells", "chunks"] {
                    if let Some(value) = child.fields.remove(key) {
                        self.set(key, value);
                    }
                }
            }
            ("template", _) | (_, "objectgroup" | "tileoffset" | "grid") => self.set(&name, child.fields),
            (_, "image") => self.add_image(child),
            (_, "properties" | "animation" | "wangsets" | "terraintypes") => self.unwrap_list(child),
            (_, "property") => self.push("properties", child.into_json("value")),
            (_, "item") => self.push("value", child.into_json("value")),
            (_, "frame") => self.push("animation", child.fields),
            (_, "wangcolor") => self.push("colors", child.fields),
            (_, "wangcornercolor") => self.push("cornercolors", child.fields),
            (_, "wangedgecolor") => self.push("edgecolors", child.fields),
            (_, "ellipse" | "point" | "capsule") => self.set(&name, true),
            (_, "polygon" | "polyline") => self.set(&name, parse_points(Json::from(child.fields).text("points"))),
            (_, "text") => self.set("text", child.into_json("text")),
            _ => self.push(&format!("{name}s"), child.fields),
        }
    }

    fn add_image(&mut self, mut image: Self) {
        self.set("image", "");
        for (xml_key, json_key) in [
            ("source", "image"),
            ("width", "imagewidth"),
            ("height", "imageheight"),
            ("trans", "transparentcolor"),
            ("data", "imagedata"),
        ] {
            if let Some(value) = image.fields.remove(xml_key) {
                self.set(json_key, value);
            }
        }
    }
}

fn parse_points(text: &str) -> Vec<Json> {
    let pairs = text.split_whitespace().map(|pair| pair.split_once(',').unwrap_or((pair, "")));
    pairs.map(|(x, y)| json!({ "x": x, "y": y })).collect()
}

/// The label of the encoding that a document's declaration names.
pub(super) fn declared_encoding(bytes: &[u8]) -> Option<Vec<u8>> {
    let mut reader = quick_xml::Reader::from_reader(bytes);
    let Event::Decl(declaration) = reader.read_event().ok()? else { return None };
    Some(declaration.encoding()?.ok()?.into())
}
