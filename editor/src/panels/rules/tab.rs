//! Lays the tab out, follows the selection and the running game, and carries out what the cards ask for.

use std::collections::{HashMap, HashSet};

use egui::{Event, Key, Modifiers, Rect, RichText, ScrollArea, Ui, UiBuilder, vec2};
use lucide_icons::Icon;
use weft_engine::content::PathSegment;
use weft_engine::prelude::{Name, Record, Value};

use super::card::{DraggedRule, RuleCard, WantedWord};
use super::choices::WordChoices;
use super::graph::StateGraph;
use super::request::RuleRequest;
use super::sentence::SentenceWriter;
use super::toolbar;
use super::word_list::{WordLists, message_list};
use crate::document::{EditScope, LayeredRules, ListedRule, Model, RuleOwner, Symbol};
use crate::flows::rules;
use crate::play::RuleWatch;
use crate::theme::{ROW_HEIGHT, palette};
use crate::widgets::{self, empty_state, labelled, padded, popup};
use crate::workspace::Workspace;

/// The width of the graph of states, and the least width of a tab in which it stands beside the cards.
const GRAPH_WIDTH: f32 = 260.0;
const SIDE_BY_SIDE_WIDTH: f32 = 700.0;
/// A longer list starts folded.
const MAX_UNFOLDED_RULES: usize = 4;

/// Tells a rule from the others of its list as they are moved: by its name, or else by its index.
type RuleKey = (Name, usize);

fn key_of(index: usize, rule: &ListedRule) -> RuleKey {
    rule.name().map_or((Name::default(), index), |name| (name.into(), 0))
}

/// What is selected, by ids alone, so that the start and the end of Play are no change.
type SelectedIds = (Vec<(Option<Name>, Name)>, Option<Symbol>);

/// What the rules tab keeps between frames.
#[derive(Default)]
pub struct RulesTab {
    /// The owner that the fields below are about.
    owner: Option<RuleOwner>,
    folded: HashSet<RuleKey>,
    /// The last height of each card, folded or not, so that a card out of sight need not be worded.
    heights: HashMap<(RuleKey, bool), f32>,
    /// Counts the owners that were shown. Each starts scrolled to the top.
    visit: u64,
    /// The rule that was last clicked, while the tab has the keyboard.
    current: Option<usize>,
    /// The state whose rules alone are listed.
    filter: Option<Name>,
    /// A member that is shown although it has its default, and its rule.
    revealed: (usize, Vec<PathSegment>),
    /// The word whose list opens in the next frame, and its rule.
    wanted: Option<(usize, WantedWord)>,
    /// The rule to unfold and scroll to.
    scrolled_to: Option<usize>,
    copied: Option<String>,
    /// The selection in the frame in which the tab was last drawn, and that frame.
    followed: (SelectedIds, u64),
}

/// The text on the tab.
pub fn title(workspace: &Workspace) -> String {
    let model = workspace.project().model();
    let owner = workspace.views().rule_owner(model);
    labelled(
        Icon::Workflow,
        &owner.map_or("Rules".into(), |owner| format!("Rules of {}", toolbar::describe(model, owner).0)),
    )
}

impl RulesTab {
    /// Unfolds a rule and scrolls to it, when the tab is next drawn.
    pub fn reveal(&mut self, index: usize) {
        self.scrolled_to = Some(index);
    }

