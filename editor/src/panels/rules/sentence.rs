//! Turns a rule into lines of words, by its schema. Nothing here draws.

use weft_engine::content::PathSegment;
use weft_engine::prelude::*;
use weft_engine::schema::Formula;
use weft_engine::sim::FieldPath;

use super::phrases::{self, ActionPhrase, COMPARISONS, SUBTRACT, TESTS, TWEEN_BY};
use crate::document::{LayeredRules, ListedRule, Model, members_of, preview};
use crate::language::engine_message;

/// A stretch of a sentence.
#[derive(Clone)]
pub(super) enum SentencePart {
    Text(String),
    Word(Box<SentenceWord>),
}

/// A word that can change.
#[derive(Clone)]
pub(super) struct SentenceWord {
    /// The path from the rule to what the word stands for.
    pub path: Vec<PathSegment>,
    pub text: String,
    pub role: WordRole,
    /// What the value must fit.
    pub field: FieldSchema,
    pub value: Value,
    pub tone: WordTone,
}

/// Which list a word opens.
#[derive(Clone, PartialEq)]
pub(super) enum WordRole {
    /// The message that a rule answers.
    Message,
    /// The kind of an action.
    Verb,
    /// What a condition tests.
    Test,
    /// The field that an action writes. `is_sum` if the action adds to it, and `is_smooth` if it does so over time.
    Target {
        is_sum: bool,
        is_smooth: bool,
    },
    Comparison {
        is_ordered: bool,
    },
    /// A value, which is shown multiplied by `scale`. `world` is where an id is looked for.
    Value {
        scale: f64,
        /// The world that an id is in, or the story that a knot is in.
        world: Option<Name>,
    },
    /// One of the states that a rule belongs to, or one more.
    State,
    /// One more named value: a field of this component, or else any name.
    NewMember(Option<Name>),
}

/// How a word looks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum WordTone {
    Keyword,
    Field,
    Value,
    Expression,
    /// It stands for a default, and a summary leaves it out.
    Unset,
    /// It must be chosen.
    Blank,
}

/// A condition or an action.
pub(super) struct SentenceLine {
    pub path: Vec<PathSegment>,
    pub parts: Vec<SentencePart>,
    pub value: Value,
    /// The members that are left out while they have their defaults, each with its words.
    pub hidden: Vec<(Name, String)>,
    /// The members that are shown because they are set, each with its words.
    pub optional: Vec<(Name, String)>,
    /// The conditions of which any may hold.
    pub alternatives: Vec<SentenceLine>,
}

/// Words the rules of one list.
#[derive(Clone, Copy)]
pub(super) struct SentenceWriter<'a> {
    pub model: &'a Model,
    pub list: &'a LayeredRules,
    pub rule: &'a ListedRule,
    /// A member to show although it has its default.
    pub revealed: &'a [PathSegment],
}

pub(super) fn joined(path: &[PathSegment], step: impl Into<PathSegment>) -> Vec<PathSegment> {
    [path, &[step.into()]].concat()
}

pub(super) fn hinted(name: &str, hint: Hint) -> FieldSchema {
    FieldSchema { hint: Some(hint), ..FieldSchema::new(name, FieldType::Text) }
}

fn text(text: &str) -> SentencePart {
    SentencePart::Text(text.into())
}

impl SentenceWord {
    fn new(
        path: Vec<PathSegment>,
        text: &str,
        role: WordRole,
        tone: WordTone,
        field: &FieldSchema,
        value: &Value,
    ) -> Self {
        Self { path, text: text.into(), role, field: field.clone(), value: value.clone(), tone }
    }
}

impl From<SentenceWord> for SentencePart {
    fn from(word: SentenceWord) -> Self {
        Self::Word(Box::new(word))
    }
}

