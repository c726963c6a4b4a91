//! A line of text that the player edits.

use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;
use weft_content::{CaretMove, Check, TextEdit};
use weft_data::ecs::World;
use weft_data::schema::{Entity, FieldType, Name, Value};
use weft_data::template::as_typed;
use weft_derive::{Component, Field};

use super::button::Button;
use crate::text::FieldView;
use crate::ui::fields::check_binding;

/// A letter may carry any number of accents, so its bytes need a bound of their own. A family emoji has 25.
const MAX_BYTES_PER_LETTER: usize = 64;
const SECRET_LETTER: &str = "*";

/// A line that the player types, with an on-screen keyboard for pads and touch. It gets `changed`, and `submitted` on
/// Enter.
#[derive(Component, Clone)]
#[component(group = "Interface", requires(Button), sync = All)]
pub struct TextField {
    /// The text or number that it shows and changes.
    #[field(hint = Field)]
    pub field: Name,
    /// What has been typed. It follows `field`.
    #[field(hint = Typed)]
    pub value: Name,
    /// Shown faintly while it is empty.
    #[field(hint = Template)]
    pub placeholder: Name,
    /// The most letters that it takes.
    #[field(default = 32, min = 1.0, max = 1000.0)]
    pub max_length: i64,
    /// What can be typed.
    pub(crate) accepts: AcceptedText,
    /// It shows stars in place of letters.
    #[field(advanced)]
    pub secret: bool,
    /// When off, it takes the keyboard only after a click or `accept`, as suits a field that shows during play.
    #[field(default = true, advanced)]
    pub edits_when_selected: bool,
    /// The letters of the on-screen keyboard, with a line for each row. With none, a Latin one.
    #[field(hint = Template, advanced)]
    pub keys: Name,
    /// Whether it has the keyboard.
    #[field(runtime)]
    pub editing: bool,
    /// The byte before which the caret stands.
    #[field(runtime, name = "_caret", min = 0.0)]
    caret: i64,
    /// The other end of the selection.
    #[field(runtime, name = "_anchor", min = 0.0)]
    anchor: i64,
    /// What an input method has yet to commit.
    #[field(runtime, name = "_composing")]
    composing: Name,
    /// The selected key of the on-screen keyboard, or -1 while that is closed.
    #[field(runtime, name = "_key", default = -1, min = -1.0)]
    pub(crate) key: i64,
    #[field(runtime, name = "_capitals")]
    pub(crate) types_capitals: bool,
}

/// What can be typed into a field.
#[derive(Field, Clone, Copy, PartialEq, Eq)]
pub(crate) enum AcceptedText {
    /// Any text.
    Any,
    /// Letters and digits of any script.
    LettersAndDigits,
    /// 0 to 9.
    Digits,
    /// Digits, a minus sign and a decimal point.
    Number,
}

/// A field's text as it is drawn. The positions are bytes of `text`.
pub(crate) struct ShownLine {
    pub text: String,
    pub caret: usize,
    /// What is selected, or what is being composed.
    pub marked: Range<usize>,
    pub is_composing: bool,
}

/// The text field of a world that has the keyboard.
pub fn edited_field(world: &World) -> Option<(Entity, &TextField)> {
    let is_selected = |entity| world.get::<Button>(entity).is_some_and(|button| button.selected);
    world.iter::<&TextField>().find(|(entity, field)| field.editing && is_selected(*entity))
}

impl TextField {
    pub(super) fn check(&self, check: &mut Check<'_>) {
        let fits = |ty: &FieldType| matches!(ty, FieldType::Text | FieldType::Int | FieldType::Float);
        check_binding(&self.field, "field", "a text or a number", fits, check);
    }

    pub(crate) fn followed(&self, fields: &FieldView<'_>, entity: Entity) -> Option<Self> {
        let value = match fields.read(entity, &self.field)? {
            Value::Text(text) => Name::from(as_typed(&text)),
            // A number is no number for a moment while it is typed.
            number @ (Value::Int(_) | Value::Float(_)) if !self.editing => number.to_string().into(),
            _ => return None,
        };
        let end = value.len() as i64;
        (value != self.value).then(|| Self { value, caret: end, anchor: end, ..self.clone() })
    }

    /// What a copy takes. A secret gives nothing.
    pub fn selected_text(&self) -> &str {
        if self.secret { "" } else { &self.value[self.selection()] }
    }

    /// Takes or gives up the keyboard.
    pub(crate) fn set_editing(&mut self, is_editing: bool) {
        if self.editing != is_editing {
            (self.editing, self.composing, self.key) = (is_editing, Name::default(), -1);
            self.move_caret(self.value.len(), false);
        }
    }

    /// A script may have changed the value under the caret.
    fn byte(&self, position: i64) -> usize {
        self.value.floor_char_boundary(position as usize)
    }

    fn selection(&self) -> Range<usize> {
        let (caret, anchor) = (self.byte(self.caret), self.byte(self.anchor));
        caret.min(anchor)..caret.max(anchor)
    }

