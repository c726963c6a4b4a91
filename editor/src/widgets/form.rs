//! Rows of editors generated from a field's schema. Lists, records and variants nest. Rules have a tab of their own.

use std::ops::Range;

use egui::{Align, Layout, Response, Ui};
use lucide_icons::Icon;
use weft_engine::content::PathSegment;
use weft_engine::prelude::*;

use super::key_button::{KeyMark, key_button};
use super::{FormSources, icon_button, paging, row};
use crate::document::{EditScope, EditSubject, FieldChange, FieldEdit, members_of, preview, value_words};
use crate::theme::{self, ROW_HEIGHT, palette};

/// The room for the number of an item in a long list.
const INDEX_WIDTH: f32 = 44.0;

/// How a field relates to the types that it inherits from, which decides the button beside it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FieldMark {
    /// The field inherits from nothing.
    None,
    Inherited,
    Overridden,
    /// A value of the running game, which can be pinned for a playtest to expect.
    Running {
        is_pinned: bool,
    },
}

/// The editors of one field. After [`Form::show`] its public fields say what the designer did.
pub struct Form<'a> {
    pub edit: Option<FieldEdit>,
    /// The path, within the field, of a link to pick in the viewport.
    pub eyedropper: Option<Vec<PathSegment>>,
    pub is_reverted: bool,
    pub is_pin_toggled: bool,
    /// Set this before [`Form::show`] to give the field a key button.
    pub key_mark: Option<KeyMark>,
    pub is_key_toggled: bool,
    /// Set this before [`Form::show`] to let the field's text be turned into a key of a translation.
    pub offers_translation: bool,
    pub is_translation_wanted: bool,
    pub(super) sources: FormSources<'a>,
    /// The entity or type that has the field.
    pub(super) subject: Option<&'a EditSubject>,
    pub(super) path: Vec<PathSegment>,
    /// The world whose entities the text at the current path names, if it is an id.
    pub(super) id_scope: Option<EditScope>,
    /// For a widget, the path of the field that it is bound to, or else the empty text. That field types its values.
    pub(super) binding: Option<Name>,
    /// The story that the field in hand names a knot of.
    pub(super) story: Option<Name>,
    /// Numbers show with few decimals, except while they are typed.
    pub(super) rounds_numbers: bool,
    name: String,
    /// The current path lies inside a long value, where every list folds.
    is_in_fold: bool,
}

impl<'a> Form<'a> {
    /// `name` starts the accessible name of each control.
    pub fn new(sources: FormSources<'a>, subject: Option<&'a EditSubject>, name: String) -> Self {
        Self {
            edit: None,
            eyedropper: None,
            is_reverted: false,
            is_pin_toggled: false,
            key_mark: None,
            is_key_toggled: false,
            offers_translation: false,
            is_translation_wanted: false,
            sources,
            subject,
            path: Vec::new(),
            id_scope: None,
            binding: None,
            story: None,
            rounds_numbers: false,
            name,
            is_in_fold: false,
        }
    }