/// The fields of the data that the engine sends with a message.
pub(super) fn message_fields(message: &str) -> Vec<FieldSchema> {
    let field = |(name, kind, help): &(&str, ValueKind, &str)| {
        let field = match kind {
            ValueKind::Named(NamedKind::Action) => hinted(name, Hint::Action),
            ValueKind::Bool => FieldSchema::new(name, FieldType::Bool),
            ValueKind::Int => FieldSchema::new(name, FieldType::Int),
            ValueKind::Number => FieldSchema::new(name, FieldType::Float),
            ValueKind::Vec2 => FieldSchema::new(name, FieldType::Vec2),
            ValueKind::OptionalEntity => FieldSchema::new(name, FieldType::Entity),
            _ if *name == "animation" => hinted(name, Hint::Animation),
            _ if *name == "state" => hinted(name, Hint::State),
            ValueKind::Text | ValueKind::Named(_) => FieldSchema::new(name, FieldType::Text),
            _ => FieldSchema::new(name, FieldType::Any),
        };
        FieldSchema { doc: (*help).into(), ..field }
    };
    engine_message(message).map(|(_, data)| data.iter().map(field).collect()).unwrap_or_default()
}

/// A number without the digits that only its binary form has.
pub(super) fn number_text(number: f64) -> String {
    if number.fract() == 0.0 { format!("{}", number + 0.0) } else { (number as f32).to_string() }
}

/// The numbers of a vector, in its resolved or its written form.
pub(super) fn as_vector(value: &Value) -> Option<Vec2> {
    Vec2::from_value(&FieldSchema::new("", FieldType::Vec2).convert(value)?)
}