    /// Draws the tab.
    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        self.follow_selection(ui, workspace);
        let model = workspace.project().model().clone();
        let Some(list) = workspace.views().rule_owner(&model).and_then(|owner| model.rules_of(owner)) else {
            widgets::toolbar(ui, |ui| toolbar::owner_chooser(ui, workspace, None));
            return empty_state(ui, Icon::Workflow, "Select a type or an entity, and its rules appear here.");
        };
        self.begin(&list);
        let mut requests = Vec::new();
        let area = ui.max_rect();
        let mut live = Vec::new();
        widgets::toolbar(ui, |ui| {
            toolbar::owner_chooser(ui, workspace, Some(&list.owner));
            live = watch(ui, workspace, &model, &list);
            let keys = list.rules.iter().enumerate().map(|(index, rule)| key_of(index, rule));
            let is_all_folded = keys.clone().all(|key| self.folded.contains(&key));
            if toolbar::buttons(ui, workspace, &list, self.copied.as_ref(), is_all_folded, &mut requests) {
                self.folded = keys.filter(|_| !is_all_folded).collect();
            }
        });
        let mut cards = ui.available_rect_before_wrap();
        ui.painter().hline(cards.x_range(), cards.top(), (1.0, palette(ui).line));
        let has_states = !list.states().is_empty();
        let is_beside = has_states && cards.width() >= SIDE_BY_SIDE_WIDTH;
        if is_beside {
            let side;
            (cards, side) = cards.split_left_right_at_x(cards.right() - GRAPH_WIDTH);
            ui.painter().vline(side.left(), side.y_range(), (1.0, palette(ui).line));
            let mut ui = ui.new_child(UiBuilder::new().id_salt("states").max_rect(side));
            ScrollArea::vertical()
                .auto_shrink(false)
                .show(&mut ui, |ui| padded(ui, |ui| self.graph(ui, workspace, &list, &live)));
        }
        if ui.input(|input| input.pointer.any_pressed()) && !egui::Popup::is_any_open(ui.ctx()) {
            self.current = None;
        }
        let mut inner = ui.new_child(UiBuilder::new().id_salt(("cards", self.visit)).max_rect(cards));
        ScrollArea::vertical().auto_shrink(false).show(&mut inner, |ui| {
            padded(ui, |ui| {
                if has_states && !is_beside {
                    self.graph(ui, workspace, &list, &live);
                }
                self.cards(ui, workspace, &model, &list, &mut requests);
            });
        });
        ui.advance_cursor_after_rect(area);
        self.take_keys(ui, workspace, &mut requests);
        for request in requests {
            self.carry_out(workspace, &list, request);
            ui.ctx().request_repaint();
        }
    }

    /// While the tab is in sight, it shows the rules of whatever gets selected.
    fn follow_selection(&mut self, ui: &Ui, workspace: &mut Workspace) {
        let selection = workspace.selection();
        let type_of = |scope: &EditScope| if let EditScope::Type(name) = scope { Some(name.clone()) } else { None };
        let ids = selection.subjects().iter().take(2).map(|subject| (type_of(&subject.scope), subject.id.clone()));
        let now = ((ids.collect(), selection.inspected().cloned()), ui.ctx().cumulative_frame_nr());
        let (before, frame) = std::mem::replace(&mut self.followed, now);
        let model = workspace.project().model().clone();
        let is_new = before != self.followed.0 && frame + 1 >= self.followed.1;
        if (is_new || workspace.views().rule_owner(&model).is_none())
            && let Some(owner) = rules::selected_owner(workspace)
        {
            let has_rules = model.rules_of(&owner).is_some_and(|list| !list.rules.is_empty());
            let shown = workspace.views().rule_owner(&model).and_then(|shown| model.rules_of(shown));
            // A running entity that has the rules which are shown only narrows down whose lights they get.
            let is_watched =
                shown.is_some_and(|shown| watched_id(workspace, &RuleWatch::new(&model, &shown)).is_some());
            let may_get_rules = owner.subject().is_some() && workspace.play().running().is_none();
            if !is_watched && (has_rules || may_get_rules) {
                workspace.views_mut().show_rules(owner);
            }
        }
    }

    /// Starts afresh for another owner, and forgets what the list no longer has.
    fn begin(&mut self, list: &LayeredRules) {
        if self.owner.as_ref() != Some(&list.owner) {
            // An instance that has just got its id is the same owner.
            let had_no_id = self.owner.as_ref().and_then(RuleOwner::subject).is_some_and(|old| old.id.starts_with('@'));
            if !had_no_id || self.current.is_none() {
                self.visit += 1;
                self.heights.clear();
                let keys = list.rules.iter().enumerate().map(|(index, rule)| key_of(index, rule));
                self.folded = keys.filter(|_| list.rules.len() > MAX_UNFOLDED_RULES).collect();
                (self.current, self.filter, self.wanted, self.revealed) = (None, None, None, Default::default());
            }
            self.owner = Some(list.owner.clone());
        }
        self.filter.take_if(|state| !list.states().contains(&state.as_str()));
        self.current.take_if(|index| *index >= list.rules.len());
        if let Some((index, rule)) = self.scrolled_to.and_then(|index| Some((index, list.rules.get(index)?))) {
            self.folded.remove(&key_of(index, rule));
            self.filter.take_if(|state| !is_in_state(rule, state));
            self.current = Some(index);
        }
    }

    fn graph(&mut self, ui: &mut Ui, workspace: &mut Workspace, list: &LayeredRules, live: &[Name]) {
        ui.label(RichText::new("States").weak());
        StateGraph { list, live, filter: &mut self.filter }.show(ui, workspace);
    }

    fn cards(
        &mut self,
        ui: &mut Ui,
        workspace: &Workspace,
        model: &Model,
        list: &LayeredRules,
        requests: &mut Vec<RuleRequest>,
    ) {
        let sources = workspace.sources();
        let trace = workspace.play().running().map(|_| workspace.play().rule_trace());
        let parent_type =
            list.owner.subject().and_then(|subject| Some(model.layers(subject).parent_type()?.to_string()));
        let (wanted, scrolled_to) = (self.wanted.take(), self.scrolled_to.take());
        ui.spacing_mut().item_spacing.y = 6.0;
        if !list.is_editable {
            ui.weak(labelled(Icon::Lock, "These rules are ready-made. Customise the behaviour to change them."));
        }
        if let Some(state) = self.filter.clone() {
            ui.horizontal(|ui| {
                ui.weak("Only the rules that run in");
                self.filter.take_if(|_| widgets::chip(ui, &state).clicked());
            });
        }
        for (index, rule) in list.rules.iter().enumerate() {
            if self.filter.as_ref().is_some_and(|state| !is_in_state(rule, state)) {
                continue;
            }
            let key = key_of(index, rule);
            let is_folded = self.folded.contains(&key);
            if let Some(height) = self.heights.get(&(key.clone(), is_folded))
                && scrolled_to != Some(index)
                && self.current != Some(index)
                && !ui.is_rect_visible(Rect::from_min_size(ui.cursor().min, vec2(ui.available_width(), *height)))
            {
                ui.allocate_space(vec2(0.0, *height));
                continue;
            }
            let revealed = if self.revealed.0 == index { &self.revealed.1[..] } else { &[] };
            let writer = SentenceWriter { model, list, rule, revealed };
            let problems = workspace.problems().filter_map(|problem| {
                let mut places = rule.places.iter().filter(|(file, _)| *file == problem.file);
                places.find_map(|(_, place)| Some((problem, problem.path.strip_prefix(&place[..])?)))
            });
            let mut card = RuleCard {
                lists: WordLists { choices: WordChoices { sources, writer }, index, requests },
                is_folded,
                is_current: self.current == Some(index),
                wanted: wanted.clone().filter(|(rule, _)| *rule == index).map(|(_, word)| word),
                problems: problems.collect(),
                activity: trace.and_then(|trace| Some((*trace.rules.get(&index)?, trace.step))),
                parent_type: parent_type.clone(),
            };
            let rect = ui.push_id(index, |ui| card.show(ui)).inner;
            self.heights.insert((key.clone(), card.is_folded), rect.height());
            if card.is_folded {
                self.folded.insert(key);
            } else {
                self.folded.remove(&key);
            }
            if ui.input(|input| input.pointer.any_pressed()) && ui.rect_contains_pointer(rect) {
                self.current = Some(index);
            }
            if scrolled_to == Some(index) {
                ui.scroll_to_rect_animation(rect, None, egui::style::ScrollAnimation::none());
            }
            if rule.source.is_none() {
                requests.extend(drop_target(ui, rect, index));
            }
        }
        if list.rules.is_empty() {
            let advice = "A rule says what to do when something happens.\nWhen touched by player: add 1 to the score, remove this.";
            empty_state(ui, Icon::Workflow, advice);
        }
        if list.is_editable {
            let button = egui::Button::new(labelled(Icon::Plus, "Add a rule"));
            let button = ui.add_sized([ui.available_width(), ROW_HEIGHT + 6.0], button).accessible_name("Add a rule");
            let message = popup(&button, |ui| {
                ui.weak("When…");
                message_list(ui, sources, "")
            });
            requests.extend(message.map(RuleRequest::Add));
        }
    }

    /// Takes the editing keys that mean a rule, so that they do not reach the selected entities.
    fn take_keys(&mut self, ui: &Ui, workspace: &Workspace, requests: &mut Vec<RuleRequest>) {
        let context = ui.ctx();
        if workspace.shell().has_dialog() || context.text_edit_focused() || egui::Popup::is_any_open(context) {
            return;
        }
        let current = self.current;
        let mut take = |event: &Event| {
            match (event, current) {
                (Event::Paste(text), _) if !Model::rules_in_text(text).is_empty() => {
                    requests.push(RuleRequest::Paste(text.clone()))
                }
                (Event::Copy, Some(index)) => requests.push(RuleRequest::Copy(Some(index))),
                (Event::Cut, Some(index)) => {
                    requests.extend([RuleRequest::Copy(Some(index)), RuleRequest::Remove(index)])
                }
                (Event::Key { key, modifiers, pressed: true, .. }, Some(index)) => match key {
                    Key::D if modifiers.matches_exact(Modifiers::COMMAND) => {
                        requests.push(RuleRequest::Duplicate(index))
                    }
                    Key::Delete | Key::Backspace if workspace.play().running().is_none() => {
                        requests.push(RuleRequest::Remove(index))
                    }
                    Key::F2 => requests.push(RuleRequest::Rename(index)),
                    _ => return false,
                },
                _ => return false,
            }
            true
        };
        context.input_mut(|input| input.events.retain(|event| !take(event)));
    }

    fn carry_out(&mut self, workspace: &mut Workspace, list: &LayeredRules, request: RuleRequest) {
        let owner = &list.owner;
        let holder = toolbar::describe(workspace.project().model(), owner).0;
        let of =
            request.index().map_or(format!("a rule to {holder}"), |index| format!("rule {} of {holder}", index + 1));
        match request {
            RuleRequest::Edit(index, edit) => {
                workspace.edit(&format!("Change {of}"), |draft| draft.edit_rule(owner, index, &edit));
                self.revealed = Default::default();
            }
            RuleRequest::FillIn(index, path) => self.wanted = Some((index, WantedWord { path, is_first_blank: true })),
            RuleRequest::Reveal(index, path) => {
                self.revealed = (index, path.clone());
                self.wanted = Some((index, WantedWord { path, is_first_blank: false }));
            }
            RuleRequest::Parameter(index, path, field) => {
                rules::ask_make_parameter(workspace, owner.component().clone(), index, path, *field);
            }
            RuleRequest::Add(message) => {
                let rule = new_rule(&message, self.filter.as_ref());
                let path = vec![if rule.get("if").is_some() { "if" } else { "do" }.into()];
                self.scrolled_to = workspace.edit(&format!("Add {of}"), |draft| draft.add_rules(owner, None, &[rule]));
                self.wanted = self.scrolled_to.map(|index| (index, WantedWord { path, is_first_blank: true }));
            }
            RuleRequest::Paste(text) => {
                let rules = Model::rules_in_text(&text);
                self.scrolled_to =
                    workspace.edit(&format!("Paste rules into {holder}"), |draft| draft.add_rules(owner, None, &rules));
            }
            RuleRequest::Copy(index) => {
                let text = list.copy(index.map_or(0..list.rules.len(), |index| index..index + 1));
                workspace.context().copy_text(self.copied.insert(text).clone());
                workspace.shell_mut().show_info("Copied. Paste into the rules of any type, entity or component");
            }
            RuleRequest::Duplicate(index) => {
                let rule = [list.rules[index].value.clone()];
                self.scrolled_to =
                    workspace.edit(&format!("Duplicate {of}"), |draft| draft.add_rules(owner, Some(index), &rule));
            }
            RuleRequest::Remove(index) => {
                // The next rule stays current, or a second press of Delete would remove the selected entity.
                workspace.edit(&format!("Delete {of}"), |draft| draft.remove_rule(owner, index));
                self.current = Some(index.min(list.rules.len().saturating_sub(2)));
            }
            RuleRequest::Move { from, to } => {
                self.current =
                    workspace.edit(&format!("Move {of}"), |draft| draft.move_rule(owner, from, to)).map(|()| to);
            }
            RuleRequest::Switch(index, is_on) => {
                let label = format!("Switch {of} {}", if is_on { "on" } else { "off" });
                workspace.edit(&label, |draft| draft.switch_rule(owner, index, is_on));
            }
            RuleRequest::Rename(index) => {
                rules::ask_rule_name(
                    workspace,
                    owner.clone(),
                    index,
                    list.rules[index].name().unwrap_or_default().into(),
                );
            }
            RuleRequest::Revert(index, member) => {
                workspace.edit(&format!("Revert {of}"), |draft| draft.revert_rule(owner, index, member.as_deref()));
            }
            RuleRequest::ApplyToType(index) => {
                workspace
                    .edit(&format!("Apply {of} to the type"), |draft| draft.apply_rules_to_type(owner, Some(index)));
            }
        }
    }
}

