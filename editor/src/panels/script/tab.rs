//! One script's tab: the order of its frame, who has the keyboard, and what each command does.

use egui::{Event, EventFilter, Id, ImeEvent, Rect, Response, ScrollArea, Sense, Ui, UiBuilder, Vec2, vec2};
use lucide_icons::Icon;
use weft_engine::prelude::{AssetKind, Name};

use super::completion::{CompletionList, VISIBLE_ITEMS};
use super::find::FindBar;
use super::help::{HoverPopup, SignaturePopup};
use super::keys::{ScriptCommand, command_of};
use super::layout::{LINE_HEIGHT, MARGIN, TextMetrics, VisibleLines};
use super::marks::ProblemMarks;
use super::paint::ScriptPicture;
use super::pointer::PointerSelection;
use super::syntax::SyntaxCache;
use super::{toolbar, values};
use crate::actions::edit::{REDO, UNDO};
use crate::document::{CursorMotion, TextBuffer};
use crate::flows::navigation;
use crate::widgets::{empty_state, labelled_button};
use crate::workspace::{Command, EditedScript, TextEditKind, Workspace};

/// The empty lines that can be scrolled to after the last, so that the last need not stand at the very edge.
const LINES_AFTER_END: usize = 3;

/// How the view follows the cursor.
#[derive(Clone, Copy, PartialEq, Eq)]
enum CursorReveal {
    /// It scrolls as little as it can.
    Nearest,
    /// A cursor that is out of sight comes to the middle.
    Centered,
}

/// What one tab keeps between frames.
pub(super) struct ScriptTab {
    id: Id,
    pub wants_keyboard: bool,
    /// The last click was in the tab, and the keyboard has not settled since.
    was_clicked_last: bool,
    pub find: FindBar,
    pub marks: ProblemMarks,
    syntax: SyntaxCache,
    pointer: PointerSelection,
    completions: Option<CompletionList>,
    hover: HoverPopup,
    signature: SignaturePopup,
    /// The text that an input method is composing.
    preedit: String,
    scroll: Vec2,
    scroll_area: Option<Id>,
    reveal: Option<CursorReveal>,
    /// The width of the widest line that was last in sight, with its notes.
    painted_width: f32,
    /// The number of lines in sight.
    page: isize,
    /// The revision of the text and the number of the frame when the tab was last drawn.
    last_shown: Option<(u64, u64)>,
}

impl ScriptTab {
    pub fn new(path: &Name) -> Self {
        let id = Id::unique(("script", path));
        Self {
            id,
            wants_keyboard: false,
            was_clicked_last: false,
            find: FindBar::new(id),
            marks: ProblemMarks::default(),
            syntax: SyntaxCache::new(AssetKind::Story.accepts(path)),
            pointer: PointerSelection::default(),
            completions: None,
            hover: HoverPopup::default(),
            signature: SignaturePopup::default(),
            preedit: String::new(),
            scroll: Vec2::ZERO,
            scroll_area: None,
            reveal: Some(CursorReveal::Centered),
            painted_width: 0.0,
            page: 1,
            last_shown: None,
        }
    }

    pub fn has_focus(&self, context: &egui::Context) -> bool {
        context.memory(|memory| memory.has_focus(self.id))
    }

    /// Takes the keyboard, and goes to wherever the cursor has been put.
    pub fn jump(&mut self) {
        self.wants_keyboard = true;
        self.reveal = Some(CursorReveal::Centered);
        self.close_popups();
    }