impl SentenceWriter<'_> {
    /// The schema of a member of a rule.
    pub fn member(&self, key: &str) -> Option<&FieldSchema> {
        FieldSchema::find(members_of(self.list.rule_schema(), &Value::Null), key).map(|(_, member)| member)
    }

    /// The schema of the items of one of a rule's lists.
    pub fn item_schema(&self, key: &str) -> Option<&FieldSchema> {
        if let FieldType::List(item) = &self.member(key)?.ty { Some(item) } else { None }
    }

    /// What the field at `path` holds, if that is known before the game runs.
    pub fn field_at(&self, path: &str) -> Option<FieldSchema> {
        let Some(name) = path.strip_prefix("msg.") else {
            let field = FieldPath::parse(path).ok()?.resolve(&self.model.schemas).ok()?;
            return field.or_else(|| self.model.shader_param_at(path)?.ok());
        };
        let (name, part) = name.split_once('.').unwrap_or((name, ""));
        let field = message_fields(self.rule.message()).into_iter().find(|field| field.name == name)?;
        match part {
            "" => Some(field),
            "x" | "y" => Some(FieldSchema::new(part, FieldType::Float)),
            _ => None,
        }
    }

    /// "When touched by player, in state idle".
    pub fn heading(&self) -> Vec<SentencePart> {
        let message = self.rule.message();
        let word = |key: &str, words: &str, role, tone| {
            let value = self.rule.value.get(key).unwrap_or(&Value::Null);
            let field = self.member(key).cloned().unwrap_or_else(|| FieldSchema::new(key, FieldType::Text));
            SentencePart::from(SentenceWord::new(vec![key.into()], words, role, tone, &field, value))
        };
        let mut parts = match phrases::message_phrase(message) {
            Some(phrase) => vec![text("When"), word("on", phrase, WordRole::Message, WordTone::Keyword)],
            None if message.is_empty() => {
                vec![text("When"), word("on", "what happens?", WordRole::Message, WordTone::Blank)]
            }
            None => vec![text("When it gets"), word("on", message, WordRole::Message, WordTone::Keyword)],
        };
        let tag = self.rule.value.get("by_tag").and_then(Value::as_text).unwrap_or_default();
        if !tag.is_empty() || phrases::has_other_party(message) {
            let (words, tone) = if tag.is_empty() { ("anything", WordTone::Unset) } else { (tag, WordTone::Value) };
            parts.push(text(if phrases::message_phrase(message).is_some() { "by" } else { "from" }));
            parts.push(word("by_tag", words, WordRole::Value { scale: 1.0, world: None }, tone));
        }
        let states = self.rule.items("states");
        let state = |index: usize, words: &str, tone| {
            let value = states.get(index).unwrap_or(&Value::Null);
            let field = hinted("state", Hint::State);
            SentenceWord::new(vec!["states".into(), index.into()], words, WordRole::State, tone, &field, value).into()
        };
        for (index, name) in states.iter().enumerate() {
            parts.extend([
                text(if index == 0 { "in state" } else { "or" }),
                state(index, &preview(name), WordTone::Value),
            ]);
        }
        parts.push(state(states.len(), if states.is_empty() { "in any state" } else { "or…" }, WordTone::Unset));
        parts
    }

    /// The rule's conditions.
    pub fn conditions(&self) -> Vec<SentenceLine> {
        let Some(schema) = self.item_schema("if") else { return Vec::new() };
        let line = |(index, value)| self.condition(schema, vec!["if".into(), PathSegment::Index(index)], value);
        self.rule.items("if").iter().enumerate().map(line).collect()
    }

    fn condition(&self, schema: &FieldSchema, path: Vec<PathSegment>, value: &Value) -> SentenceLine {
        let members = members_of(schema, value);
        let set = |key: &str| {
            let (_, member) = FieldSchema::find(members, key)?;
            let is_revealed = self.revealed == joined(&path, key);
            Some((member, value.get(key).filter(|value| is_revealed || **value != member.default)?))
        };
        let mut parts = Vec::new();
        // The first test's word stands for the whole condition. A record may hold more tests, which must all hold.
        let head = |parts: &mut Vec<SentencePart>, words: &str, tone| match parts.is_empty() {
            true => parts.push(SentenceWord::new(path.clone(), words, WordRole::Test, tone, schema, value).into()),
            false => parts.push(text(&format!("and {words}"))),
        };
        if let Some((_, field)) = set("field") {
            head(&mut parts, &preview(field), WordTone::Field);
            let target = field.as_text().and_then(|path| self.field_at(path));
            let is_ordered =
                target.as_ref().is_none_or(|it| matches!(it.ty, FieldType::Int | FieldType::Float | FieldType::Any));
            for member in members.iter().filter(|member| member.name == "is") {
                let is = value.get("is").unwrap_or(&member.default);
                let words =
                    COMPARISONS.iter().find(|(sign, _)| is.as_text() == Some(sign)).map_or("is", |(_, words)| words);
                let role = WordRole::Comparison { is_ordered };
                parts.push(SentenceWord::new(joined(&path, "is"), words, role, WordTone::Keyword, member, is).into());
            }
            let operand = value.get("value").unwrap_or(&Value::Null);
            parts.push(self.value_word(joined(&path, "value"), &operand_field(target, false), operand, 1.0).into());
        }
        let mut alternatives = Vec::new();
        for (key, words, _) in TESTS {
            let Some((member, tested)) = set(key) else { continue };
            head(&mut parts, words, WordTone::Keyword);
            let inner = joined(&path, key);
            if let (FieldType::List(item), Value::List(items)) = (&member.ty, tested) {
                let line = |(index, value): (usize, _)| self.condition(item, joined(&inner, index), value);
                alternatives = items.iter().enumerate().map(line).collect();
            } else if key == "chance" {
                let percent = FieldSchema { unit: "%".into(), ..member.clone() };
                parts.push(self.value_word(inner, &percent, tested, 100.0).into());
            } else {
                parts.push(self.value_word(inner, member, tested, 1.0).into());
            }
        }
        if parts.is_empty() {
            head(&mut parts, "choose a condition", WordTone::Blank);
        }
        if value.get("not") == Some(&Value::Bool(true)) {
            parts.insert(0, text("not"));
        }
        SentenceLine { path, parts, value: value.clone(), hidden: Vec::new(), optional: Vec::new(), alternatives }
    }

    /// The actions under `do` or `else`.
    pub fn actions(&self, key: &str) -> Vec<SentenceLine> {
        let Some(schema) = self.item_schema(key) else { return Vec::new() };
        let line = |(index, value)| self.action(schema, vec![key.into(), PathSegment::Index(index)], value);
        self.rule.items(key).iter().enumerate().map(line).collect()
    }

    fn action(&self, schema: &FieldSchema, path: Vec<PathSegment>, value: &Value) -> SentenceLine {
        let kind = value.get("kind").and_then(Value::as_text).unwrap_or_default();
        let members = members_of(schema, value);
        let mut phrase = ActionPhrase::of(kind, members);
        let is_subtraction = is_subtraction(value);
        if is_subtraction {
            (phrase.verb, phrase.rest) = (SUBTRACT.0.into(), SUBTRACT.1.into());
        }
        if is_tween_by(value) {
            phrase.rest = TWEEN_BY.1.into();
        }
        let verb = SentenceWord::new(path.clone(), &phrase.verb, WordRole::Verb, WordTone::Keyword, schema, value);
        let mut parts = vec![verb.into()];
        let mut unsaid: Vec<_> = members.iter().filter(|member| !member.runtime).collect();
        // The verb chooses between a tween's `to` and `by`.
        let other_goal = if is_tween_by(value) { "to" } else { "by" };
        if kind == "tween" && value.get(other_goal).is_none_or(|goal| *goal == Value::Null) {
            unsaid.retain(|member| member.name != other_goal);
        }
        for piece in phrase.rest.split_whitespace() {
            let name = piece.strip_prefix('{').and_then(|piece| piece.strip_suffix('}'));
            match unsaid.iter().position(|member| Some(member.name.as_str()) == name) {
                Some(at) => parts.extend(self.member_words(&path, members, unsaid.remove(at), value)),
                None if name.is_none() => parts.push(text(piece)),
                None => {}
            }
        }
        let (mut hidden, mut optional) = (Vec::new(), Vec::new());
        for member in unsaid {
            let label = phrases::member_label(&member.name);
            let is_empty = |value: &Value| *value == member.default || value.as_record().is_some_and(Record::is_empty);
            if value.get(&member.name).is_none_or(is_empty) && self.revealed != joined(&path, &member.name) {
                hidden.push((member.name.clone(), label));
            } else if is_switch(member) && value.get(&member.name) == Some(&Value::Bool(true)) {
                let word = self.value_word(joined(&path, &member.name), member, &Value::Bool(true), 1.0);
                parts.push(SentenceWord { text: label.clone(), tone: WordTone::Keyword, ..word }.into());
                optional.push((member.name.clone(), label));
            } else {
                parts.push(text(&label));
                parts.extend(self.member_words(&path, members, member, value));
                optional.push((member.name.clone(), label));
            }
        }
        SentenceLine { path, parts, value: value.clone(), hidden, optional, alternatives: Vec::new() }
    }

    /// The words for one member of an action. Its hint says which of its siblings give it a meaning.
    fn member_words(
        &self,
        path: &[PathSegment],
        members: &[FieldSchema],
        member: &FieldSchema,
        action: &Value,
    ) -> Vec<SentencePart> {
        let path = joined(path, &member.name);
        let value = action.get(&member.name).unwrap_or(&member.default);
        let sibling = |is_it: &dyn Fn(&FieldSchema) -> bool| {
            Name::from_value(action.get(&members.iter().find(|member| is_it(member))?.name)?)
        };
        let kind = action.get("kind").and_then(Value::as_text).unwrap_or_default();
        let is_sum = kind == "add" || is_tween_by(action);
        let is_smooth = ["tween", "stop_tween"].contains(&kind);
        match (member.hint, &member.ty) {
            (Some(Hint::Field), _) if Formula::of(value).is_none() => {
                let (words, tone) = match value.as_text() {
                    None | Some("") => ("choose a field", WordTone::Blank),
                    Some(path) => (path, WordTone::Field),
                };
                vec![SentenceWord::new(path, words, WordRole::Target { is_sum, is_smooth }, tone, member, value).into()]
            }
            (Some(Hint::Operand), _) => {
                let target = sibling(&|member| member.hint == Some(Hint::Field)).and_then(|path| self.field_at(&path));
                let scale = if is_subtraction(action) { -1.0 } else { 1.0 };
                vec![self.value_word(path, &operand_field(target, !is_sum), value, scale).into()]
            }
            (hint, FieldType::Any) if Formula::of(value).is_none() && member.name != "result" => {
                let is_of_component = hint == Some(Hint::ComponentValues);
                let component = sibling(&|member| is_of_component && member.hint == Some(Hint::Component));
                self.named_values(path, member, value, component)
            }
            (_, FieldType::Asset(AssetKind::Sequence)) if *value == Value::Null && self.has_own_sequence() => {
                let role = WordRole::Value { scale: 1.0, world: None };
                vec![SentenceWord::new(path, "of this entity", role, WordTone::Value, member, value).into()]
            }
            _ => {
                let mut word = self.value_word(path, member, value, 1.0);
                let is_knot = member.hint == Some(Hint::Knot);
                let place = if is_knot { FieldType::Asset(AssetKind::Story) } else { FieldType::World };
                word.role = WordRole::Value { scale: 1.0, world: sibling(&|member| member.ty == place) };
                vec![word.into()]
            }
        }
    }

    /// Whether a field of the rule's entity names a sequence, which an action then need not.
    fn has_own_sequence(&self) -> bool {
        let is_sequence = |value: &Value| value.as_text().is_some_and(|path| AssetKind::Sequence.accepts(path));
        let spec = self.list.owner.subject().and_then(|subject| self.model.spec(subject));
        spec.is_some_and(|spec| spec.components.iter().any(|(_, values)| values.values().any(is_sequence)))
    }

    fn named_values(
        &self,
        path: Vec<PathSegment>,
        member: &FieldSchema,
        value: &Value,
        component: Option<Name>,
    ) -> Vec<SentencePart> {
        let mut parts = Vec::new();
        for (name, inner) in value.as_record().into_iter().flat_map(Record::iter) {
            let target = component.as_ref().and_then(|component| self.field_at(&format!("{component}.{name}")));
            let field = FieldSchema { name: name.clone(), ..operand_field(target, true) };
            parts.extend([text(name), self.value_word(joined(&path, name), &field, inner, 1.0).into()]);
        }
        let (words, tone) =
            if parts.is_empty() { ("choose a value", WordTone::Blank) } else { ("and…", WordTone::Unset) };
        parts.push(SentenceWord::new(path, words, WordRole::NewMember(component), tone, member, value).into());
        parts
    }

    fn value_word(&self, path: Vec<PathSegment>, field: &FieldSchema, value: &Value, scale: f64) -> SentenceWord {
        let is_operand = is_operand(&path);
        let blank = || (format!("choose {}", noun(field)), WordTone::Blank);
        let is_name = field.hint.is_some_and(|hint| !matches!(hint, Hint::Multiline | Hint::Template | Hint::Typed));
        let (words, tone) = match (Formula::of(value), value) {
            (Some(Formula::From("") | Formula::Expr("")), _) => blank(),
            (Some(Formula::From(path)), _) => (preview(&path.into()), WordTone::Field),
            (Some(Formula::Expr(code)), _) => (preview(&code.into()), WordTone::Expression),
            (_, Value::Null) if is_operand && field.ty != FieldType::Any && field.ty.zero() == Value::Null => {
                ("none".into(), WordTone::Value)
            }
            (_, Value::Null) => blank(),
            (_, Value::Text(text)) if text.is_empty() && !is_operand => blank(),
            (_, Value::Text(code)) if field.hint == Some(Hint::Expression) => {
                (preview(&code.as_str().into()), WordTone::Expression)
            }
            (_, Value::Text(text))
                if text.is_empty()
                    || is_operand && !is_name && matches!(field.ty, FieldType::Text | FieldType::Any) =>
            {
                (format!("\"{}\"", preview(value)), WordTone::Value)
            }
            (_, Value::Text(path)) if matches!(field.ty, FieldType::Asset(_)) => {
                let name = path.rsplit('/').next().unwrap_or_default();
                (name.trim_end_matches(".sequence.json").into(), WordTone::Value)
            }
            (_, Value::Link(id)) => {
                let label = self.list.owner.subject().map(|own| self.model.label(&own.scope.subject(id)));
                (label.unwrap_or_else(|| id.clone()).to_string(), WordTone::Value)
            }
            _ => {
                let numbers = match (value.as_number(), as_vector(value)) {
                    (Some(number), _) => Some(number_text(number * scale)),
                    (_, Some(vector)) => Some(format!("{}, {}", vector.x, vector.y)),
                    _ => None,
                };
                let with_unit = |numbers: String| format!("{numbers} {}", field.unit).trim_end().to_owned();
                (numbers.map_or_else(|| preview(value), with_unit), WordTone::Value)
            }
        };
        SentenceWord::new(path, &words, WordRole::Value { scale, world: None }, tone, field, value)
    }

    /// The whole rule on one line.
    pub fn summary(&self) -> String {
        let all = |lines: Vec<SentenceLine>, between: &str| {
            lines.iter().map(SentenceLine::text).collect::<Vec<_>>().join(between)
        };
        let mut summary = plain_text(&self.heading());
        let (conditions, then, otherwise) = (self.conditions(), self.actions("do"), self.actions("else"));
        if !conditions.is_empty() {
            summary += &format!(", if {}", all(conditions, " and "));
        }
        summary += &format!(": {}", if then.is_empty() { "do nothing".into() } else { all(then, ", ") });
        if !otherwise.is_empty() {
            summary += &format!("; else {}", all(otherwise, ", "));
        }
        summary
    }
}

