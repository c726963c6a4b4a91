//! One rule as a card: a summary while it is folded, and else its sentence, with its problems and what Play made of it.

use egui::{Align, Color32, Id, Layout, Popup, Rect, Response, RichText, Sense, Ui, UiBuilder, vec2};
use lucide_icons::Icon;
use weft_engine::content::PathSegment;
use weft_engine::prelude::{Diagnostic, FieldSchema, FieldType, Value};

use super::request::RuleRequest;
use super::sentence::{SentenceLine, SentencePart, SentenceWord, WordTone, is_switch, joined};
use super::word_list::WordLists;
use crate::document::{FieldChange, lookup, members_of};
use crate::play::RuleActivity;
use crate::theme::{self, ROW_HEIGHT, palette};
use crate::widgets::{elided, icon_button, labelled, labelled_button, popup, quoted};

/// From this width on, the conditions stand beside the actions.
const TWO_COLUMNS_WIDTH: f32 = 760.0;
/// The room for "if", "then" and "else".
const GUTTER_WIDTH: f32 = 40.0;
/// For how many steps a rule stays lit after it has fired.
const GLOW_STEPS: f32 = 40.0;

/// The payload of a dragged card: the rule's index.
pub(super) struct DraggedRule(pub usize);

/// The word whose list is to open.
#[derive(Clone)]
pub(super) struct WantedWord {
    pub path: Vec<PathSegment>,
    /// The word is the first under `path` that must be chosen, and not the one at `path`.
    pub is_first_blank: bool,
}

/// Draws one rule.
pub(super) struct RuleCard<'a> {
    pub lists: WordLists<'a>,
    pub is_folded: bool,
    /// The keys for copying and deleting mean this rule.
    pub is_current: bool,
    pub wanted: Option<WantedWord>,
    /// Each problem with its path inside the rule.
    pub problems: Vec<(&'a Diagnostic, &'a [PathSegment])>,
    /// What came of the rule in Play, and the step that the run is at.
    pub activity: Option<(RuleActivity, u64)>,
    /// The type that an own change can be applied to.
    pub parent_type: Option<String>,
}

