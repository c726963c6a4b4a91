//! The looks of widgets, in one place.

use std::sync::LazyLock;

use glam::Vec2;
use weft_content::GAME_ID;
use weft_data::draw::{RichText, TextBlock};
use weft_data::schema::{Color, Entity, FontPath, ImagePath, SoundPath};
use weft_derive::{Component, Field};
use weft_sim::Registry;

use crate::text::{FieldView, TextScope};
use crate::visual::DisplaySettings;
use crate::visual::Text;

/// The looks and sounds of widgets. On `game` it styles the whole game, and on any other entity what is below that.
#[derive(Component, Clone)]
#[component(group = "Interface", sync = All)]
pub struct Theme {
    /// The font of widgets and styled texts; with none, the built-in font.
    pub font: FontPath,
    /// The height of their font.
    #[field(default = 16.0, min = 1.0, max = 256.0, unit = "px")]
    pub text_size: f32,
    /// The height of a heading's font.
    #[field(default = 28.0, min = 1.0, max = 256.0, unit = "px")]
    pub heading_size: f32,
    /// The height of the font of the game's title.
    #[field(default = 44.0, min = 1.0, max = 256.0, unit = "px", advanced)]
    pub title_size: f32,
    /// The height of the font of a note and a tooltip.
    #[field(default = 13.0, min = 1.0, max = 256.0, unit = "px")]
    pub note_size: f32,
    /// The colour of headings, and of what is filled or switched on.
    #[field(default = Color::hex(0xffc857))]
    pub accent: Color,
    /// The colour of what is empty or switched off.
    #[field(default = Color::hex(0x11141c))]
    pub track: Color,
    /// What a layout with the background `shade` lays over the game.
    #[field(default = Color([8, 9, 14, 190]))]
    pub shade: Color,
    /// A layout's background `panel`, a tooltip and the on-screen keyboard. Its text colour is that of styled texts.
    #[field(default = ThemeFace::plain(0x1d2230, 0x39425a, 0xeef1f8))]
    pub panel: ThemeFace,
    /// A widget at rest.
    #[field(default = ThemeFace::plain(0x2b3246, 0x2b3246, 0xdde2ee))]
    pub normal: ThemeFace,
    /// The selected widget.
    #[field(default = ThemeFace::plain(0x3c4766, 0xffc857, 0xffffff))]
    pub selected: ThemeFace,
    /// A widget while it is pressed. What is clear or empty here is that of `selected`, darkened.
    #[field(default = ThemeFace::derived())]
    pub pressed: ThemeFace,
    /// A widget that cannot be used. What is clear or empty here is that of `normal`, faded.
    #[field(default = ThemeFace::derived())]
    pub disabled: ThemeFace,
    /// The room between a widget's edge and its text.
    #[field(default = Vec2::new(12.0, 5.0), min = 0.0, max = 1e3, unit = "px")]
    pub padding: Vec2,
    /// How round corners are.
    #[field(default = 5.0, min = 0.0, max = 1e3, unit = "px")]
    pub radius: f32,
    /// The width of borders.
    #[field(default = 1.0, min = 0.0, max = 100.0, unit = "px", advanced)]
    pub border_width: f32,
    /// Enlarges the pictures of the looks, as pixel art needs.
    #[field(default = 1.0, min = 0.1, max = 16.0, advanced)]
    pub image_scale: f32,
    /// Plays when the player selects another widget.
    pub select_sound: SoundPath,
    /// Plays when a widget is used.
    pub click_sound: SoundPath,
}

/// How a panel, or a widget in one state, looks.
#[derive(Field, Clone)]
pub struct ThemeFace {
    /// The colour inside.
    pub fill: Color,
    /// The colour of the edge.
    pub border: Color,
    /// The colour of the text.
    pub text: Color,
    /// A picture in place of the fill and the border.
    pub image: ImagePath,
    /// The width of the picture's side borders and the height of its top and bottom ones, which keep their size.
    #[field(min = 0.0, unit = "px")]
    pub slice: Vec2,
}