fn is_in_state(rule: &ListedRule, state: &str) -> bool {
    rule.states().next().is_none() || rule.states().any(|own| own == state)
}

/// A rule that answers `message`. One that answers a key starts with the question of which key.
fn new_rule(message: &Name, state: Option<&Name>) -> Value {
    let only = |item: Value| Value::List([item].into_iter().collect());
    let mut rule = Record::default();
    if let Some(state) = state {
        rule.set("states", only(Value::Text(state.clone())));
    }
    rule.set("on", Value::Text(message.clone()));
    if ["pressed", "released"].contains(&message.as_str()) {
        rule.set("if", only(Value::Record(Record::from([("field", "msg.action".into())]))));
    }
    Value::Record(rule)
}

/// Marks where a dragged card would land on the card at `index`, and asks for the move once it is dropped.
fn drop_target(ui: &Ui, rect: Rect, index: usize) -> Option<RuleRequest> {
    let from = egui::DragAndDrop::payload::<DraggedRule>(ui.ctx())?.0;
    if from == index || !ui.rect_contains_pointer(rect.expand2(vec2(0.0, 3.0))) {
        return None;
    }
    let y = if from < index { rect.bottom() + 3.0 } else { rect.top() - 3.0 };
    ui.painter().hline(rect.x_range(), y, (2.0, palette(ui).accent));
    ui.input(|input| input.pointer.any_released()).then_some(RuleRequest::Move { from, to: index })
}

