//! Checks each attribute of a loaded file once, so that the rest of the importer may take defaults with no note.
//! A value that cannot be read is removed, and one out of range is clamped. Custom properties are checked elsewhere.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use serde_json::{Value as Json, json};

use super::attributes::{MAX_COORDINATE, as_color, as_flag, as_whole};
use super::references::{find_elsewhere, resolve_reference};
use crate::common::json::as_float;
use crate::common::output::Import;
use crate::tiled::notes::{file_place, note_at, part_place, plain_text, quoted};

/// What an attribute may hold.
enum AttributeRule {
    Number(f64, f64),
    Whole(i64, i64),
    Flag,
    Color,
    Choice(&'static [&'static str]),
    Text,
    Reference,
    List,
}

/// The rule for the attribute `key` of a part of some `kind`. The ranges are those of Weft's fields.
fn rule_of(kind: &str, key: &str) -> Option<AttributeRule> {
    use AttributeRule::{Choice, Color, Flag, List, Number, Reference, Text, Whole};
    Some(match (kind, key) {
        ("tile offset", "x" | "y") => Number(-1e5, 1e5),
        ("object", "width" | "height") => Number(0.0, 1e6),
        ("layer", "type") => Choice(&["tilelayer", "objectgroup", "imagelayer", "group"]),
        ("text", "color") | (_, "tintcolor" | "backgroundcolor" | "transparentcolor") => Color,
        (_, "x" | "y" | "offsetx" | "offsety" | "startx" | "starty" | "parallaxoriginx" | "parallaxoriginy")
        | (_, "rotation" | "multiplierX" | "multiplierY" | "offsetX" | "offsetY") => {
            Number(-MAX_COORDINATE, MAX_COORDINATE)
        }
        (_, "width" | "height" | "tilewidth" | "tileheight" | "imagewidth" | "imageheight") => {
            Number(0.0, MAX_COORDINATE)
        }
        (_, "margin" | "spacing" | "hexsidelength") => Number(0.0, 8192.0),
        (_, "opacity") => Number(0.0, 1.0),
        (_, "parallaxx" | "parallaxy") => Number(-100.0, 100.0),
        (_, "probability") => Number(0.0, 1e6),
        (_, "pixelsize") => Number(1.0, 1024.0),
        (_, "duration") => Number(1.0, 1e9),
        (_, "id" | "tileid") => Whole(0, u32::MAX.into()),
        (_, "firstgid") => Whole(1, u32::MAX.into()),
        (_, "gid") => Whole(i32::MIN.into(), u32::MAX.into()),
        (_, "visible" | "infinite" | "repeatx" | "repeaty" | "wrap" | "ellipse" | "point" | "capsule") => Flag,
        (_, "renderorder") => Choice(&["right-down", "right-up", "left-down", "left-up"]),
        (_, "staggeraxis") => Choice(&["x", "y"]),
        (_, "staggerindex") => Choice(&["odd", "even"]),
        (_, "draworder") => Choice(&["topdown", "index"]),
        (_, "halign") => Choice(&["left", "center", "right"]),
        (_, "valign") => Choice(&["top", "center", "bottom"]),
        (_, "tilerendersize") => Choice(&["tile", "grid"]),
        (_, "fillmode") => Choice(&["stretch", "preserve-aspect-fit"]),
        (_, "objectalignment") => Choice(&[
            "unspecified",
            "topleft",
            "top",
            "topright",
            "left",
            "center",
            "right",
            "bottomleft",
            "bottom",
            "bottomright",
        ]),
        ("text", "text") | (_, "name" | "class" | "type") => Text,
        (_, "source" | "image" | "template" | "fileName") => Reference,
        (_, "layers" | "objects" | "tilesets" | "chunks" | "polygon" | "polyline" | "animation" | "maps") => List,
        _ => return None,
    })
}

