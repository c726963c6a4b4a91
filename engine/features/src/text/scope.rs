//! Fills in a template.

use weft_content::{DeviceKind, is_right_to_left};
use weft_data::draw::{RichText, TextBlock};
use weft_data::schema::{Entity, FontPath, Name, Value};
use weft_data::template::{NumberFormat, NumberMarks, ShownField, TemplatePiece, as_typed};
use weft_sim::{Context, FieldPath, Game, LanguageSetting, RenderContext, SeatInputs};

use super::fields::FieldView;
use super::fill::{Substitute, fill_template};
use super::fonts::font_stack;
use super::translation::Translator;

/// All that decides what a template shows. A tick and a frame see the same.
#[derive(Clone)]
pub(crate) struct TextScope<'a> {
    pub fields: FieldView<'a>,
    pub device: DeviceKind,
    /// The code that the player has chosen, which may be empty or unknown.
    chosen_language: &'a str,
    /// The seconds by which waves move. They change no size, so a tick leaves them at 0.
    time: f32,
    pub inputs: &'a SeatInputs,
    /// Off within the label of a touch button, which could otherwise name itself without end.
    pub(super) names_touch_buttons: bool,
}

impl<'a> TextScope<'a> {
    /// As a tick sees it.
    pub fn of(context: &'a Context<'_>) -> Self {
        let (content, world) = (context.content(), &*context.world);
        let fields = FieldView { content, world, top: world, paused: context.paused_worlds.iter().collect() };
        Self {
            fields,
            device: context.input.device(),
            inputs: context.inputs,
            names_touch_buttons: true,
            chosen_language: LanguageSetting::chosen_in(world),
            time: 0.0,
        }
    }

    /// As a frame sees it.
    pub fn of_frame(context: &RenderContext<'a>) -> Self {
        let (content, world, top) = (context.content, context.world, context.top_world);
        Self {
            fields: FieldView { content, world, top, paused: context.paused_worlds.clone() },
            device: context.device,
            chosen_language: context.language,
            time: context.real_time(),
            inputs: context.inputs,
            names_touch_buttons: true,
        }
    }

    /// As a host sees it between ticks.
    pub fn of_game(game: &'a Game) -> Self {
        let (content, world) = (&***game.program(), game.world());
        let mut paused: Vec<_> = game.worlds().map(|(_, world)| world).collect();
        paused.pop();
        let fields = FieldView { content, world, top: world, paused };
        Self {
            fields,
            device: game.held_input(0).device(),
            inputs: game.inputs(),
            names_touch_buttons: true,
            time: 0.0,
            chosen_language: LanguageSetting::chosen_in(world),
        }
    }

    /// What `template` shows at `entity`.
    pub fn fill(&self, entity: Entity, template: &str) -> RichText {
        if !template.contains(['{', '}', '[']) {
            return RichText::plain(&as_typed(template));
        }
        let placeholder = |piece: &TemplatePiece<'_>| self.placeholder(entity, piece);
        fill_template(template, self.fields.content, &placeholder)
    }

    /// `text` as one line around the origin, in `font` or else in the game's fonts.
    pub fn block(&self, text: RichText, font: &FontPath, size: f32) -> TextBlock {
        TextBlock {
            language: self.language(),
            is_right_to_left: self.is_right_to_left(),
            // A still text stays equal to itself from frame to frame.
            time: if text.is_animated() { self.time } else { 0.0 },
            ..TextBlock::new(text, font_stack(self.fields.content, font), size)
        }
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

    /// What a placeholder stands for. `None` leaves it as it is written.
    fn placeholder(&self, entity: Entity, piece: &TemplatePiece<'_>) -> Option<Substitute> {
        match *piece {
            TemplatePiece::Field(field) => self.field(entity, field).map(Substitute::Value),
            TemplatePiece::Translation(call) => {
                let read = |path: &str| self.fields.read(entity, path).or_else(|| self.blank(path));
                let translator = Translator {
                    fields: &self.fields,
                    language: self.chosen_language,
                    read: &read,
                    control: &|action| self.prompt(entity, action),
                };
                translator.translate(call).map(|text| Substitute::Template(text.to_template()))
            }
            TemplatePiece::Prompt(action) => self.prompt(entity, action).map(Substitute::Value),
            _ => None,
        }
    }

    fn field(&self, entity: Entity, field: ShownField<'_>) -> Option<String> {
        let value = self.fields.read(entity, field.path).or_else(|| self.blank(field.path))?;
        let format = field.format.and_then(|pattern| NumberFormat::parse(pattern).ok());
        let formatted = format.and_then(|format| format.apply(&value, NumberMarks::of_language(&self.language())));
        Some(formatted.unwrap_or_else(|| value.to_string()))
    }

    /// What a field of the hero shows while there is none, as after a death: 0 for a number, and otherwise nothing.
    fn blank(&self, path: &str) -> Option<Value> {
        let world = self.fields.world;
        let path = FieldPath::parse(path).ok()?.of_hero(world.schema(FieldPath::HERO))?;
        let (_, field) = world.schema(path.component)?.field(path.field)?;
        let is_number =
            path.descend(field.default.clone()).is_some_and(|value| matches!(value, Value::Int(_) | Value::Float(_)));
        Some(if is_number { Value::Int(0) } else { Value::Text(Name::default()) })
    }
}
