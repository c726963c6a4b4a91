//! The widgets that show how much there is of something: a bar, and a row of icons.

use glam::Vec2;
use weft_content::{Check, Content};
use weft_data::components::Transform;
use weft_data::schema::{Color, Entity, FieldType, ImagePath, Name};
use weft_derive::{Component, Field};

use crate::text::FieldView;
use crate::ui::fields::{check_binding, schema_at};

const HERO_HEALTH: Name = Name::new_static("hero.health.current");
/// More would not be told apart, and a wrong field must not stall the game.
const MAX_ICONS: f32 = 1000.0;
const HEART_SIZE: Vec2 = Vec2::splat(20.0);

/// A bar that is as full as a number, such as health.
#[derive(Component, Clone)]
#[component(group = "Interface", requires(Transform), sync = All)]
pub struct Bar {
    /// The number that it shows. For the entity's own health, that is `health.current`.
    #[field(default = HERO_HEALTH, hint = Field)]
    pub field: Name,
    /// The number at which it is full. At 0, a `max` beside its field, or else the field's limit or highest value.
    #[field(min = 0.0)]
    pub max: f32,
    /// A field that says when it is full, in place of `max`.
    #[field(hint = Field, advanced)]
    pub max_field: Name,
    /// Its number, which follows `field`.
    #[field(advanced)]
    pub value: f32,
    /// Its width and height, unless a layout stretches it.
    #[field(default = Vec2::new(120.0, 12.0), min = 0.0, max = 1e5, unit = "px", hint = Size)]
    pub size: Vec2,
    /// How far it is shifted from the entity's centre.
    #[field(unit = "px", hint = Offset)]
    pub offset: Vec2,
    /// The colour of the full part. If it is clear, the theme's accent.
    #[field(default = Color::CLEAR)]
    pub color: Color,
    /// Which way it fills.
    #[field(advanced)]
    pub direction: FillDirection,
    /// A picture of the full bar, which is cut off.
    #[field(advanced)]
    pub image: ImagePath,
    /// A picture of the empty bar.
    #[field(advanced)]
    pub empty_image: ImagePath,
    /// It shows only while it is not full.
    #[field(advanced)]
    pub hides_when_full: bool,
    /// A higher layer is drawn in front of a lower one.
    pub layer: i64,
    #[field(runtime, name = "_full")]
    known_max: f32,
}

/// Which way a bar fills.
#[derive(Field, Clone, Copy, PartialEq, Eq)]
pub enum FillDirection {
    Right,
    Left,
    Up,
    Down,
}

/// Shows a number as a row of icons. With its defaults, it shows the hero's health as hearts.
#[derive(Component, Clone)]
#[component(group = "Interface", requires(Transform), sync = All)]
pub struct IconRow {
    /// The number that it shows.
    #[field(default = HERO_HEALTH, hint = Field)]
    pub field: Name,
    /// The number at which it is full. At 0, a `max` beside its field, or else the field's limit or highest value.
    #[field(min = 0.0)]
    pub max: f32,
    /// A field that says when it is full, in place of `max`.
    #[field(hint = Field, advanced)]
    pub max_field: Name,
    /// Its number, which follows `field`.
    #[field(advanced)]
    pub value: f32,
    /// How much one icon stands for. At 2, a point is half an icon.
    #[field(default = 1.0, min = 0.001)]
    pub per_icon: f32,
    /// The icon; with none, a heart.
    pub image: ImagePath,
    /// The frame of a full icon.
    #[field(min = 0.0)]
    pub frame: i64,
    /// The frame of an empty icon. At -1 it is the full one, darkened.
    #[field(default = -1, min = -1.0)]
    pub empty_frame: i64,
    /// Whether empty icons show.
    #[field(default = true)]
    pub shows_empty: bool,
    /// Tints the icons.
    pub color: Color,
    /// The size of one icon. At 0 it is the frame's.
    #[field(min = 0.0, max = 1e4, unit = "px")]
    pub icon_size: Vec2,
    /// The room between icons.
    #[field(default = 2.0, min = -1e3, max = 1e3, unit = "px")]
    pub gap: f32,
    /// A new row begins after so many icons.
    #[field(default = 10, min = 1.0, max = 1000.0, advanced)]
    pub per_row: i64,
    /// How far it is shifted from the entity's centre.
    #[field(unit = "px", hint = Offset, advanced)]
    pub offset: Vec2,
    /// A higher layer is drawn in front of a lower one.
    pub layer: i64,
    #[field(runtime, name = "_full")]
    known_max: f32,
}

/// How much there is, and how much there can be.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct GaugeLevel {
    pub value: f32,
    pub max: f32,
}