/// The kind of the part, or of each part in the list, under `key`.
fn part_kind(key: &str) -> Option<&'static str> {
    Some(match key {
        "layers" | "objectgroup" => "layer",
        "objects" | "object" => "object",
        "tilesets" | "tileset" => "tileset",
        "tiles" => "tile",
        "wangsets" => "Wang set",
        "wangtiles" => "Wang tile",
        "chunks" => "chunk",
        "animation" => "frame",
        "polygon" | "polyline" => "point",
        "tileoffset" => "tile offset",
        "grid" => "grid",
        "text" => "text",
        "maps" => "map",
        "patterns" => "pattern",
        _ => return None,
    })
}

pub(super) fn audit(file: &Path, document: &mut Json, import: &mut Import) {
    Auditor { file, import, moved_files: HashMap::new() }.check_part(&file_place(file), "file", document);
}

struct Auditor<'a> {
    file: &'a Path,
    import: &'a mut Import,
    /// For each reference so far, where its file is if that is somewhere else.
    moved_files: HashMap<String, Option<PathBuf>>,
}

impl Auditor<'_> {
    fn check_part(&mut self, place: &str, kind: &str, part: &mut Json) {
        let Some(fields) = part.as_object_mut() else { return };
        for (key, value) in fields {
            if let Some(rule) = rule_of(kind, key).filter(|_| !value.is_null()) {
                self.check_attribute(place, key, &rule, value);
            }
            let Some(kind) = part_kind(key) else { continue };
            let parts = match value {
                Json::Array(parts) => parts.iter_mut().collect(),
                // JSON from before Tiled 1.2 keys tiles by id.
                Json::Object(parts) if key == "tiles" => parts.values_mut().collect(),
                part => vec![part],
            };
            for part in parts {
                self.check_part(&part_place(place, kind, part), kind, part);
            }
        }
    }

    fn check_attribute(&mut self, place: &str, key: &str, rule: &AttributeRule, value: &mut Json) {
        let is_blank = value.as_str() == Some("");
        let left_out = |cause: &str| (Json::Null, format!("{cause}, so it is left out"));
        let (replacement, outcome) = match *rule {
            AttributeRule::Number(min, max) => match as_float(value) {
                Some(number) if (min..=max).contains(&number) => return,
                Some(number) => {
                    let nearest = number.clamp(min, max);
                    (json!(nearest), format!("is out of range, so it comes in as {nearest}"))
                }
                None => left_out("is no number"),
            },
            AttributeRule::Whole(min, max) if as_whole(value).is_none_or(|number| !(min..=max).contains(&number)) => {
                left_out(&format!("is no whole number from {min} to {max}"))
            }
            AttributeRule::Flag if as_flag(value).is_none() => left_out("is neither true nor false"),
            AttributeRule::Color if !is_blank && as_color(value).is_none() => left_out("is no colour such as #ff8000"),
            AttributeRule::Choice(names) if !is_blank && !names.iter().any(|name| value.as_str() == Some(name)) => {
                left_out(&format!("is none of {}", names.join(", ")))
            }
            AttributeRule::List if !value.is_array() => left_out("is no list"),
            AttributeRule::Reference if !value.is_string() => left_out("is no path"),
            AttributeRule::Reference if !is_blank => return self.check_reference(value),
            AttributeRule::Text if !value.is_string() => {
                *value = plain_text(value).into();
                return;
            }
            _ => return,
        };
        let written = if is_blank { "empty".into() } else { quoted(&plain_text(value)) };
        note_at(place, &format!("its `{key}` is {written}, which {outcome}"), self.import);
        *value = replacement;
    }

    /// Points a reference that leads nowhere at its file, if that can be found.
    fn check_reference(&mut self, value: &mut Json) {
        let Self { file, import, moved_files } = self;
        let moved = moved_files.entry(plain_text(value)).or_insert_with_key(|reference| {
            if resolve_reference(file, reference).exists() {
                return None;
            }
            let found = find_elsewhere(file, reference)?;
            let text = format!("there is no `{reference}`, so {} is taken for it", found.display());
            note_at(&file_place(file), &text, import);
            Some(found)
        });
        if let Some(path) = moved {
            *value = path.to_string_lossy().into();
        }
    }
}
