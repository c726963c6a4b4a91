//! Hands the fonts of a stack to parley, and picks among them for bold and italic.

use std::borrow::Cow;
use std::sync::Arc;

use parley::fontique::{Blob, Collection, CollectionOptions, FontInfoOverride, SourceCache};
use parley::{FontContext, FontFamily, FontFamilyName, FontStyle, FontWeight, Run, TextStyle};
use skrifa::attribute::Style;
use skrifa::instance::{LocationRef, Size};
use skrifa::string::StringId;
use skrifa::{MetadataProvider as _, Tag};

use super::fonts::{FontFace, FontFile, FontStack, probe_font};

const MIN_BOLD_WEIGHT: f32 = 600.0;

/// Whether a span is bold, and whether it is italic.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Emphasis {
    pub is_bold: bool,
    pub is_italic: bool,
}

/// The readable fonts of a stack.
pub(super) struct FontFamilies {
    members: Vec<FamilyMember>,
    /// How far the baseline lies below the middle of a line, as a multiple of the size.
    pub baseline: f32,
    /// A text's own variable font is drawn as its default instance.
    regular_weight: FontWeight,
}

struct FamilyMember {
    file: FontFile,
    blob_id: u64,
    /// Its name for parley. Each file has its own, so that only the order decides among them.
    alias: String,
    family: Option<String>,
    emphasis: Emphasis,
    default_weight: Option<f32>,
    /// Such a font has digits and a space too, which are as wide as an emoji and meant for keycaps.
    is_for_emoji: bool,
}

impl FontFamilies {
    pub fn load(stack: &FontStack) -> (Self, FontContext) {
        let mut collection = Collection::new(CollectionOptions { shared: false, system_fonts: false });
        let mut members = Vec::new();
        let mut baseline = None;
        for file in stack.files().filter(|file| probe_font(file.as_ref()).is_ok()) {
            let Some(font) = file.font() else { continue };
            let alias = members.len().to_string();
            let blob = Blob::new(Arc::new(file.clone()));
            let blob_id = blob.id();
            let info = FontInfoOverride {
                family_name: Some(&alias),
                width: None,
                style: Some(FontStyle::Normal),
                weight: Some(FontWeight::NORMAL),
                axes: None,
            };
            collection.register_fonts(blob, Some(info));

            let metrics = font.metrics(Size::unscaled(), LocationRef::default());
            let charmap = font.charmap();
            let is_for_emoji = charmap.map('😀').is_some() && charmap.map('A').is_none();
            if !is_for_emoji {
                baseline
                    .get_or_insert(f32::midpoint(metrics.ascent, metrics.descent) / f32::from(metrics.units_per_em));
            }
            let names = [StringId::TYPOGRAPHIC_FAMILY_NAME, StringId::FAMILY_NAME];
            let family = names.into_iter().find_map(|id| font.localized_strings(id).english_or_first());
            let attributes = font.attributes();
            members.push(FamilyMember {
                file: file.clone(),
                blob_id,
                alias,
                family: family.map(|name| name.chars().collect()),
                emphasis: Emphasis {
                    is_bold: attributes.weight.value() >= MIN_BOLD_WEIGHT,
                    is_italic: attributes.style != Style::Normal,
                },
                default_weight: font.axes().get_by_tag(Tag::new(b"wght")).map(|axis| axis.default_value()),
                is_for_emoji,
            });
        }
        let own = members.first().filter(|first| stack.own.as_ref() == Some(&first.file));
        let regular_weight = own.and_then(|own| own.default_weight).map_or(FontWeight::NORMAL, FontWeight::new);
        let families = Self { members, baseline: baseline.unwrap_or(0.0), regular_weight };
        (families, FontContext { collection, source_cache: SourceCache::default() })
    }

    /// Whether a font of emoji must not be the first to be asked for this character.
    pub fn avoids_emoji(&self, character: char) -> bool {
        (character.is_ascii() || character.is_whitespace()) && self.members.iter().any(|member| member.is_for_emoji)
    }

    /// The style for a span at `size`.
    pub fn style(&self, emphasis: Emphasis, avoids_emoji: bool, size: f32) -> TextStyle<'_, 'static, ()> {
        let mut order: Vec<&FamilyMember> = Vec::with_capacity(self.members.len());
        for member in &self.members {
            let stand_ins =
                [emphasis, Emphasis { is_italic: false, ..emphasis }, Emphasis { is_bold: false, ..emphasis }];
            for wanted in stand_ins.into_iter().filter(|wanted| *wanted != Emphasis::default()) {
                let is_sibling = |other: &&FamilyMember| other.family.is_some() && other.family == member.family;
                order.extend(self.members.iter().filter(is_sibling).find(|other| other.emphasis == wanted));
            }
            order.push(member);
        }
        if avoids_emoji {
            order.sort_by_key(|member| member.is_for_emoji);
        }
        let first = order.iter().find(|member| !member.is_for_emoji);
        let is_widened = emphasis.is_bold && first.is_some_and(|first| first.lacks_bold());
        let names = order.into_iter().map(|member| FontFamilyName::named(&member.alias));
        TextStyle {
            font_family: FontFamily::List(Cow::Owned(names.collect())),
            font_size: size,
            font_weight: if emphasis.is_bold { FontWeight::BOLD } else { self.regular_weight },
            font_style: if emphasis.is_italic { FontStyle::Italic } else { FontStyle::Normal },
            letter_spacing: if is_widened { size * FontFace::EMBOLDENING } else { 0.0 },
            ..TextStyle::default()
        }
    }

    /// The face that parley has chosen for a run.
    pub fn face_of(&self, run: &Run<'_, ()>, emphasis: Emphasis) -> Option<FontFace> {
        let member = self.members.iter().find(|member| member.blob_id == run.font().data.id())?;
        Some(FontFace {
            file: member.file.clone(),
            coordinates: run.normalized_coords().iter().map(|coordinate| coordinate.to_bits()).collect(),
            is_emboldened: emphasis.is_bold && member.lacks_bold(),
            is_slanted: emphasis.is_italic && !member.emphasis.is_italic && run.synthesis().skew().is_some(),
        })
    }
}

impl FamilyMember {
    fn lacks_bold(&self) -> bool {
        !self.emphasis.is_bold && self.default_weight.is_none()
    }
}