    /// Shows the values of a field across the selection; there must be at least one. Returns the label.
    pub fn show(&mut self, ui: &mut Ui, field: &FieldSchema, values: &[&Value], mark: FieldMark) -> Response {
        let colors = palette(ui);
        self.rounds_numbers = matches!(mark, FieldMark::Running { .. }) || self.key_mark == Some(KeyMark::BetweenKeys);
        ui.push_id(&field.name, |ui| {
            let label = row(ui, &field.name, (mark == FieldMark::Overridden).then_some(colors.strong), |ui| {
                ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
                    if let Some(key_mark) = self.key_mark {
                        self.is_key_toggled = key_button(ui, &self.name, key_mark).clicked();
                    }
                    match mark {
                        FieldMark::Overridden => {
                            self.is_reverted |=
                                icon_button(ui, Icon::RotateCcw, &format!("Revert {}", self.name)).clicked()
                        }
                        FieldMark::Inherited => {
                            ui.allocate_space(egui::Vec2::splat(ROW_HEIGHT));
                        }
                        FieldMark::Running { is_pinned } => {
                            let pin = super::icon_toggle(ui, Icon::Pin, &format!("Expect {}", self.name), is_pinned);
                            self.is_pin_toggled = pin
                                .on_hover_text("Make a playtest of this run expect this value at this tick")
                                .clicked();
                        }
                        FieldMark::None => {}
                    }
                    let is_seed =
                        field.ty == FieldType::Int && field.name.split([' ', '_']).next_back() == Some("seed");
                    if is_seed && icon_button(ui, Icon::Dices, &format!("Roll the {}", field.name)).clicked() {
                        self.edit = field.convert(&Value::Int(fastrand::i64(1..1_000_000))).map(FieldEdit::set);
                    }
                    self.head(ui, field, values, None);
                });
            });
            if mark == FieldMark::Overridden {
                ui.painter().circle_filled(label.rect.left_center() - egui::vec2(4.5, 0.0), 2.0, colors.accent);
            }
            match &field.ty {
                FieldType::Record(members) if is_look(members) && !is_unfolded(ui, &self.name) => {}
                FieldType::Record(_) => {
                    let frame = egui::Frame::NONE.corner_radius(theme::RADIUS).stroke((1.0, colors.hovered));
                    frame.inner_margin(4).show(ui, |ui| self.body(ui, field, values, None));
                }
                _ => self.body(ui, field, values, None),
            }
            label
        })
        .inner
    }

    /// The accessible name of the control at the current path.
    pub(super) fn name(&self) -> String {
        self.path.iter().fold(self.name.clone(), |name, step| match step {
            PathSegment::Key(key) => format!("{name}.{key}"),
            PathSegment::Index(index) => format!("{name}.{index}"),
        })
    }

    pub(super) fn change(&mut self, change: FieldChange) {
        self.edit = Some(FieldEdit { path: self.path.clone(), change });
    }

    pub(super) fn at(&mut self, ui: &mut Ui, step: impl Into<PathSegment>, show: impl FnOnce(&mut Self, &mut Ui)) {
        self.path.push(step.into());
        ui.push_id(self.path.last().cloned(), |ui| show(self, ui));
        self.path.pop();
    }

    /// Whether the items or members of `value` are folded behind their count.
    pub(super) fn folds(&self, value: &Value) -> bool {
        paging::is_long(value) || self.is_in_fold && paging::length_of(value) > 0
    }

    /// Calls `show` with the indices of the items or members of `value` that are in sight.
    pub(super) fn paged(&mut self, ui: &mut Ui, value: &Value, show: impl FnOnce(&mut Self, &mut Ui, Range<usize>)) {
        if !self.folds(value) {
            return show(self, ui, 0..paging::length_of(value));
        }
        let page = paging::pager(ui, &self.name(), value);
        let was_in_fold = std::mem::replace(&mut self.is_in_fold, true);
        show(self, ui, page);
        self.is_in_fold = was_in_fold;
    }

    /// The editor beside the label. `operand_of` is the field path in a sibling member, which types an operand.
    fn head(&mut self, ui: &mut Ui, field: &FieldSchema, values: &[&Value], operand_of: Option<&str>) {
        let value = values[0];
        let is_mixed = values[1..].iter().any(|other| other != &values[0]);
        ui.with_layout(Layout::left_to_right(Align::Min), |ui| match &field.ty {
            FieldType::List(_) | FieldType::Any if is_mixed => {
                ui.weak("mixed");
            }
            FieldType::List(_) if field.hint == Some(Hint::Rules) => {
                let text = match value.as_list().map_or(0, <[_]>::len) {
                    0 => "no rules".into(),
                    1 => "1 rule".into(),
                    count => format!("{count} rules"),
                };
                ui.horizontal(|ui| ui.weak(text));
            }
            FieldType::List(item) => {
                let count = value.as_list().map_or(0, <[_]>::len);
                if ui
                    .button(super::labelled(Icon::Plus, "Add"))
                    .accessible_name(format!("Add to {}", self.name()))
                    .clicked()
                {
                    self.change(FieldChange::Insert(count, item.default.clone()));
                    paging::reveal(ui, &self.name(), count);
                }
            }
            FieldType::Record(members) if self.path.is_empty() && is_look(members) => {
                look_button(ui, &self.name, value)
            }
            FieldType::Record(_) => {}
            FieldType::Cells => {
                ui.weak("Press B to paint");
            }
            FieldType::Any => self.free_value(ui, value, operand_of),
            _ => {
                if let Some(new) = self.value_editor(ui, field, values) {
                    self.change(FieldChange::Set(new));
                }
            }
        });
    }

    /// The rows below the label.
    fn body(&mut self, ui: &mut Ui, field: &FieldSchema, values: &[&Value], operand_of: Option<&str>) {
        let is_mixed = values[1..].iter().any(|other| other != &values[0]);
        match &field.ty {
            FieldType::List(item) if !is_mixed && field.hint != Some(Hint::Rules) => {
                let item = FieldSchema::clone(item);
                let item = if item.hint.is_none() { with_hint(item, field.hint) } else { item };
                let items = values[0].as_list().unwrap_or_default();
                self.paged(ui, values[0], |form, ui, page| {
                    for index in page {
                        form.item(ui, &item, items, index);
                    }
                });
            }
            FieldType::Record(_) | FieldType::Variant(_)
                if values.iter().all(|value| value.get("kind") == values[0].get("kind"))
                    || matches!(field.ty, FieldType::Record(_)) =>
            {
                let members = members_of(field, values[0]);
                let subject = members
                    .iter()
                    .find(|member| member.hint == Some(Hint::Field))
                    .and_then(|member| values[0].get(&member.name)?.as_text());
                for member in members.iter().filter(|member| !member.runtime) {
                    self.set_owner(member, members, values[0].as_record().unwrap_or(&Record::default()));
                    self.member(ui, member, values, subject);
                }
            }
            FieldType::Any if !is_mixed && operand_of.is_none() => self.free_members(ui, values[0]),
            _ => {}
        }
    }

    fn member(&mut self, ui: &mut Ui, member: &FieldSchema, owners: &[&Value], subject: Option<&str>) {
        let values: Vec<_> = owners.iter().map(|owner| owner.get(&member.name).unwrap_or(&member.default)).collect();
        let operand_of = if member.hint == Some(Hint::Operand) { subject } else { None };
        self.at(ui, &member.name, |form, ui| {
            let label = row(ui, &member.name, None, |ui| form.head(ui, member, &values, operand_of));
            if !member.doc.is_empty() {
                label.on_hover_text(super::quoted(&member.doc));
            }
            form.body(ui, member, &values, operand_of);
        });
    }

    fn item(&mut self, ui: &mut Ui, item: &FieldSchema, items: &[Value], index: usize) {
        let is_card = matches!(item.ty, FieldType::Record(_) | FieldType::Variant(_) | FieldType::List(_));
        let frame = egui::Frame::NONE.corner_radius(theme::RADIUS);
        let frame = if is_card { frame.stroke((1.0, palette(ui).hovered)).inner_margin(4) } else { frame };
        let name = format!("{}.{index}", self.name());
        frame.show(ui, |ui| {
            ui.allocate_ui_with_layout(
                egui::vec2(ui.available_width(), ROW_HEIGHT),
                Layout::right_to_left(Align::Min),
                |ui| {
                    ui.spacing_mut().item_spacing.x = 1.0;
                    if icon_button(ui, Icon::X, &format!("Remove {name}")).clicked() {
                        self.change(FieldChange::Remove(index));
                    }
                    if items.len() > 1
                        && ui
                            .add_enabled_ui(index > 0, |ui| icon_button(ui, Icon::ArrowUp, &format!("Move {name} up")))
                            .inner
                            .clicked()
                    {
                        self.change(FieldChange::Swap(index, index - 1));
                    }
                    if self.is_in_fold {
                        let number = egui::RichText::new(index.to_string()).weak();
                        ui.add_sized([INDEX_WIDTH, ROW_HEIGHT], egui::Label::new(number));
                    }
                    match &item.ty {
                        FieldType::Record(_) => {
                            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                                ui.add(egui::Label::new(summary(&items[index])).truncate())
                            });
                        }
                        _ => self.at(ui, index, |form, ui| form.head(ui, item, &[&items[index]], None)),
                    }
                },
            );
            self.at(ui, index, |form, ui| form.body(ui, item, &[&items[index]], None));
        });
    }
}