    fn move_caret(&mut self, byte: usize, selects: bool) {
        self.caret = byte as i64;
        if !selects {
            self.anchor = self.caret;
        }
    }

    /// Moves the caret to a byte of what is [shown](TextField::shown_line).
    pub(crate) fn point_at(&mut self, shown: usize, selects: bool) {
        let letter = |index| self.value.grapheme_indices(true).nth(index).map_or(self.value.len(), |(byte, _)| byte);
        let byte = if self.secret { letter(shown / SECRET_LETTER.len()) } else { shown };
        if self.composing.is_empty() {
            self.move_caret(byte, selects);
        }
    }

    fn reached_by(&self, step: CaretMove) -> usize {
        let caret = self.byte(self.caret);
        let (before, after) = self.value.split_at(caret);
        match step {
            CaretMove::Back => before.grapheme_indices(true).next_back().map_or(0, |(byte, _)| byte),
            CaretMove::Forward => caret + after.graphemes(true).next().map_or(0, str::len),
            CaretMove::WordBack => before.unicode_word_indices().next_back().map_or(0, |(byte, _)| byte),
            CaretMove::WordForward => {
                caret + after.unicode_word_indices().next().map_or(after.len(), |(byte, word)| byte + word.len())
            }
            CaretMove::Start => 0,
            CaretMove::End => self.value.len(),
        }
    }

    pub(crate) fn apply(&mut self, edit: &TextEdit) {
        let selection = self.selection();
        match edit {
            TextEdit::Insert(text) => self.replace(selection, text),
            TextEdit::Compose(text) => self.composing = self.accepted(text).take(self.max_length as usize).collect(),
            TextEdit::Move(CaretMove::Back) if !selection.is_empty() => self.move_caret(selection.start, false),
            TextEdit::Move(CaretMove::Forward) if !selection.is_empty() => self.move_caret(selection.end, false),
            TextEdit::Move(step) => self.move_caret(self.reached_by(*step), false),
            TextEdit::Select(step) => self.move_caret(self.reached_by(*step), true),
            TextEdit::Erase(_) if !selection.is_empty() => self.replace(selection, ""),
            TextEdit::Erase(step) => {
                let reached = self.reached_by(*step);
                self.replace(reached.min(selection.start)..reached.max(selection.start), "");
            }
            TextEdit::SelectAll => (self.anchor, self.caret) = (0, self.value.len() as i64),
            TextEdit::Submit => {}
        }
    }

    /// A pasted line break becomes a space, except at the end, where a spreadsheet leaves one.
    fn accepted<'a>(&self, text: &'a str) -> impl Iterator<Item = char> + use<'a> {
        let accepts = self.accepts;
        let is_break = |letter| matches!(letter, '\n' | '\t' | '\u{2028}' | '\u{2029}');
        let letters = text.trim_end_matches(['\n', '\r']).chars().map(move |letter| match letter {
            ',' if accepts == AcceptedText::Number => '.',
            letter if is_break(letter) => ' ',
            letter => letter,
        });
        letters.filter(move |letter| match accepts {
            AcceptedText::Any => !letter.is_control(),
            AcceptedText::LettersAndDigits => letter.is_alphanumeric(),
            AcceptedText::Digits => letter.is_ascii_digit(),
            AcceptedText::Number => letter.is_ascii_digit() || matches!(letter, '-' | '.'),
        })
    }

    /// Puts as much of `text` in place of `range` as fits.
    fn replace(&mut self, range: Range<usize>, text: &str) {
        let max_letters = self.max_length as usize;
        let max_bytes = max_letters * MAX_BYTES_PER_LETTER;
        let (before, after) = (&self.value[..range.start], &self.value[range.end..]);
        let text: String = self.accepted(text).take(max_bytes).collect();
        let head = [before, &text].concat();
        // An accent joins the letter before it, so the letters are counted in the joined text.
        let room = max_letters.saturating_sub(after.graphemes(true).count());
        let ends = head.grapheme_indices(true).take(room).map(|(byte, letter)| byte + letter.len());
        let end = ends.take_while(|end| end + after.len() <= max_bytes).last().unwrap_or(0).max(before.len());
        self.value = [&head[..end], after].concat().into();
        self.composing = Name::default();
        self.move_caret(end, false);
    }

    pub(crate) fn shown_line(&self) -> ShownLine {
        let masked =
            |text: &str| if self.secret { SECRET_LETTER.repeat(text.graphemes(true).count()) } else { text.into() };
        let selection = self.selection();
        let is_composing = !self.composing.is_empty();
        let before = masked(&self.value[..selection.start]);
        let middle = masked(if is_composing { &self.composing } else { &self.value[selection.clone()] });
        let marked = before.len()..before.len() + middle.len();
        let caret = if is_composing || self.byte(self.caret) == selection.end { marked.end } else { marked.start };
        ShownLine { text: [before, middle, masked(&self.value[selection.end..])].concat(), caret, marked, is_composing }
    }
}
