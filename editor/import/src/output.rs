//! What an import makes, and the reading and naming that all formats share.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Cursor;
use std::path::Path;

use image::RgbaImage;
use serde_json::Value as Json;

/// The most bytes that one file, or one compressed block in it, may come to.
pub(crate) const LARGEST: u64 = 256 << 20;
const LARGEST_IMAGE_SIDE: u32 = 8192;

/// One file of the project.
#[derive(Clone, Debug, PartialEq)]
pub enum Content {
    /// To be laid out as the project's other files are.
    Json(Json),
    /// An image.
    Bytes(Vec<u8>),
}

/// The result of an import.
#[derive(Debug, Default)]
pub struct Import {
    /// By their paths in the project.
    pub files: BTreeMap<String, Content>,
    /// The world to show first, if any came in.
    pub world: Option<String>,
    /// How many of each thing came in: `worlds`, `tiles`, `objects`, `frames`, `animations` and so on.
    pub counts: BTreeMap<&'static str, usize>,
    /// All that did not come in, or came in changed.
    pub notes: BTreeSet<String>,
    taken_components: Vec<String>,
}

impl Import {
    pub(crate) fn new(taken_components: &[&str]) -> Self {
        let reserved = ["game", "id", "msg", "other"];
        Self {
            taken_components: taken_components.iter().chain(&reserved).map(|name| (*name).to_owned()).collect(),
            ..Self::default()
        }
    }

    pub(crate) fn count(&mut self, what: &'static str, more: usize) {
        *self.counts.entry(what).or_default() += more;
    }

    pub(crate) fn note(&mut self, text: impl Into<String>) {
        self.notes.insert(text.into());
    }

    /// Adds a file under `folder/name` and `ending`, numbered if that is taken by another. Returns its path.
    pub(crate) fn add(&mut self, folder: &str, name: &str, ending: &str, content: Content) -> String {
        let paths = (1..).map(|number| {
            format!(
                "{folder}/{}{}{ending}",
                file_name(name),
                if number == 1 { String::new() } else { format!("-{number}") }
            )
        });
        let is_usable = |path: &String| {
            self.files
                .iter()
                .all(|(other, known)| other.to_lowercase() != path.to_lowercase() || other == path && *known == content)
        };
        let path = paths.into_iter().find(is_usable).unwrap_or_default();
        self.files.insert(path.clone(), content);
        path
    }

    /// Adds a picture as a PNG, and returns its path.
    pub(crate) fn add_image(&mut self, folder: &str, name: &str, picture: &RgbaImage) -> Result<String, String> {
        let mut bytes = Cursor::new(Vec::new());
        picture.write_to(&mut bytes, image::ImageFormat::Png).map_err(|error| format!("{name}: {error}"))?;
        Ok(self.add(folder, name, ".png", Content::Bytes(bytes.into_inner())))
    }

    /// The image at `path`, or with a note a chequered placeholder of `size`.
    pub(crate) fn image_or_placeholder(&mut self, path: &Path, size: [u32; 2]) -> RgbaImage {
        read_image(path).unwrap_or_else(|cause| {
            self.note(format!("{cause}; a placeholder stands in for it"));
            let [width, height] = size.map(|side| side.clamp(1, LARGEST_IMAGE_SIDE));
            RgbaImage::from_fn(width, height, |x, y| {
                image::Rgba(if (x / 8 + y / 8) % 2 == 0 { [255, 0, 255, 255] } else { [40, 0, 40, 255] })
            })
        })
    }

    /// A name for a component that hides no other.
    pub(crate) fn component_name(&self, name: &str) -> String {
        let name = field_name(name);
        if self.taken_components.contains(&name) { format!("{name}_data") } else { name }
    }
}

pub(crate) fn read_file(path: &Path) -> Result<Vec<u8>, String> {
    let refusal = || std::io::Error::other(format!("it is not a file of up to {} MB", LARGEST >> 20));
    let bytes = path
        .metadata()
        .and_then(|file| if file.is_file() && file.len() <= LARGEST { std::fs::read(path) } else { Err(refusal()) });
    bytes.map_err(|error| format!("{} cannot be read: {error}", path.display()))
}

pub(crate) fn read_text(path: &Path) -> Result<String, String> {
    let bytes = read_file(path)?;
    let text = weft_engine::tooling::decode_text(&path.to_string_lossy(), &bytes);
    text.map(Into::into).map_err(|fault| format!("{}:{}:{}: {}", fault.file, fault.line, fault.column, fault.text))
}

pub(crate) fn read_json(path: &Path) -> Result<Json, String> {
    serde_json::from_str(&read_text(path)?).map_err(|error| format!("{} is not valid JSON: {error}", path.display()))
}

pub(crate) fn read_image(path: &Path) -> Result<RgbaImage, String> {
    if path.extension().is_some_and(|ending| ending == "aseprite" || ending == "ase") {
        return crate::sheets::first_frame(path);
    }
    let mut reader = image::ImageReader::new(Cursor::new(read_file(path)?))
        .with_guessed_format()
        .map_err(|error| error.to_string())?;
    let mut limits = image::Limits::default();
    (limits.max_image_width, limits.max_image_height) = (Some(LARGEST_IMAGE_SIDE), Some(LARGEST_IMAGE_SIDE));
    reader.limits(limits);
    reader
        .decode()
        .map(image::DynamicImage::into_rgba8)
        .map_err(|error| format!("{} is no image that can be read: {error}", path.display()))
}

/// One part of a path that every system can hold, and that cannot lead out of its folder.
pub(crate) fn file_name(name: &str) -> String {
    let name: String = name
        .chars()
        .take(80)
        .map(|letter| if letter.is_alphanumeric() || " _-.".contains(letter) { letter } else { '_' })
        .collect();
    Some(name.trim_matches(['.', ' '])).filter(|name| !name.is_empty()).unwrap_or("unnamed").to_owned()
}

/// `Max HP` and `maxHP` as `max_hp`.
pub(crate) fn field_name(name: &str) -> String {
    let (mut result, mut before) = (String::new(), '_');
    for letter in name.chars().map(|letter| if letter.is_ascii_alphanumeric() { letter } else { '_' }) {
        if letter.is_ascii_uppercase() && before.is_ascii_lowercase() {
            result.push('_');
        }
        result.extend((letter != '_' || before != '_').then(|| letter.to_ascii_lowercase()));
        before = letter;
    }
    let result = result.trim_end_matches('_');
    if result.starts_with(|first: char| first.is_ascii_lowercase()) { result.into() } else { format!("n{result}") }
}
