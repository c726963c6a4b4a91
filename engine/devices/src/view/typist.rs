//! Gives typing to the field that is edited, or to the scripts that ask for it, and serves the clipboard and the input
//! method for that field.

use egui::output::IMEOutput;
use weft_content::{CaretMove, DeviceKind, InputBinding, InputChange, TextEdit};
use weft_data::draw::{Frame, Rect};
use weft_data::schema::Entity;
use weft_features::{TextField, edited_field, reads_typing};
use weft_sim::Game;

use super::device_seats::ViewSeats;
use super::typing::{TypingCommand, passes_field};
use super::window_input::{KeyPress, ViewMapping};

#[derive(Default)]
pub(super) struct Typist {
    copied: Option<String>,
    wants_paste: bool,
    /// Whether the last key repeated a press that went to an action, such as the Space that chose the field. Its text
    /// follows it.
    skips_text: bool,
    /// The field that the input method served in the last frame.
    served: Option<Entity>,
}

/// The edited field, if it belongs to a player at this view, with the seat under which the game takes that player's input.
fn own_field(game: &Game, seats: ViewSeats) -> Option<(Entity, &TextField, u8)> {
    let world = game.world();
    let (entity, field) = edited_field(world)?;
    let owner = world.seat_of(entity);
    let shares_keyboard =
        seats.players.game_seat(game, owner, seats.own_seat) == Some(owner) && owner != seats.own_seat;
    if world.obeys(entity, seats.own_seat) {
        Some((entity, field, 0))
    } else {
        shares_keyboard.then_some((entity, field, owner))
    }
}

impl Typist {
    /// Returns whether a field takes the key, which then presses no action. `is_for_action` says that it was down for
    /// an action before.
    pub fn give_key(&mut self, game: &mut Game, seats: ViewSeats, key: &KeyPress, is_for_action: bool) -> bool {
        self.skips_text = key.is_repeat && is_for_action;
        let passes = matches!(key.control, Some(InputBinding::Key(name)) if passes_field(name));
        if passes || own_field(game, seats).is_none() {
            self.skips_text = false;
            return false;
        }
        let is_second_submit = key.is_repeat && matches!(key.command, Some(TypingCommand::Edit(TextEdit::Submit)));
        if let Some(command) = key.command.clone().filter(|_| !self.skips_text && !is_second_submit) {
            self.give_text(game, seats, command);
        }
        true
    }

    pub fn give_text(&mut self, game: &mut Game, seats: ViewSeats, command: TypingCommand) {
        let is_insertion = matches!(command, TypingCommand::Edit(TextEdit::Insert(_)));
        if std::mem::take(&mut self.skips_text) && is_insertion {
            return;
        }
        let (seat, selected) = match own_field(game, seats) {
            Some((_, field, seat)) => (seat, field.selected_text().to_owned()),
            None if is_insertion && reads_typing(game) => (0, String::new()),
            None => return,
        };
        let edit = match command {
            TypingCommand::Edit(edit) => Some(edit),
            TypingCommand::Copy | TypingCommand::Cut if selected.is_empty() => None,
            TypingCommand::Copy | TypingCommand::Cut => {
                self.copied = Some(selected);
                matches!(command, TypingCommand::Cut).then_some(TextEdit::Erase(CaretMove::Back))
            }
            TypingCommand::AskForPaste => {
                self.wants_paste = true;
                None
            }
        };
        game.input(&InputChange { seat, typed: Vec::from_iter(edit), ..InputChange::default() });
    }

    /// Hands the window what was copied, and asks it for a paste.
    pub fn serve_clipboard(&mut self, context: &egui::Context) {
        if let Some(text) = self.copied.take() {
            context.copy_text(text);
        }
        if std::mem::take(&mut self.wants_paste) {
            context.send_viewport_cmd(egui::ViewportCommand::RequestPaste);
        }
    }

    /// Turns the input method on, with its candidates at the field, while a keyboard edits one.
    pub fn serve_input_method(
        &mut self,
        context: &egui::Context,
        game: &Game,
        seats: ViewSeats,
        frame: &Frame,
        mapping: ViewMapping,
    ) {
        let field = own_field(game, seats).filter(|(.., seat)| game.held_input(*seat).device() == DeviceKind::Keyboard);
        let before = std::mem::replace(&mut self.served, field.map(|(entity, ..)| entity));
        let Some((entity, field, _)) = field else { return };
        let area = shown_area(frame, entity).unwrap_or(Rect::centered(frame.size / 2.0, glam::Vec2::ZERO));
        let rect = egui::Rect::from_two_pos(mapping.to_window(area.min), mapping.to_window(area.max));
        let purpose = if field.secret { egui::IMEPurpose::Password } else { egui::IMEPurpose::Normal };
        let should_interrupt_composition = before.is_some_and(|before| before != entity);
        context.output_mut(|output| {
            output.ime = Some(IMEOutput { purpose, rect, cursor_rect: rect, should_interrupt_composition })
        });
    }
}

/// The box in the view around all that the top world draws of an entity.
fn shown_area(frame: &Frame, entity: Entity) -> Option<Rect> {
    let top = frame.passes.iter().skip(frame.passes.len().saturating_sub(2));
    let areas = top.flat_map(|pass| {
        let own = pass.items.iter().filter(move |(owner, _)| *owner == entity);
        own.map(move |(_, item)| {
            Rect::around(item.bounds().corners().map(|corner| pass.viewpoint.to_view(corner, frame.size)))
        })
    });
    areas.reduce(Rect::union)
}