impl SentenceLine {
    fn text(&self) -> String {
        let alternatives: Vec<_> = self.alternatives.iter().map(Self::text).collect();
        match plain_text(&self.parts) {
            text if alternatives.is_empty() => text,
            text => text.replacen("any of these", &format!("({})", alternatives.join(" or ")), 1),
        }
    }
}

/// The parts as text, without what only stands for a default.
fn plain_text(parts: &[SentencePart]) -> String {
    let mut words: Vec<&str> = Vec::new();
    for (index, part) in parts.iter().enumerate() {
        match part {
            SentencePart::Text(text) => words.push(text),
            SentencePart::Word(word) if word.tone == WordTone::Blank => words.push("…"),
            SentencePart::Word(word) if word.tone != WordTone::Unset => words.push(&word.text),
            SentencePart::Word(_) if index > 0 && matches!(parts[index - 1], SentencePart::Text(_)) => {
                words.pop();
            }
            SentencePart::Word(_) => {}
        }
    }
    words.join(" ")
}

/// Whether an action adds a number below zero.
pub(super) fn is_subtraction(action: &Value) -> bool {
    action.get("kind").and_then(Value::as_text) == Some("add")
        && action.get("value").and_then(Value::as_number).is_some_and(|number| number < 0.0)
}

/// Whether an action is a tween by an offset.
pub(super) fn is_tween_by(action: &Value) -> bool {
    action.get("kind").and_then(Value::as_text) == Some("tween")
        && action.get("by").is_some_and(|by| *by != Value::Null)
}

