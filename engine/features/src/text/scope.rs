//! Fills in a template.

use weft_content::{Check, DeviceKind, is_right_to_left};
use weft_data::draw::{RichText, TextBlock};
use weft_data::schema::{Entity, FontPath, Name, Value};
use weft_sim::{Context, FieldPath, LanguageSetting, RenderContext};

use super::fields::FieldView;
use super::translation::{Translator, check_translation};
use crate::logic::check_path;

/// All that decides what a template shows. A tick and a frame see the same.
pub(crate) struct TextScope<'a> {
    pub fields: FieldView<'a>,
    pub device: DeviceKind,
    /// The code that the player has chosen, which may be empty or unknown.
    chosen_language: &'a str,
}

impl<'a> TextScope<'a> {
    /// As a tick sees it.
    pub fn of(context: &'a Context<'_>) -> Self {
        let (content, world) = (context.content(), &*context.world);
        let fields = FieldView { content, world, top: world, paused: context.paused_worlds.iter().collect() };
        Self { fields, device: context.input.device(), chosen_language: LanguageSetting::chosen_in(world) }
    }

    /// As a frame sees it.
    pub fn of_frame(context: &RenderContext<'a>) -> Self {
        let (content, world, top) = (context.content, context.world, context.top_world);
        Self {
            fields: FieldView { content, world, top, paused: context.paused_worlds.clone() },
            device: context.device,
            chosen_language: context.language,
        }
    }

    /// What `template` shows at `entity`.
    pub fn fill(&self, entity: Entity, template: &str) -> RichText {
        let read = |path: &str| self.fields.read(entity, path);
        let translator =
            Translator { fields: &self.fields, language: self.chosen_language, read: &read, control: &|_| None };
        let shown = |path: &str| match path.strip_prefix('@') {
            Some(call) => translator.translate(call).map(|text| text.to_string()),
            None => read(path).map(|value| value.to_string()),
        };
        RichText::plain(&interpolate(template, |path| shown(path).or_else(|| self.blank(path))))
    }

    /// `text` as one line around the origin, in `font` or else in the game's fonts.
    pub fn block(&self, text: RichText, font: &FontPath, size: f32) -> TextBlock {
        let font = font.0.as_ref().and_then(|path| self.fields.content.asset(path)?.bytes().ok().cloned());
        TextBlock { text, font, size, width: 0.0, pivot: glam::Vec2::splat(0.5), shown: usize::MAX }
    }

    /// The code of the language that is shown.
    pub fn language(&self) -> Name {
        self.fields.content.translations().shown(self.chosen_language)
    }

    /// Whether that language is written from right to left.
    pub fn is_right_to_left(&self) -> bool {
        is_right_to_left(&self.language())
    }

    /// The code of each of the project's languages, with its name for itself.
    pub fn languages(&self) -> Vec<(Name, Name)> {
        let translations = self.fields.content.translations();
        let codes = translations.languages().iter().map(|language| &language.code);
        codes.map(|code| (code.clone(), translations.name_of(code))).collect()
    }

    /// What a field of the hero shows while there is none, as after a death: 0 for a number, and otherwise nothing.
    fn blank(&self, path: &str) -> Option<String> {
        let world = self.fields.world;
        let path = FieldPath::parse(path).ok()?.of_hero(world.schema(FieldPath::HERO))?;
        let (_, field) = world.schema(path.component)?.field(path.field)?;
        let is_number =
            path.descend(field.default.clone()).is_some_and(|value| matches!(value, Value::Int(_) | Value::Float(_)));
        Some(if is_number { "0".into() } else { String::new() })
    }
}

/// Reports at `location` what is wrong with a template.
pub(crate) fn check_template(template: &str, location: &str, check: &mut Check<'_>) {
    interpolate(template, |path| {
        if let Some(call) = path.strip_prefix('@') {
            check_translation(call, location, check);
        } else if path.contains('.') {
            check_path(path, location, check);
        }
        None
    });
}

/// `template` with each `{field}` replaced by what `field` gives for it.
pub(crate) fn interpolate(template: &str, mut field: impl FnMut(&str) -> Option<String>) -> String {
    let mut result = String::new();
    let mut rest = template;
    while let Some(brace_index) = rest.find(['{', '}']) {
        result += &rest[..brace_index];
        let (brace, after) = rest[brace_index..].split_at(1);
        let placeholder = if brace == "{" && !after.starts_with('{') { after.split_once('}') } else { None };
        if let Some((path, after)) = placeholder
            && let Some(value) = field(path)
        {
            result += &value;
            rest = after;
        } else {
            result += brace;
            rest = after.strip_prefix(brace).unwrap_or(after);
        }
    }
    result + rest
}