impl RuleCard<'_> {
    fn index(&self) -> usize {
        self.lists.index
    }

    fn request(&mut self, request: RuleRequest) {
        self.lists.requests.push(request);
    }

    /// The accessible name of what is at `path`, as in `rule 2 do.1.field`. Items count from 1.
    fn name(&self, path: &[PathSegment]) -> String {
        let step = |step: &PathSegment| match step {
            PathSegment::Key(key) => key.to_string(),
            PathSegment::Index(index) => (index + 1).to_string(),
        };
        format!("rule {} {}", self.index() + 1, path.iter().map(step).collect::<Vec<_>>().join(".")).trim_end().into()
    }

    fn problem_color(&self, ui: &Ui, is_about: impl Fn(&[PathSegment]) -> bool) -> Option<Color32> {
        let worst =
            self.problems.iter().filter(|(_, path)| is_about(path)).min_by_key(|(problem, _)| problem.severity)?;
        Some(if worst.0.is_error() { palette(ui).error } else { palette(ui).warning })
    }

    /// A problem in a designer's words. What is only not chosen yet needs no explanation.
    fn problem_text(&self, problem: &Diagnostic, path: &[PathSegment]) -> String {
        let value = lookup(&self.lists.choices.writer.rule.value, path);
        if value.is_some_and(|value| *value == Value::Null || value.as_text() == Some("")) {
            "Choose the outlined word".into()
        } else {
            quoted(&problem.text)
        }
    }

    /// Draws the card, and returns its area.
    pub fn show(&mut self, ui: &mut Ui) -> Rect {
        let colors = palette(ui);
        let fired = self.activity.and_then(|(activity, step)| Some(step.saturating_sub(activity.fired_step?)));
        let glow = fired.map_or(0.0, |age| (1.0 - age as f32 / GLOW_STEPS).max(0.0));
        let outline = match self.problem_color(ui, |_| true) {
            _ if glow > 0.0 => colors.line.lerp_to_gamma(colors.success, glow),
            Some(color) => color.gamma_multiply(0.7),
            None if self.is_current => colors.accent.gamma_multiply(0.7),
            None => colors.line,
        };
        let fill = colors.band.lerp_to_gamma(colors.success, glow * 0.22);
        let frame =
            egui::Frame::NONE.fill(fill).stroke((1.0, outline)).corner_radius(theme::RADIUS + 2).inner_margin(4);
        let shown = frame.show(ui, |ui| {
            ui.set_width(ui.available_width());
            ui.spacing_mut().item_spacing = vec2(3.0, 3.0);
            self.header(ui);
            if self.is_folded {
                return;
            }
            egui::Frame::NONE.inner_margin(egui::Margin { left: 26, right: 0, top: 2, bottom: 2 }).show(ui, |ui| {
                ui.add_enabled_ui(self.lists.choices.writer.list.is_editable, |ui| {
                    if !self.lists.choices.writer.rule.is_enabled() {
                        ui.multiply_opacity(0.5);
                    }
                    self.body(ui);
                });
                for (problem, path) in &self.problems {
                    let color = if problem.is_error() { colors.error } else { colors.warning };
                    let text =
                        RichText::new(labelled(Icon::CircleAlert, &self.problem_text(problem, path))).color(color);
                    ui.add(egui::Label::new(text).wrap());
                }
            });
        });
        shown.response.rect
    }

    fn header(&mut self, ui: &mut Ui) {
        let writer = self.lists.choices.writer;
        let name = self.name(&[]);
        let row = Rect::from_min_size(ui.cursor().min, vec2(ui.available_width(), ROW_HEIGHT));
        // The row lies under its buttons. A click on it folds the card, and a drag moves the card.
        let bar = ui.interact(row, Id::unique(("rule bar", self.index())), Sense::click_and_drag());
        bar.widget_info(|| {
            let mut info = egui::WidgetInfo::labeled(egui::Role::Button, true, &name);
            info.current_text_value = Some(writer.summary());
            info
        });
        if writer.rule.source.is_none() && writer.list.is_editable {
            bar.dnd_set_drag_payload(DraggedRule(self.index()));
        }
        bar.context_menu(|ui| self.menu(ui));
        let mut tools = ui.new_child(UiBuilder::new().max_rect(row).layout(Layout::right_to_left(Align::Center)));
        self.tools(&mut tools, row.width());
        let width = (tools.min_rect().left() - row.left() - 6.0).max(120.0);
        ui.allocate_ui_with_layout(vec2(width, ROW_HEIGHT), Layout::left_to_right(Align::Min), |ui| {
            let (icon, verb) =
                if self.is_folded { (Icon::ChevronRight, "Unfold") } else { (Icon::ChevronDown, "Fold") };
            let is_toggled =
                icon_button(ui, icon, &format!("{verb} {name}")).clicked() || bar.clicked() && self.is_folded;
            if !writer.rule.is_enabled() {
                ui.multiply_opacity(0.5);
            }
            if self.is_folded {
                let (_, rect) = ui.allocate_space(vec2(ui.available_width(), ROW_HEIGHT));
                elided(ui, rect, Align::Min, &writer.summary(), theme::body(), palette(ui).text);
            } else {
                ui.add_enabled_ui(writer.list.is_editable, |ui| {
                    ui.horizontal_wrapped(|ui| self.parts(ui, &writer.heading()));
                });
            }
            self.is_folded ^= is_toggled;
        });
    }

    /// The buttons and notes at the right of the header, from right to left.
    fn tools(&mut self, ui: &mut Ui, width: f32) {
        let writer = self.lists.choices.writer;
        let (rule, index, name) = (writer.rule, self.index(), self.name(&[]));
        let colors = palette(ui);
        ui.spacing_mut().item_spacing.x = 1.0;
        Popup::menu(&icon_button(ui, Icon::Ellipsis, &format!("More for {name}"))).show(|ui| self.menu(ui));
        ui.add_enabled_ui(writer.list.is_editable, |ui| {
            let word = if rule.is_enabled() { "off" } else { "on" };
            if switch(ui, rule.is_enabled(), &format!("Switch {name} {word}")).clicked() {
                self.request(RuleRequest::Switch(index, !rule.is_enabled()));
            }
            if icon_button(ui, Icon::CopyPlus, &format!("Duplicate {name}")).clicked() {
                self.request(RuleRequest::Duplicate(index));
            }
            if !rule.overridden.is_empty() && icon_button(ui, Icon::RotateCcw, &format!("Revert {name}")).clicked() {
                self.request(RuleRequest::Revert(index, None));
            }
        });
        ui.spacing_mut().item_spacing.x = 8.0;
        ui.add_space(4.0);
        let note = |ui: &mut Ui, text: &str, color: Color32| {
            let size = ui.painter().layout_no_wrap(text.into(), theme::small(), color).size();
            let (rect, response) =
                ui.allocate_exact_size(vec2((size.x + 1.0).min(width * 0.25), ROW_HEIGHT), Sense::hover());
            elided(ui, rect, Align::Max, text, theme::small(), color);
            response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Label, true, format!("{name}: {text}")));
            response
        };
        match (&rule.source, rule.name()) {
            (Some(source), _) if !rule.overridden.is_empty() => {
                let changed: Vec<_> = rule.overridden.iter().map(|member| member_words(member)).collect();
                note(ui, &format!("changed from {source}"), colors.accent)
                    .on_hover_text(format!("Changed here: {}. The rest follows {source}.", changed.join(", ")));
            }
            (Some(source), Some(_)) => {
                note(ui, &format!("from {source}"), colors.weak)
                    .on_hover_text(format!("A change here holds only here. The rest keeps following {source}."));
            }
            (Some(source), None) => {
                note(ui, &format!("from {source}"), colors.weak).on_hover_text(format!(
                    "This rule has no name, so a change here copies all such rules of {source}. Name it there to avoid that."
                ));
            }
            (None, Some(own)) if !self.is_folded && self.activity.is_none() && !own.starts_with(rule.message()) => {
                drop(note(ui, own, colors.weak))
            }
            (None, _) => {}
        }
        match self.activity {
            Some((RuleActivity { step, failed_condition: Some(failed), .. }, _)) => {
                note(ui, &format!("condition {} failed", failed + 1), colors.warning)
                    .on_hover_text(format!("At tick {step}"));
            }
            Some((RuleActivity { step, .. }, _)) => drop(note(ui, &format!("fired at tick {step}"), colors.success)),
            None => {}
        }
        if let Some(color) = self.problem_color(ui, |_| self.is_folded) {
            note(ui, &Icon::CircleAlert.unicode().to_string(), color).on_hover_text(quoted(&self.problems[0].0.text));
        }
    }

    fn menu(&mut self, ui: &mut Ui) {
        let writer = self.lists.choices.writer;
        let (list, rule, index) = (writer.list, writer.rule, self.index());
        let is_own = |index: usize| list.is_editable && list.rules.get(index).is_some_and(|rule| rule.source.is_none());
        let why_not = match &rule.source {
            Some(source) => format!("This rule comes from {source}. Do that there, or switch the rule off here"),
            None => "That is not possible here".into(),
        };
        let requests = &mut *self.lists.requests;
        let mut item = |ui: &mut Ui, icon, text: &str, keys: &str, is_enabled: bool, request: RuleRequest| {
            let button = egui::Button::new(labelled(icon, text)).shortcut_text(keys);
            if ui.add_enabled(is_enabled, button).accessible_name(text).on_disabled_hover_text(&why_not).clicked() {
                requests.push(request);
            }
        };
        let shortcut = |key| ui.ctx().format_shortcut(&egui::KeyboardShortcut::new(egui::Modifiers::COMMAND, key));
        let (copy, duplicate) = (shortcut(egui::Key::C), shortcut(egui::Key::D));
        item(ui, Icon::Copy, "Copy the rule", &copy, true, RuleRequest::Copy(Some(index)));
        item(ui, Icon::CopyPlus, "Duplicate the rule", &duplicate, list.is_editable, RuleRequest::Duplicate(index));
        item(ui, Icon::Pencil, "Name the rule", "", is_own(index), RuleRequest::Rename(index));
        ui.separator();
        for (icon, text, to) in [
            (Icon::ArrowUp, "Move the rule up", index.wrapping_sub(1)),
            (Icon::ArrowDown, "Move the rule down", index + 1),
        ] {
            item(ui, icon, text, "", is_own(index) && is_own(to), RuleRequest::Move { from: index, to });
        }
        if let Some(parent) = self.parent_type.as_ref().filter(|_| is_own(index) || !rule.overridden.is_empty()) {
            ui.separator();
            item(
                ui,
                Icon::ArrowUpFromLine,
                &format!("Apply to the type {parent}"),
                "",
                true,
                RuleRequest::ApplyToType(index),
            );
        }
        for member in &rule.overridden {
            let request = RuleRequest::Revert(index, Some(member.clone()));
            item(ui, Icon::RotateCcw, &format!("Revert {}", member_words(member)), "", list.is_editable, request);
        }
        ui.separator();
        item(ui, Icon::Trash2, "Delete the rule", "Delete", is_own(index), RuleRequest::Remove(index));
    }

    fn body(&mut self, ui: &mut Ui) {
        let writer = self.lists.choices.writer;
        let conditions = |card: &mut Self, ui: &mut Ui| card.clause(ui, "if", "if", &writer.conditions());
        let actions = |card: &mut Self, ui: &mut Ui| {
            card.clause(ui, "do", "then", &writer.actions("do"));
            if !writer.rule.items("if").is_empty() || !writer.rule.items("else").is_empty() {
                card.clause(ui, "else", "else", &writer.actions("else"));
            }
        };
        let width = ui.available_width();
        if width < TWO_COLUMNS_WIDTH {
            conditions(self, ui);
            return actions(self, ui);
        }
        ui.horizontal_top(|ui| {
            let column = |ui: &mut Ui, width: f32, add: &mut dyn FnMut(&mut Ui)| {
                ui.allocate_ui_with_layout(vec2(width, ROW_HEIGHT), Layout::top_down(Align::Min), |ui| {
                    ui.set_width(width);
                    add(ui);
                });
            };
            column(ui, (width * 0.48).floor(), &mut |ui| conditions(self, ui));
            ui.add_space(8.0);
            let rest = ui.available_width();
            column(ui, rest, &mut |ui| actions(self, ui));
        });
    }

    /// The lines under `key`, and a button for one more. `label` stands before the first.
    fn clause(&mut self, ui: &mut Ui, key: &str, label: &str, lines: &[SentenceLine]) {
        let writer = self.lists.choices.writer;
        let Some(schema) = writer.item_schema(key) else { return };
        let colors = palette(ui);
        let failed = self.activity.and_then(|(activity, _)| activity.failed_condition).filter(|_| key == "if");
        let is_changed = writer.rule.overridden.iter().any(|member| member == key);
        let color = if is_changed { colors.accent } else { colors.weak };
        for (index, line) in lines.iter().enumerate() {
            let label = if index == 0 {
                label
            } else if key == "if" {
                "and"
            } else {
                ""
            };
            let verdict = self.activity.filter(|_| key == "if" && failed.is_none_or(|failed| index <= failed));
            self.line(ui, (label, color), schema, line, lines.len(), verdict.map(|_| failed != Some(index)));
        }
        // The button follows the last line's words, unless alternatives stand under that line.
        if lines.last().is_none_or(|last| !last.alternatives.is_empty()) {
            ui.horizontal(|ui| {
                Self::gutter(ui, (if lines.is_empty() { label } else { "" }, color));
                self.adder(ui, &[key.into()], schema, lines.len());
            });
        }
    }

    fn gutter(ui: &mut Ui, (label, color): (&str, Color32)) -> Rect {
        let (_, rect) = ui.allocate_space(vec2(GUTTER_WIDTH, ROW_HEIGHT));
        elided(ui, rect, Align::Min, label, theme::body(), color);
        rect
    }

    /// The button that adds an item to the list at `path`.
    fn adder(&mut self, ui: &mut Ui, path: &[PathSegment], schema: &FieldSchema, count: usize) {
        let is_action = matches!(schema.ty, FieldType::Variant(_));
        let words = match path.len() {
            _ if is_action => "action",
            1 => "condition",
            _ => "or",
        };
        let text = RichText::new(format!("{} {words}", Icon::Plus.unicode())).color(palette(ui).weak);
        let button = ui.add(egui::Button::new(text).frame_when_inactive(false).wrap_mode(egui::TextWrapMode::Extend));
        let button = button.accessible_name(format!("Add to {}", self.name(path)));
        if self.wanted.take_if(|wanted| wanted.is_first_blank && wanted.path == path && count == 0).is_some() {
            Popup::open_id(ui.ctx(), Popup::default_response_id(&button));
        }
        let path = joined(path, count);
        popup(&button, |ui| match is_action {
            true => self.lists.action_list(ui, &path, schema, &Value::Null),
            false => self.lists.condition_list(ui, &path, schema, &Value::Null),
        });
    }

    /// One of `count` lines. `has_held` is how a condition came out in Play.
    fn line(
        &mut self,
        ui: &mut Ui,
        label: (&str, Color32),
        schema: &FieldSchema,
        line: &SentenceLine,
        count: usize,
        has_held: Option<bool>,
    ) {
        let colors = palette(ui);
        let name = self.name(&line.path);
        let [list @ .., PathSegment::Index(at)] = &line.path[..] else { return };
        let band = ui.painter().add(egui::Shape::Noop);
        let whole = Rect::from_min_size(ui.cursor().min, vec2(ui.available_width(), ROW_HEIGHT));
        let row = ui.horizontal_top(|ui| {
            let gutter = Self::gutter(ui, label);
            if let Some(has_held) = has_held {
                let (icon, color) = if has_held { (Icon::Check, colors.success) } else { (Icon::X, colors.warning) };
                elided(ui, gutter, Align::Max, &icon.unicode().to_string(), theme::body(), color);
            }
            let size = vec2((ui.available_width() - 2.0 * ROW_HEIGHT - 4.0).max(80.0), ROW_HEIGHT);
            let layout = Layout::left_to_right(Align::Center).with_main_wrap(true);
            ui.allocate_ui_with_layout(size, layout, |ui| {
                self.parts(ui, &line.parts);
                if at + 1 == count && line.alternatives.is_empty() {
                    self.adder(ui, list, schema, count);
                }
            });
        });
        let area = whole.union(row.response.rect);
        let menu_id = Id::unique(("rule line menu", &name));
        let is_in_use =
            ui.rect_contains_pointer(area) && !Popup::is_any_open(ui.ctx()) || Popup::is_id_open(ui.ctx(), menu_id);
        let fill = match has_held {
            Some(false) => Some(colors.warning.gamma_multiply(0.14)),
            _ => is_in_use.then(|| colors.panel.gamma_multiply(0.6)),
        };
        if let Some(fill) = fill {
            ui.painter().set(band, egui::Shape::rect_filled(area.expand2(vec2(3.0, 1.0)), theme::RADIUS, fill));
        }
        let mut tools =
            ui.new_child(UiBuilder::new().id_salt(&name).max_rect(whole).layout(Layout::right_to_left(Align::Center)));
        tools.spacing_mut().item_spacing.x = 1.0;
        tools.multiply_opacity(if is_in_use { 1.0 } else { 0.18 });
        if icon_button(&mut tools, Icon::X, &format!("Remove {name}")).clicked() {
            // A choice among nothing is no condition.
            let (list, at) = match list {
                [outer @ .., PathSegment::Index(at), _] if count == 1 => (outer, *at),
                _ => (list, *at),
            };
            self.request(RuleRequest::change(self.index(), list, FieldChange::Remove(at)));
        }
        let more = icon_button(&mut tools, Icon::Ellipsis, &format!("More for {name}"));
        Popup::menu(&more).id(menu_id).show(|ui| self.line_menu(ui, schema, line, count));

        if let Some(FieldType::List(item)) =
            FieldSchema::find(members_of(schema, &line.value), "any").map(|(_, any)| &any.ty)
            && !line.alternatives.is_empty()
        {
            egui::Frame::NONE.inner_margin(egui::Margin { left: 24, right: 0, top: 0, bottom: 0 }).show(ui, |ui| {
                for (index, inner) in line.alternatives.iter().enumerate() {
                    let label = (if index == 0 { "" } else { "or" }, colors.weak);
                    self.line(ui, label, item, inner, line.alternatives.len(), None);
                }
            });
        }
    }

    fn line_menu(&mut self, ui: &mut Ui, schema: &FieldSchema, line: &SentenceLine, count: usize) {
        let [list @ .., PathSegment::Index(at)] = &line.path[..] else { return };
        let (index, at) = (self.index(), *at);
        let members = members_of(schema, &line.value);
        for (member, label) in &line.hidden {
            let schema = FieldSchema::find(members, member).map(|(_, member)| member);
            let help = schema.map(|member| member.doc.replace('`', "")).unwrap_or_default();
            let is_switch = schema.is_some_and(is_switch);
            let button = labelled_button(ui, Icon::Plus, &if is_switch { label.clone() } else { format!("{label} …") });
            if if help.is_empty() { button } else { button.on_hover_text(help) }.clicked() {
                let path = joined(&line.path, member);
                self.request(if is_switch {
                    RuleRequest::set(index, &path, Value::Bool(true))
                } else {
                    RuleRequest::Reveal(index, path)
                });
            }
        }
        for (member, label) in &line.optional {
            if labelled_button(ui, Icon::Minus, &format!("Leave out \"{label} …\"")).clicked() {
                let default = FieldSchema::find(members, member).map(|(_, member)| member.default.clone());
                self.request(RuleRequest::set(index, &joined(&line.path, member), default.unwrap_or_default()));
            }
        }
        if let Some(Value::Bool(is_negated)) = line.value.get("not")
            && labelled_button(ui, Icon::Ban, if *is_negated { "Take away the not" } else { "Turn it round, with not" })
                .clicked()
        {
            self.request(RuleRequest::set(index, &joined(&line.path, "not"), Value::Bool(!is_negated)));
        }
        if let Some(FieldType::List(item)) = FieldSchema::find(members, "any").map(|(_, any)| &any.ty)
            && line.alternatives.is_empty()
            && labelled_button(ui, Icon::Split, "Or another condition").clicked()
        {
            let both = [item.convert(&line.value).unwrap_or_default(), item.default.clone()];
            let mut any = schema.default.as_record().cloned().unwrap_or_default();
            any.set("any", Value::List(both.into_iter().collect()));
            self.request(RuleRequest::set(index, &line.path, Value::Record(any)));
            self.request(RuleRequest::FillIn(index, joined(&joined(&line.path, "any"), 1)));
        }
        if labelled_button(ui, Icon::CopyPlus, "Duplicate the line").clicked() {
            self.request(RuleRequest::change(index, list, FieldChange::Insert(at + 1, line.value.clone())));
        }
        for (icon, text, other) in
            [(Icon::ArrowUp, "Move the line up", at.wrapping_sub(1)), (Icon::ArrowDown, "Move the line down", at + 1)]
        {
            if ui.add_enabled_ui(other < count, |ui| labelled_button(ui, icon, text)).inner.clicked() {
                self.request(RuleRequest::change(index, list, FieldChange::Swap(at, other)));
            }
        }
    }

    fn parts(&mut self, ui: &mut Ui, parts: &[SentencePart]) {
        ui.spacing_mut().item_spacing = vec2(5.0, 3.0);
        for part in parts {
            match part {
                SentencePart::Text(text) => {
                    let galley = ui.painter().layout_no_wrap(text.clone(), theme::body(), palette(ui).text);
                    let (_, rect) = ui.allocate_space(vec2(galley.size().x, ROW_HEIGHT));
                    ui.painter().galley(
                        rect.left_center() - vec2(0.0, galley.size().y / 2.0),
                        galley,
                        palette(ui).text,
                    );
                }
                SentencePart::Word(word) => {
                    let button = self.word(ui, word);
                    let is_wanted = |wanted: &mut WantedWord| match wanted.is_first_blank {
                        true => word.tone == WordTone::Blank && word.path.starts_with(&wanted.path),
                        false => word.path == wanted.path,
                    };
                    if self.wanted.take_if(is_wanted).is_some() {
                        Popup::open_id(ui.ctx(), Popup::default_response_id(&button));
                    }
                    popup(&button, |ui| self.lists.show(ui, word));
                }
            }
        }
    }

    fn word(&self, ui: &mut Ui, word: &SentenceWord) -> Response {
        const PADDING: f32 = 6.0;
        let colors = palette(ui);
        let name = self.name(&word.path);
        let color = match word.tone {
            WordTone::Keyword => colors.strong,
            WordTone::Field => colors.code.member,
            WordTone::Value => colors.code.literal,
            WordTone::Expression => colors.code.keyword,
            WordTone::Unset => colors.weak,
            WordTone::Blank => colors.accent,
        };
        let font = if word.tone == WordTone::Expression { theme::code_note() } else { theme::body() };
        let width = ui.painter().layout_no_wrap(word.text.replace('\n', " "), font.clone(), color).size().x;
        let (_, rect) = ui.allocate_space(vec2((width + 2.0 * PADDING + 1.0).min(ui.max_rect().width()), ROW_HEIGHT));
        let response = ui.interact(rect, Id::unique(("rule word", &name)), Sense::click());
        response.widget_info(|| {
            let mut info = egui::WidgetInfo::labeled(egui::Role::ComboBox, ui.is_enabled(), &name);
            info.current_text_value = Some(word.text.clone());
            info
        });
        let is_open = Popup::is_id_open(ui.ctx(), Popup::default_response_id(&response));
        if response.hovered() || response.has_focus() || is_open {
            ui.painter().rect_filled(rect, theme::RADIUS, colors.hovered);
        } else if word.tone != WordTone::Unset {
            ui.painter().rect_filled(rect, theme::RADIUS, colors.word);
        }
        let is_about_word = |path: &[PathSegment]| match word.path.last() {
            Some(PathSegment::Index(_)) => {
                path == word.path || word.tone == WordTone::Field && path == joined(&word.path, "field")
            }
            _ => path.starts_with(&word.path),
        };
        let outline =
            if word.tone == WordTone::Blank { Some(colors.accent) } else { self.problem_color(ui, is_about_word) };
        if let Some(outline) = outline {
            ui.painter().rect_stroke(rect, theme::RADIUS, (1.0, outline), egui::StrokeKind::Inside);
        }
        elided(ui, rect.shrink2(vec2(PADDING, 0.0)), Align::Min, &word.text, font, color);
        response.on_hover_cursor(egui::CursorIcon::PointingHand)
    }
}