/// Whether a record is mostly colours, as a look of a theme is. Such a record folds behind its colours.
fn is_look(members: &[FieldSchema]) -> bool {
    members.iter().filter(|member| member.ty == FieldType::Color).count() >= 3
}

fn fold_id(name: &str) -> egui::Id {
    egui::Id::unique(("look", name))
}

fn is_unfolded(ui: &Ui, name: &str) -> bool {
    ui.data(|data| data.get_temp(fold_id(name))).unwrap_or(false)
}

/// Shows the colours of a record side by side. A click folds or unfolds its rows.
fn look_button(ui: &mut Ui, name: &str, look: &Value) {
    let (rect, response) = ui.allocate_exact_size(egui::vec2(ui.available_width(), ROW_HEIGHT), egui::Sense::click());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, format!("Fold or unfold {name}")));
    let is_open = is_unfolded(ui, name) != response.clicked();
    ui.data_mut(|data| data.insert_temp(fold_id(name), is_open));
    let weak = palette(ui).weak;
    ui.painter().rect_filled(rect, theme::RADIUS, ui.style().interact(&response).bg_fill);
    let icon = if is_open { Icon::ChevronDown } else { Icon::ChevronRight };
    super::elided(ui, rect.shrink(5.0), Align::Max, &icon.unicode().to_string(), theme::small(), weak);
    let mut chip = egui::Rect::from_min_size(rect.min, egui::Vec2::splat(ROW_HEIGHT)).shrink(4.0);
    for color in look.as_record().into_iter().flat_map(Record::values) {
        if let Value::Color(color) = color
            && chip.right() < rect.right() - ROW_HEIGHT
        {
            ui.painter().rect(
                chip,
                2.0,
                theme::from_content(*color),
                (1.0, weak.gamma_multiply(0.5)),
                egui::StrokeKind::Inside,
            );
            chip = chip.translate(egui::vec2(ROW_HEIGHT - 4.0, 0.0));
        }
    }
    response.on_hover_text("Show or hide its colours and its other parts");
}

fn with_hint(mut field: FieldSchema, hint: Option<Hint>) -> FieldSchema {
    field.hint = hint;
    field
}

/// A record's first member, which tells the record from its neighbours: `on touch`.
fn summary(record: &Value) -> String {
    let first = record.as_record().and_then(|record| record.iter().next());
    let text = first
        .map(|(name, value)| {
            (name, if matches!(value, Value::Float(_) | Value::Vec2(_)) { value_words(value) } else { preview(value) })
        })
        .filter(|(_, text)| !text.is_empty());
    text.map_or("New".into(), |(name, text)| format!("{name} {text}"))
}

/// A field for something that has no schema of its own, so that a form can edit it.
pub fn described(name: &str, ty: FieldType, doc: &str) -> FieldSchema {
    let mut field = FieldSchema::new(name, ty);
    field.doc = doc.into();
    field
}