/// The selected running entity, if it has the watched rules.
fn watched_id(workspace: &Workspace, watch: &RuleWatch) -> Option<Name> {
    let world = workspace.play().running()?.game().world();
    let id = &workspace.selection().in_scope(&EditScope::Live).next()?.id;
    watch.covers(world, world.find(id)?).then(|| id.clone())
}

/// During Play: keeps the trace current, says whose it is, and returns the state of each entity that has the rules.
fn watch(ui: &mut Ui, workspace: &mut Workspace, model: &Model, list: &LayeredRules) -> Vec<Name> {
    let Some(play) = workspace.play().running() else { return Vec::new() };
    let mut watch = RuleWatch::new(model, list);
    // An entity that a rule has just removed is still the one to watch.
    let selected = workspace.selection().in_scope(&EditScope::Live).next().map(|subject| subject.id.clone());
    let memory = ui.make_persistent_id("watched");
    let before = ui.data(|data| data.get_temp::<Option<Name>>(memory)).flatten();
    let is_gone = |id: &Name| play.game().world().find(id).is_none() && before.as_ref() == Some(id);
    watch.only = watched_id(workspace, &watch).or(selected.filter(is_gone));
    ui.data_mut(|data| data.insert_temp(memory, watch.only.clone()));
    let states = watch.states(play.game());
    let whose = match (&watch.only, states.len()) {
        (Some(id), _) => format!("Watching {}", workspace.model().label(&EditScope::Live.subject(id))),
        (None, 0) => "Nothing in the running world has these rules".into(),
        (None, 1) => "Watching the one entity that has these rules".into(),
        (None, count) => format!("Watching {count} entities. Select one to watch it alone"),
    };
    ui.scope(|ui| {
        ui.set_max_width((ui.available_width() - 5.0 * ROW_HEIGHT).max(ROW_HEIGHT));
        ui.add(egui::Label::new(RichText::new(labelled(Icon::Eye, &whose)).color(palette(ui).accent)).truncate());
    });
    let result = workspace.play_mut().trace_rules(&watch);
    workspace.report(result);
    states
}