    fn close_popups(&mut self) {
        self.completions = None;
        self.signature.is_open = false;
    }

    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace, path: &Name, is_modal: bool) {
        let Some(buffer) = workspace.scripts().get(path) else { return };
        if let Err(problem) = buffer.file().text() {
            empty_state(
                ui,
                Icon::FileCode,
                &format!("This script cannot be shown: {}.", workspace.problem_text(&problem)),
            );
            let button = |ui: &mut Ui| labelled_button(ui, Icon::ExternalLink, "Open in external editor");
            if ui.vertical_centered(button).inner.clicked() {
                navigation::open_externally(workspace, path);
            }
            return;
        }
        let frame = ui.ctx().cumulative_frame_nr();
        // A script that comes to the front takes the keyboard, or typing would run shortcuts on a hidden world.
        self.wants_keyboard |= self.last_shown.is_none_or(|(_, last)| last + 1 < frame);
        if self.last_shown.is_some_and(|(revision, _)| revision != buffer.text().revision()) {
            self.close_popups();
        }
        if !is_modal && (self.wants_keyboard || self.has_focus(ui.ctx())) {
            workspace.scripts_mut().set_current(path);
            self.take_input(ui, workspace, path);
        } else if !ui.input(|input| input.pointer.any_down() || input.pointer.any_released()) {
            self.close_popups();
        }
        self.show_bars(ui, workspace, path);
        values::update(workspace);
        let rest = ui.available_rect_before_wrap();
        let has_values = !AssetKind::Shader.accepts(path) && !AssetKind::Story.accepts(path);
        let strip_height = if has_values { values::HEIGHT } else { 0.0 };
        let (text_rect, strip_rect) = rest.split_top_bottom_at_y((rest.bottom() - strip_height).max(rest.top()));
        self.show_text(&mut ui.new_child(UiBuilder::new().max_rect(text_rect)), workspace, path, is_modal);
        if has_values {
            values::strip(&mut ui.new_child(UiBuilder::new().max_rect(strip_rect)), workspace, path);
        }
        self.last_shown = workspace.scripts().get(path).map(|buffer| (buffer.text().revision(), frame));
        self.reclaim_keyboard(ui);
    }

    /// A click on a button or a menu of the tab leaves the keyboard with the script, once that menu has closed.
    fn reclaim_keyboard(&mut self, ui: &Ui) {
        let has_menu = egui::Popup::is_any_open(ui.ctx());
        if ui.input(|input| input.pointer.any_released()) {
            self.was_clicked_last = ui.rect_contains_pointer(ui.max_rect()) || self.was_clicked_last && has_menu;
        }
        if self.was_clicked_last && !has_menu {
            let is_free = ui.memory(|memory| memory.focused().is_none());
            self.wants_keyboard |= is_free;
            // The search box of a menu that has just closed keeps the focus for a frame.
            self.was_clicked_last = !is_free && !self.has_focus(ui.ctx()) && !self.find.has_focus(ui.ctx());
            if is_free {
                ui.request_repaint();
            }
        }
    }

    fn show_bars(&mut self, ui: &mut Ui, workspace: &mut Workspace, path: &Name) {
        if let Some(command) = toolbar::show(ui, workspace, path, &self.marks) {
            self.wants_keyboard = true;
            self.run(ui, workspace, path, command);
        }
        if self.find.is_open
            && let Some(buffer) = workspace.scripts_mut().get_mut(path)
        {
            let outcome = self.find.show(ui, buffer);
            self.wants_keyboard |= outcome.has_closed;
            if outcome.has_moved_cursor {
                self.reveal = Some(CursorReveal::Centered);
            }
        }
    }

    fn show_text(&mut self, ui: &mut Ui, workspace: &mut Workspace, path: &Name, is_modal: bool) {
        let Some(buffer) = workspace.scripts().get(path) else { return };
        let text = buffer.text();
        self.syntax.update(text);
        self.marks.update(workspace, path, buffer, &self.syntax);
        let metrics = TextMetrics::new(ui, text);
        let size = ui.max_rect().size();
        self.page = ((size.y / LINE_HEIGHT) as isize - 1).max(1);
        let width = self.painted_width.max(self.syntax.width as f32 * metrics.letter_width);
        let content = vec2(
            metrics.gutter_width + width + 4.0 * metrics.letter_width,
            (text.line_count() + LINES_AFTER_END) as f32 * LINE_HEIGHT,
        ) + 2.0 * MARGIN;
        let mut area = ScrollArea::both().id_salt(self.id).auto_shrink(false).content_margin(0);
        if let Some(reveal) = self.reveal.take() {
            let offset = metrics.revealing(text, self.scroll, size, reveal == CursorReveal::Centered);
            area = area.scroll_offset(offset.min((content - size).max(Vec2::ZERO)));
        }
        let output = area.show_viewport(ui, |ui, viewport| {
            ui.set_min_size(content);
            self.show_viewport(ui, workspace, path, (viewport, metrics), is_modal)
        });
        if self.scroll_area.replace(output.id).is_some_and(|known| known != output.id) {
            // The tab was dragged to another place, where egui starts it at the top.
            self.reveal = Some(CursorReveal::Nearest);
            ui.request_repaint();
        } else {
            self.scroll = output.state.clamped_offset();
        }
        if let Some(command) = output.inner {
            self.wants_keyboard = true;
            self.run(ui, workspace, path, command);
            ui.request_repaint();
        }
    }

    /// Returns the command that the pointer has asked for.
    fn show_viewport(
        &mut self,
        ui: &mut Ui,
        workspace: &mut Workspace,
        path: &Name,
        (viewport, metrics): (Rect, TextMetrics),
        is_modal: bool,
    ) -> Option<ScriptCommand> {
        let mut script = workspace.edited_script(path)?;
        let view = VisibleLines::new(ui, viewport, metrics, script.buffer.text(), &self.syntax);
        let response = ui.interact(view.rect, self.id, Sense::click_and_drag());
        let response = self.describe(response, path, script.buffer.text());
        if self.pointer.update(ui, &response, script.buffer.cursor_mut(), &view) {
            self.wants_keyboard = true;
            self.close_popups();
            if self.pointer.is_dragging() && response.dragged() {
                self.reveal = Some(CursorReveal::Nearest);
            }
        }
        if !is_modal {
            self.keep_keyboard(ui);
        }
        let link = link_under_pointer(ui, &response, &script, &view);
        let mut command = None;
        if link.is_some() && response.clicked() {
            command = Some(ScriptCommand::GoToDefinition);
        }
        response.context_menu(|ui| command = toolbar::context_menu(ui));
        let is_completion_clicked = self.show_popups(ui, &response, &mut script, &view);
        if is_completion_clicked {
            command = Some(ScriptCommand::Tab);
        }

        let text = workspace.scripts().get(path)?.text();
        let values = values::shown(workspace, path);
        let picture = ScriptPicture {
            id: self.id,
            text,
            view: &view,
            syntax: &self.syntax,
            marks: &self.marks,
            link,
            preedit: &self.preedit,
            values: &|line| values?.describe_line(path, line + 1),
            has_keyboard: self.has_focus(ui.ctx()),
            matches: self.find.matches(text),
        };
        self.painted_width = picture.paint(ui);
        command
    }

    /// Names the text for screen readers, and makes the window treat it as a field that is being typed in.
    fn describe(&self, response: Response, path: &Name, text: &TextBuffer) -> Response {
        egui::text_edit::TextEditState::default().store(&response.ctx, self.id);
        response.ctx.accesskit_node_builder(self.id, |node| {
            node.set_role(egui::Role::MultilineTextInput);
            node.set_value(text.text());
        });
        response.accessible_name(format!("Text of {path}"))
    }

    fn keep_keyboard(&mut self, ui: &Ui) {
        let all_keys = EventFilter { tab: true, horizontal_arrows: true, vertical_arrows: true, escape: true };
        let had_focus = self.has_focus(ui.ctx());
        ui.memory_mut(|memory| {
            if self.wants_keyboard && !had_focus {
                memory.request_focus(self.id);
            }
            // A dialog blocks the panels for one more frame after it has closed.
            self.wants_keyboard &= !memory.allows_interaction(ui.layer_id());
            memory.set_focus_lock_filter(self.id, all_keys);
        });
        if had_focus != self.has_focus(ui.ctx()) {
            ui.request_repaint();
        }
    }

    /// Returns whether a completion was clicked.
    fn show_popups(
        &mut self,
        ui: &Ui,
        response: &Response,
        script: &mut EditedScript<'_>,
        view: &VisibleLines,
    ) -> bool {
        self.signature.show(ui, self.id.with("signature"), script, view, self.completions.is_some());
        let Some(list) = &mut self.completions else {
            if !response.context_menu_opened() {
                self.hover.show(ui, response, script, view, &self.marks);
            }
            return false;
        };
        list.show(ui, self.id.with("completions"), script.buffer.text(), view)
    }

    /// Handles the keys of this frame, and keeps them from every other panel and shortcut.
    fn take_input(&mut self, ui: &Ui, workspace: &mut Workspace, path: &Name) {
        let is_typed = |event: &mut Event| {
            matches!(
                event,
                Event::Key { .. } | Event::Text(_) | Event::Paste(_) | Event::Ime(_) | Event::Cut | Event::Copy
            )
        };
        let events: Vec<_> = ui.input_mut(|input| input.events.extract_if(.., is_typed).collect());
        // egui would move the focus by Tab or an arrow in the first frame, before it knows that they are wanted here.
        ui.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));
        let mut events = events.into_iter();
        while let Some(event) = events.next() {
            let command = match event {
                Event::Key { key, modifiers, pressed: true, .. } => command_of(key, modifiers, self.page),
                Event::Cut => Some(ScriptCommand::Cut),
                Event::Copy => Some(ScriptCommand::Copy),
                other => {
                    if let Some(mut script) = workspace.edited_script(path) {
                        self.take_text(ui, &mut script, other);
                    }
                    None
                }
            };
            if let Some(command) = command {
                self.run(ui, workspace, path, command);
                if matches!(command, ScriptCommand::Find | ScriptCommand::Replace) {
                    return ui.input_mut(|input| input.events.extend(events));
                }
            }
        }
    }

    fn take_text(&mut self, ui: &Ui, script: &mut EditedScript<'_>, event: Event) {
        let now = ui.input(|input| input.time);
        match event {
            Event::Ime(ImeEvent::Preedit { text, .. }) => return self.preedit = text,
            Event::Text(typed) | Event::Ime(ImeEvent::Commit(typed)) => {
                self.preedit.clear();
                if typed.is_empty() {
                    return;
                }
                script.buffer.edit(TextEditKind::Typing, now, |text| text.type_text(&typed));
                self.offer_completions(script);
                self.signature.is_open = true;
            }
            Event::Paste(pasted) => {
                script.buffer.edit(TextEditKind::Single, now, |text| text.insert(&pasted));
                self.close_popups();
            }
            _ => return,
        }
        self.hover.is_dismissed = true;
        self.reveal = Some(CursorReveal::Nearest);
    }

    fn offer_completions(&mut self, script: &EditedScript<'_>) {
        self.syntax.update(script.buffer.text());
        let is_invited = CompletionList::is_invited(script.buffer.text(), &self.syntax);
        self.completions = if is_invited { CompletionList::at_cursor(script) } else { None };
    }

    fn run(&mut self, ui: &Ui, workspace: &mut Workspace, path: &Name, command: ScriptCommand) {
        let Some(mut script) = workspace.edited_script(path) else { return };
        self.hover.is_dismissed = true;
        let now = ui.input(|input| input.time);
        if self.run_in_completions(&mut script, command, now) {
            return;
        }
        let was_completing = self.completions.take().is_some();
        let buffer = &mut *script.buffer;
        let before = (buffer.text().revision(), buffer.text().selection());
        match command {
            ScriptCommand::Move(motion, extends) => {
                buffer.cursor_mut().move_cursor(motion, extends);
                if let CursorMotion::Lines(count) = motion {
                    self.signature.is_open = false;
                    self.scroll.y += if count.abs() > 1 { count as f32 * LINE_HEIGHT } else { 0.0 };
                }
            }
            ScriptCommand::Delete(motion) => buffer.edit(TextEditKind::Typing, now, |text| text.delete(motion)),
            ScriptCommand::Enter => buffer.edit(TextEditKind::LineBreak, now, TextBuffer::break_line),
            ScriptCommand::Tab if buffer.text().selection().is_empty() => {
                buffer.edit(TextEditKind::Typing, now, TextBuffer::indent)
            }
            ScriptCommand::Tab => buffer.edit(TextEditKind::Single, now, TextBuffer::indent),
            ScriptCommand::Outdent => buffer.edit(TextEditKind::Single, now, TextBuffer::outdent),
            ScriptCommand::ToggleComment => buffer.edit(TextEditKind::Single, now, TextBuffer::toggle_comment),
            ScriptCommand::SelectAll => return buffer.cursor_mut().select(0, usize::MAX),
            ScriptCommand::Copy | ScriptCommand::Cut => {
                let range = buffer.text().copied_range();
                ui.ctx().copy_text(buffer.text().text()[range.clone()].into());
                if command == ScriptCommand::Cut {
                    buffer.edit(TextEditKind::Single, now, |text| text.replace(range, ""));
                }
            }
            ScriptCommand::Paste => ui.ctx().send_viewport_cmd(egui::ViewportCommand::RequestPaste),
            ScriptCommand::Escape => {
                // The focus is lost if Escape comes in the first frame.
                self.wants_keyboard = true;
                if !std::mem::take(&mut self.signature.is_open) && !std::mem::take(&mut self.find.is_open) {
                    let cursor = buffer.text().cursor();
                    buffer.cursor_mut().set_cursor(cursor);
                }
            }
            ScriptCommand::Complete => {
                self.completions = CompletionList::at_cursor(&script);
                self.signature.is_open = true;
                return self.reveal = Some(CursorReveal::Nearest);
            }
            ScriptCommand::Find | ScriptCommand::Replace => {
                self.wants_keyboard = false;
                return self.find.open(buffer.text(), command == ScriptCommand::Replace);
            }
            // Whether there is a step is known only once the project has all typing.
            ScriptCommand::Undo => return workspace.send(Command::Run(|workspace| UNDO.run_if_enabled(workspace))),
            ScriptCommand::Redo => return workspace.send(Command::Run(|workspace| REDO.run_if_enabled(workspace))),
            ScriptCommand::GoToDefinition => {
                let cursor = buffer.text().cursor();
                return match script.language().definition(cursor) {
                    Some(target) => navigation::go_to_definition(workspace, &target),
                    None => workspace.shell_mut().show_info("Nothing in the project defines what the cursor is on"),
                };
            }
        }
        if was_completing && matches!(command, ScriptCommand::Delete(_)) {
            self.offer_completions(&script);
        }
        if before != (script.buffer.text().revision(), script.buffer.text().selection()) {
            self.reveal = Some(CursorReveal::Nearest);
        }
    }

    /// Returns whether the open list of completions has taken the command.
    fn run_in_completions(&mut self, script: &mut EditedScript<'_>, command: ScriptCommand, now_seconds: f64) -> bool {
        let Some(list) = &mut self.completions else { return false };
        match command {
            ScriptCommand::Move(CursorMotion::Lines(count), false) => {
                list.step(count.clamp(-(VISIBLE_ITEMS as isize), VISIBLE_ITEMS as isize));
                return true;
            }
            ScriptCommand::Enter if list.is_typed_out(script.buffer.text()) => return false,
            ScriptCommand::Enter | ScriptCommand::Tab => {
                list.accept(script, now_seconds);
                self.signature.is_open = true;
                self.reveal = Some(CursorReveal::Nearest);
            }
            ScriptCommand::Escape => {}
            _ => return false,
        }
        self.completions = None;
        true
    }
}

/// Sets the pointer's shape. With Ctrl held, returns the name under the pointer if it has a definition.
fn link_under_pointer(
    ui: &Ui,
    response: &Response,
    script: &EditedScript<'_>,
    view: &VisibleLines,
) -> Option<std::ops::Range<usize>> {
    let point = response.hover_pos().filter(|point| view.text_rect().contains(*point))?;
    ui.ctx().set_cursor_icon(egui::CursorIcon::Text);
    let text = script.buffer.text();
    let offset = view.letter_at(text, point).filter(|_| ui.input(|input| input.modifiers.command))?;
    script.language().definition(offset)?;
    ui.ctx().set_cursor_icon(egui::CursorIcon::PointingHand);
    Some(text.word_at(offset))
}