impl Theme {
    pub(crate) fn pressed_face(&self) -> ThemeFace {
        let darkened = |color: Color| color.mixed(Color([0, 0, 0, color.0[3]]), 0.2);
        self.pressed.completed(ThemeFace { fill: darkened(self.selected.fill), ..self.selected.clone() })
    }

    pub(crate) fn disabled_face(&self) -> ThemeFace {
        let ThemeFace { fill, border, text, .. } = self.normal;
        let [fill, border] = [fill, border].map(|color| color.faded(0.4));
        self.disabled.completed(ThemeFace { fill, border, text: text.faded(0.4), ..self.normal.clone() })
    }
}

impl ThemeFace {
    fn derived() -> Self {
        Self { fill: Color::CLEAR, border: Color::CLEAR, text: Color::CLEAR, image: ImagePath(None), slice: Vec2::ZERO }
    }

    /// This face, with what it leaves clear or empty taken from `base`.
    fn completed(&self, base: Self) -> Self {
        let or = |own: Color, other: Color| if own == Color::CLEAR { other } else { own };
        let pictured = if self.image.0.is_some() { self.clone() } else { base.clone() };
        Self {
            fill: or(self.fill, base.fill),
            border: or(self.border, base.border),
            text: or(self.text, base.text),
            ..pictured
        }
    }

    fn plain(fill: u32, border: u32, text: u32) -> Self {
        let [fill, border, text] = [fill, border, text].map(Color::hex);
        Self { fill, border, text, image: ImagePath(None), slice: Vec2::ZERO }
    }
}

/// Gives its text the font, size and colour that the `theme` has for its role.
#[derive(Component, Clone)]
#[component(name = "text_style", group = "Interface", requires(Text), sync = All)]
pub struct ThemedText {
    /// What the text is for.
    pub role: TextRole,
}

/// What a text is for.
#[derive(Field, Clone, Copy, PartialEq, Eq)]
pub enum TextRole {
    /// Ordinary text.
    Body,
    /// What a screen or a part of it is called.
    Heading,
    /// Small print.
    Note,
    /// The game's title.
    Title,
}

pub(super) fn plugin(registry: &mut Registry) {
    registry.component::<Theme>();
    registry.component::<ThemedText>();
}

/// The theme that applies to an entity, at the player's size of text.
#[derive(Clone, Copy)]
pub(crate) struct Styling<'a> {
    pub theme: &'a Theme,
    pub text_scale: f32,
}

impl<'a> Styling<'a> {
    /// The nearest theme at or above the entity, or else that of `game`, or else the default one.
    pub fn of(fields: &FieldView<'a>, entity: Entity) -> Self {
        static DEFAULT: LazyLock<Theme> = LazyLock::new(Theme::default);
        let (world, top) = (fields.world, fields.top);
        let game = top.find(GAME_ID);
        let theme = world.lineage(entity).find_map(|above| world.get::<Theme>(above)).or_else(|| top.get(game?));
        let text_scale = game.and_then(|game| top.get::<DisplaySettings>(game)).map_or(1.0, |chosen| chosen.text_size);
        Self { theme: theme.unwrap_or(&DEFAULT), text_scale }
    }

    /// The height of the font of ordinary text, by which the parts of widgets are measured.
    pub fn em(self) -> f32 {
        self.size(TextRole::Body)
    }

    pub fn size(self, role: TextRole) -> f32 {
        let size = match role {
            TextRole::Body => self.theme.text_size,
            TextRole::Heading => self.theme.heading_size,
            TextRole::Note => self.theme.note_size,
            // It is large enough for anyone, and must leave room for the menu.
            TextRole::Title => return self.theme.title_size,
        };
        size * self.text_scale
    }

    pub fn block(self, scope: &TextScope<'_>, text: RichText, role: TextRole) -> TextBlock {
        scope.block(text, &self.theme.font, self.size(role))
    }
}