/// Whether a member is off until it is set. A sentence then shows only its label.
pub(super) fn is_switch(member: &FieldSchema) -> bool {
    member.default == Value::Bool(false)
}

/// Whether the value at `path` is for another field: a `value`, or one of an action's named values. Nothing and the
/// empty text are values like any other there.
pub(super) fn is_operand(path: &[PathSegment]) -> bool {
    match path {
        [.., PathSegment::Key(_), PathSegment::Key(_)] => true,
        [.., PathSegment::Key(key)] => key == "value",
        _ => false,
    }
}

/// The schema of a value for `target`. An amount to add or to compare with need not lie in the target's range.
fn operand_field(target: Option<FieldSchema>, keeps_range: bool) -> FieldSchema {
    let mut field = target.unwrap_or_else(|| FieldSchema::new("value", FieldType::Any));
    if !keeps_range {
        (field.min, field.max) = (None, None);
    }
    FieldSchema { computed: true, ..field }
}

/// What a field holds, as it follows "choose".
fn noun(field: &FieldSchema) -> &'static str {
    match (&field.ty, field.hint) {
        (FieldType::Asset(AssetKind::Sound), _) => "a sound",
        (FieldType::Asset(AssetKind::Sequence), _) => "a sequence",
        (FieldType::Asset(_), _) => "a file",
        (FieldType::Type, _) => "a type",
        (FieldType::World, _) => "a world",
        (FieldType::Entity, _) | (_, Some(Hint::Id)) => "an entity",
        (_, Some(Hint::Tag)) => "a tag",
        (_, Some(Hint::Message)) => "a message",
        (_, Some(Hint::Action)) => "a key",
        (_, Some(Hint::Bus | Hint::BusName)) => "a bus",
        (_, Some(Hint::Language)) => "a language",
        (_, Some(Hint::State)) => "a state",
        (_, Some(Hint::Component)) => "a component",
        (_, Some(Hint::Expression)) => "what to work out",
        _ => "a value",
    }
}
