//! Puts TMX, TSX and TX into the shape of Tiled's JSON. Attributes stay text.

use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};
use serde_json::{Map, Value as Json, json};

use super::source::{Fields, as_float};

/// As deep as the JSON parser goes, which bounds all later recursion.
const DEEPEST: usize = 128;

type Failure = Box<dyn std::error::Error>;

struct Element {
    name: String,
    fields: Map<String, Json>,
    text: String,
}

pub(super) fn to_json(text: &str) -> Result<Json, String> {
    let mut reader = quick_xml::Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    root(&mut reader).map_err(|cause| {
        let read = text.bytes().take(reader.buffer_position() as usize);
        format!("{cause} in line {}", read.filter(|&byte| byte == b'\n').count() + 1)
    })
}

fn root(reader: &mut quick_xml::Reader<&[u8]>) -> Result<Json, Failure> {
    let mut open: Vec<Element> = Vec::new();
    loop {
        let event = reader.read_event()?;
        match (event, open.last_mut()) {
            (Event::Start(tag), _) => open.push(Element::new(&tag)?),
            (Event::Text(text), Some(element)) => element.text += &text.xml10_content()?,
            (Event::CData(text), Some(element)) => element.text += str::from_utf8(&text)?,
            (Event::GeneralRef(name), Some(element)) => {
                element.text += &unescape(&format!("&{};", str::from_utf8(&name)?))?;
            }
            (Event::End(_), _) => match (open.pop().ok_or("an end tag has no start")?, open.last_mut()) {
                (element, Some(parent)) => parent.adopt(element),
                (element, None) => return Ok(element.into_typed()),
            },
            (Event::Eof, _) => return Err("the file ends too early".into()),
            _ => {}
        }
        if open.len() > DEEPEST {
            return Err(format!("it nests more than {DEEPEST} levels deep").into());
        }
    }
}

impl Element {
    fn new(tag: &BytesStart<'_>) -> Result<Self, Failure> {
        let mut fields = Map::new();
        for attribute in tag.attributes() {
            let attribute = attribute?;
            let value = unescape(str::from_utf8(&attribute.value)?)?;
            fields.insert(str::from_utf8(attribute.key.as_ref())?.into(), value.into());
        }
        Ok(Self { name: str::from_utf8(tag.name().as_ref())?.into(), fields, text: String::new() })
    }

    fn into_typed(mut self) -> Json {
        let kind = if self.name == "layer" { "tilelayer" } else { &self.name };
        self.fields.insert("type".into(), kind.into());
        self.fields.into()
    }

    /// With its text under `key`, unless that is there already.
    fn into_json(mut self, key: &str) -> Json {
        self.fields.entry(key).or_insert(self.text.into());
        self.fields.into()
    }

    fn set(&mut self, key: &str, value: impl Into<Json>) {
        self.fields.insert(key.into(), value.into());
    }

    fn push(&mut self, key: &str, item: impl Into<Json>) {
        if let Json::Array(list) = self.fields.entry(key).or_insert(json!([])) {
            list.push(item.into());
        }
    }

    fn adopt(&mut self, mut child: Self) {
        let (parent_name, name) = (self.name.clone(), child.name.clone());
        match (parent_name.as_str(), name.as_str()) {
            ("map" | "group", "layer" | "objectgroup" | "imagelayer" | "group") => {
                self.push("layers", child.into_typed());
            }
            ("data" | "chunk", "tile") => self.push("data", child.fields.remove("gid").unwrap_or(json!(0))),
            ("data", "chunk") => self.push("chunks", child.into_json("data")),
            ("layer" | "image", "data") => {
                child.fields.entry("data").or_insert(child.text.into());
                self.fields.extend(child.fields);
            }
            ("template", _) | (_, "objectgroup" | "tileoffset" | "grid") => self.set(&name, child.fields),
            (_, "image") => self.adopt_image(child),
            (_, "properties" | "animation" | "wangsets" | "terraintypes") => self.fields.extend(child.fields),
            (_, "property") => self.push("properties", child.into_json("value")),
            (_, "item") => self.push("value", child.into_json("value")),
            (_, "frame") => self.push("animation", child.fields),
            (_, "wangcolor") => self.push("colors", child.fields),
            (_, "ellipse" | "point" | "capsule") => self.set(&name, true),
            (_, "polygon" | "polyline") => self.set(&name, points(Json::from(child.fields).text("points"))),
            (_, "text") => self.set("text", child.into_json("text")),
            _ => self.push(&format!("{name}s"), child.fields),
        }
    }

    fn adopt_image(&mut self, mut image: Self) {
        self.set("image", "");
        let keys = ["source", "width", "height", "trans", "data"];
        for (key, json_key) in keys.iter().zip(["image", "imagewidth", "imageheight", "transparentcolor", "imagedata"])
        {
            self.fields.extend(image.fields.remove(*key).map(|value| (json_key.to_owned(), value)));
        }
    }
}

fn points(text: &str) -> Vec<Json> {
    let pairs = text.split_whitespace().filter_map(|pair| pair.split_once(','));
    pairs.map(|(x, y)| json!({ "x": as_float(&x.into()), "y": as_float(&y.into()) })).collect()
}