/// The fields that a bar and a row of icons share.
struct GaugeSource<'a> {
    field: &'a str,
    max_field: &'a str,
    max: f32,
    /// As of the last tick.
    known: GaugeLevel,
}

impl GaugeSource<'_> {
    fn check(&self, check: &mut Check<'_>) {
        for (path, location) in [(self.field, "field"), (self.max_field, "max_field")] {
            check_binding(path, location, "a number", |ty| matches!(ty, FieldType::Int | FieldType::Float), check);
        }
    }

    /// A field that is gone, as after the hero's death, is 0 of what it could be. With `shows_samples` it is part full.
    fn level(&self, fields: &FieldView<'_>, entity: Entity, shows_samples: bool) -> GaugeLevel {
        let number = |path: &str| Some(fields.read(entity, path)?.as_number()? as f32);
        let value = if self.field.is_empty() { Some(self.known.value) } else { number(self.field) };
        let beside = || number(&[self.field.rsplit_once('.')?.0, ".max"].concat());
        let limit = || Some(schema_at(fields.content, self.field)?.max? as f32).filter(|limit| *limit < 1e6);
        let is_set = |max: &f32| *max > 0.0;
        let max =
            number(self.max_field).or(Some(self.max).filter(is_set)).or_else(|| beside().filter(is_set)).or_else(limit);
        match value {
            None if shows_samples => {
                max.map_or(GaugeLevel { value: 3.0, max: 5.0 }, |max| GaugeLevel { value: max * 0.6, max })
            }
            None => GaugeLevel { value: 0.0, max: max.unwrap_or(self.known.max) },
            Some(value) => GaugeLevel { value, max: max.unwrap_or(self.known.max.max(value).max(1.0)) },
        }
    }

    fn followed(&self, fields: &FieldView<'_>, entity: Entity) -> Option<GaugeLevel> {
        Some(self.level(fields, entity, false)).filter(|level| *level != self.known)
    }
}

impl Bar {
    fn source(&self) -> GaugeSource<'_> {
        let known = GaugeLevel { value: self.value, max: self.known_max };
        GaugeSource { field: &self.field, max_field: &self.max_field, max: self.max, known }
    }

    pub(super) fn check(&self, check: &mut Check<'_>) {
        self.source().check(check);
    }

    pub(super) fn followed(&self, fields: &FieldView<'_>, entity: Entity) -> Option<Self> {
        let level = self.source().followed(fields, entity)?;
        Some(Self { value: level.value, known_max: level.max, ..self.clone() })
    }

    /// How full it is, from 0 to 1.
    pub(crate) fn share(&self, fields: &FieldView<'_>, entity: Entity, shows_samples: bool) -> f32 {
        let GaugeLevel { value, max } = self.source().level(fields, entity, shows_samples);
        if max > 0.0 { (value / max).clamp(0.0, 1.0) } else { 0.0 }
    }
}

impl IconRow {
    fn source(&self) -> GaugeSource<'_> {
        let known = GaugeLevel { value: self.value, max: self.known_max };
        GaugeSource { field: &self.field, max_field: &self.max_field, max: self.max, known }
    }

    pub(super) fn check(&self, check: &mut Check<'_>) {
        self.source().check(check);
    }

    pub(super) fn followed(&self, fields: &FieldView<'_>, entity: Entity) -> Option<Self> {
        let level = self.source().followed(fields, entity)?;
        Some(Self { value: level.value, known_max: level.max, ..self.clone() })
    }

    /// The level in icons. Its `max` is the whole number of icons that show.
    pub(crate) fn icons(&self, fields: &FieldView<'_>, entity: Entity, shows_samples: bool) -> GaugeLevel {
        let level = self.source().level(fields, entity, shows_samples);
        let value = (level.value / self.per_icon).clamp(0.0, MAX_ICONS);
        let max = if self.shows_empty { (level.max / self.per_icon).clamp(value, MAX_ICONS) } else { value };
        GaugeLevel { value, max: max.ceil() }
    }

    pub(crate) fn cell_size(&self, content: &Content) -> Vec2 {
        let sheet = self.image.0.as_ref().and_then(|path| content.sheet(path));
        let natural = sheet.map_or(HEART_SIZE, |sheet| sheet.frame_size.as_vec2());
        Vec2::select(self.icon_size.cmpeq(Vec2::ZERO), natural, self.icon_size)
    }

    /// The room that so many icons take.
    pub(crate) fn extent(&self, content: &Content, count: f32) -> Vec2 {
        let per_row = self.per_row as f32;
        let cells = Vec2::new(count.min(per_row), (count / per_row).ceil().max(1.0));
        (cells * (self.cell_size(content) + self.gap) - self.gap).max(Vec2::ZERO)
    }
}
