//! The tags that style a text.

use crate::schema::{Color, Name};

/// The largest number that a tag takes.
const MAX_AMOUNT: f32 = 100.0;
const MIN_SPEED: f32 = 0.01;
/// What other tools call the tags.
const SYNONYMS: [(&str, MarkupKind); 6] = [
    ("bold", MarkupKind::Bold),
    ("italic", MarkupKind::Italic),
    ("img", MarkupKind::Icon),
    ("image", MarkupKind::Icon),
    ("sprite", MarkupKind::Icon),
    ("wait", MarkupKind::Pause),
];

/// What a tag does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MarkupKind {
    /// `[color=#f80]`.
    Color,
    /// `[b]`.
    Bold,
    /// `[i]`.
    Italic,
    /// `[wave]` or `[wave=2]`.
    Wave,
    /// `[shake]` or `[shake=2]`.
    Shake,
    /// `[speed=0.5]`.
    Speed,
    /// `[pause=0.5]`, which has no end.
    Pause,
    /// `[icon=assets/coins.sheet.json#2]`, which has no end.
    Icon,
}

/// A tag as it is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MarkupTag<'a> {
    /// What it does.
    pub kind: MarkupKind,
    /// Whether it ends a span, as `[/b]` does.
    pub is_end: bool,
    /// What follows the `=`. It may hold placeholders.
    pub argument: Option<&'a str>,
}

/// A tag with its argument read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MarkupEffect<'a> {
    /// The colour of the letters.
    Color(Color),
    /// Bold letters.
    Bold,
    /// Slanted letters.
    Italic,
    /// How far the letters bob, as a factor.
    Wave(f32),
    /// How far the letters tremble, as a factor.
    Shake(f32),
    /// A factor on the pace of typing.
    Speed(f32),
    /// The seconds for which typing rests.
    Pause(f32),
    /// The path of an image or a sheet, and a frame of it.
    Icon(&'a str, i64),
}

/// Why a tag's argument cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MarkupError {
    /// It is no colour.
    #[error("`{0}` is not a colour such as #ff8800")]
    NoColor(Name),
    /// It is no number, or is out of range.
    #[error("`{0}` is not a number from {1} to {MAX_AMOUNT}, with a decimal point")]
    NoAmount(Name, &'static str),
    /// The frame is no whole number.
    #[error("`{0}` is not the number of a frame")]
    NoFrame(Name),
}

impl MarkupKind {
    /// All kinds.
    pub const ALL: [Self; 8] =
        [Self::Color, Self::Bold, Self::Italic, Self::Wave, Self::Shake, Self::Speed, Self::Pause, Self::Icon];

    /// The word in the brackets.
    pub fn name(self) -> &'static str {
        ["color", "b", "i", "wave", "shake", "speed", "pause", "icon"][self as usize]
    }

    /// Whether it styles a span, which an end such as `[/b]` closes.
    pub fn has_end(self) -> bool {
        !matches!(self, Self::Pause | Self::Icon)
    }

    /// The kind that was probably meant by `name`.
    pub fn nearest(name: &str) -> Option<Self> {
        const MAX_NAME_BYTES: usize = 12;
        if name.len() > MAX_NAME_BYTES {
            return None;
        }
        let name = name.trim().to_lowercase();
        let mut names = Self::ALL.map(|kind| (kind.name(), kind)).into_iter().chain(SYNONYMS);
        names
            .find(|(known, _)| strsim::osa_distance(known, &name) <= usize::from(known.len() > 3))
            .map(|(_, kind)| kind)
    }

    /// What a tag of this kind does with `argument`, whose placeholders have been filled in.
    pub fn effect(self, argument: Option<&str>) -> Result<MarkupEffect<'_>, MarkupError> {
        let argument = argument.unwrap_or("1").trim();
        let amount = |min: f32, min_text| {
            let number = argument.parse().ok().filter(|number| (min..=MAX_AMOUNT).contains(number));
            number.ok_or_else(|| MarkupError::NoAmount(argument.into(), min_text))
        };
        Ok(match self {
            Self::Color => {
                MarkupEffect::Color(Color::parse(argument).ok_or_else(|| MarkupError::NoColor(argument.into()))?)
            }
            Self::Bold => MarkupEffect::Bold,
            Self::Italic => MarkupEffect::Italic,
            Self::Wave => MarkupEffect::Wave(amount(0.0, "0")?),
            Self::Shake => MarkupEffect::Shake(amount(0.0, "0")?),
            Self::Speed => MarkupEffect::Speed(amount(MIN_SPEED, "0.01")?),
            Self::Pause => MarkupEffect::Pause(amount(0.0, "0")?),
            Self::Icon => {
                let (path, frame) = split_icon(argument);
                let frame = frame.unwrap_or("0");
                MarkupEffect::Icon(path, frame.parse().map_err(|_| MarkupError::NoFrame(frame.into()))?)
            }
        })
    }
}

impl<'a> MarkupTag<'a> {
    /// The tag that has `inner` between its brackets. `[pause]` is none, since it lacks its argument.
    pub(super) fn parse(inner: &'a str) -> Option<Self> {
        let (name, argument) = inner.split_once('=').map_or((inner, None), |(name, argument)| (name, Some(argument)));
        let (name, is_end) = name.strip_prefix('/').map_or((name, false), |name| (name, true));
        let kind = MarkupKind::ALL.into_iter().find(|kind| kind.name() == name)?;
        let fits = match kind {
            _ if is_end => argument.is_none(),
            MarkupKind::Bold | MarkupKind::Italic => argument.is_none(),
            MarkupKind::Wave | MarkupKind::Shake => true,
            MarkupKind::Color | MarkupKind::Speed | MarkupKind::Pause | MarkupKind::Icon => argument.is_some(),
        };
        fits.then_some(Self { kind, is_end, argument })
    }

    /// The path of an icon, unless a placeholder has a say in it.
    pub fn icon_path(&self) -> Option<&'a str> {
        let (path, _) = split_icon(self.argument.filter(|_| self.kind == MarkupKind::Icon)?.trim());
        (!path.contains('{')).then_some(path)
    }
}

/// A file's name may hold a `#` too, but then it ends in an extension.
fn split_icon(argument: &str) -> (&str, Option<&str>) {
    match argument.rsplit_once('#') {
        Some((path, frame)) if frame.contains('{') || !frame.contains('.') => (path, Some(frame)),
        _ => (argument, None),
    }
}