/// A small slider that is on or off.
fn switch(ui: &mut Ui, is_on: bool, name: &str) -> Response {
    let colors = palette(ui);
    let (rect, response) = ui.allocate_exact_size(vec2(30.0, ROW_HEIGHT), Sense::click());
    response.widget_info(|| egui::WidgetInfo::selected(egui::Role::Button, ui.is_enabled(), is_on, name));
    if response.hovered() || response.has_focus() {
        ui.painter().rect_filled(rect, theme::RADIUS, colors.hovered);
    }
    let track = Rect::from_center_size(rect.center(), vec2(22.0, 12.0));
    let (fill, knob, side) =
        if is_on { (colors.selection, colors.accent, 1.0) } else { (colors.line, colors.weak, -1.0) };
    ui.painter().rect_filled(track, 6.0, fill);
    ui.painter().circle_filled(track.center() + vec2(side * 5.0, 0.0), 4.5, knob);
    response.on_hover_text(name)
}

/// A member of a rule, in a designer's words.
fn member_words(member: &str) -> &str {
    match member {
        "on" => "the message",
        "by_tag" => "the tag",
        "if" => "the conditions",
        "do" => "the actions",
        "else" => "the actions under else",
        "states" => "the states",
        "enabled" => "the switch",
        other => other,
    }
}
