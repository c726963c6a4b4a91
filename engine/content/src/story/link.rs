//! Goes through what the compiler has made. It checks the names that the compiler lets pass, names each visit count,
//! and routes to the game whatever bladeink would panic on, or would do in its own way on each platform.
//!
//! An instruction is replaced by a container of several, so that all others keep their indices.

use std::collections::BTreeSet;

use serde_json::{Map, Value as Json, json};
use weft_data::schema::Name;

use super::compiled::{StoryFunction, StoryPlace};
use super::marks::{PLACE, StoryPiece, story_pieces};
use super::prepare::{DISCARD, PreparedStory};
use super::scan::is_name_char;
use crate::diagnostic::{Diagnostic, suggestion};

const DECLARATIONS: &str = "global decl";

struct StoryLinker<'a> {
    prepared: &'a mut PreparedStory,
    /// The names that hold a value everywhere.
    globals: BTreeSet<Name>,
    /// The temporary variables and parameters of the knot in hand.
    locals: BTreeSet<Name>,
    /// The knot or stitch in hand.
    scope: Name,
}

pub(super) fn link(compiled: &mut Json, prepared: &mut PreparedStory) -> Result<(), Diagnostic> {
    let story = &mut prepared.story;
    let mut globals: BTreeSet<_> = story.variables.keys().cloned().collect();
    for (list, items) in compiled["listDefs"].as_object().into_iter().flatten() {
        for (item, number) in items.as_object().into_iter().flatten() {
            let full = Name::from(format!("{list}.{item}"));
            story.list_items.insert(full.clone(), number.as_i64().unwrap_or(0));
            globals.extend([full, item.into()]);
        }
    }
    let mut linker = StoryLinker { prepared, globals, locals: BTreeSet::new(), scope: Name::default() };
    for (name, container) in children(&mut compiled["root"]) {
        linker.locals.clear();
        collect_locals(container, &mut linker.locals);
        if name == DECLARATIONS {
            linker.declarations(container)?;
        } else {
            linker.container(container, &name, &name)?;
        }
    }
    Ok(())
}

/// The containers in a container, each with its step in a path.
fn children(container: &mut Json) -> Vec<(String, &mut Json)> {
    let Some((last, content)) = container.as_array_mut().and_then(|all| all.split_last_mut()) else {
        return Vec::new();
    };
    let step = |index: usize, child: &Json| {
        let name = child.as_array().and_then(|all| all.last()?.get("#n")?.as_str());
        name.map_or_else(|| index.to_string(), str::to_owned)
    };
    let indexed = content.iter_mut().enumerate().map(|(index, child)| (step(index, child), child));
    let named = last.as_object_mut().into_iter().flatten().map(|(name, child)| (name.clone(), child));
    indexed.chain(named).filter(|(_, child)| child.is_array()).collect()
}

/// The first result that `find` has for `node` or anything in it.
fn find_within<T>(node: &Json, find: &mut impl FnMut(&Json) -> Option<T>) -> Option<T> {
    find(node).or_else(|| match node {
        Json::Array(items) => items.iter().find_map(|item| find_within(item, find)),
        Json::Object(members) => members.values().find_map(|member| find_within(member, find)),
        _ => None,
    })
}

fn collect_locals(container: &Json, locals: &mut BTreeSet<Name>) {
    find_within(container, &mut |node| {
        locals.extend(node.get("temp=").and_then(Json::as_str).map(Name::from));
        None::<()>
    });
}

fn place_number(node: &Json) -> Option<usize> {
    node.as_str()?.strip_prefix('^')?.strip_prefix(PLACE)?.trim().parse().ok()
}

fn call(name: &str, count: u64) -> Json {
    json!({ "x()": name, "exArgs": count })
}

/// What stands in place of one of Ink's own instructions.
fn guarded(instruction: &str) -> Option<Json> {
    let checked = |guard| json!([call(guard, 2), call("weft_answer", 0), instruction, null]);
    Some(match instruction {
        "+" => checked("weft_add"),
        "-" => checked("weft_subtract"),
        "*" => checked("weft_multiply"),
        "/" | "%" => checked("weft_divide"),
        "rnd" => checked("weft_range"),
        "POW" => call("weft_power", 2),
        "srnd" => json!([call("weft_seed", 1), "srnd", null]),
        "/str" => json!(["/str", call("weft_text", 1), null]),
        "LIST_MIN" | "LIST_MAX" => json!([call("weft_distinct", 1), instruction, null]),
        "lrnd" => json!([0, 999_999_999, "rnd", call("weft_pick", 2), null]),
        _ => return None,
    })
}

impl StoryLinker<'_> {
    fn declarations(&mut self, container: &Json) -> Result<(), Diagnostic> {
        let content = container.as_array().map_or(&[][..], Vec::as_slice);
        for (node, next) in content.iter().zip(content.iter().skip(1)) {
            let Some(node) = node.as_object() else { continue };
            self.check(node)?;
            let variables = &mut self.prepared.story.variables;
            if let Some(variable) = next["VAR="].as_str().and_then(|name| variables.get_mut(name)) {
                let items = node.get("list").and_then(Json::as_object).into_iter().flat_map(Map::keys);
                let named = node.get("origins").and_then(Json::as_array).into_iter().flatten().filter_map(Json::as_str);
                let origins: BTreeSet<_> = items.filter_map(|item| item.split('.').next()).chain(named).collect();
                variable.origins = origins.into_iter().map(str::to_owned).collect();
            }
        }
        Ok(())
    }

    fn container(&mut self, container: &mut Json, path: &str, step: &str) -> Result<(), Diagnostic> {
        let outer_scope = self.scope.clone();
        if self.prepared.story.knots.contains_key(path) {
            self.scope = path.into();
        }
        self.name_counter(container, path, step);
        for (step, child) in children(container) {
            self.container(child, &format!("{path}.{step}"), &step)?;
        }
        let content = container.as_array_mut().and_then(|all| all.split_last_mut()).map(|(_, content)| content);
        let content = content.unwrap_or_default();
        for index in 0..content.len() {
            if let Some(number) = place_number(&content[index])
                && let Some([start, mark, end]) = content.get_mut(index.saturating_sub(1)..index + 2)
            {
                (*start, *end) = (json!("nop"), json!("nop"));
                *mark = json!(["ev", number, call("weft_at", 1), "pop", "/ev", null]);
            } else if let Some(replacement) = self.instruction(&content[index])? {
                content[index] = replacement;
            }
        }
        self.scope = outer_scope;
        Ok(())
    }

    fn instruction(&self, node: &Json) -> Result<Option<Json>, Diagnostic> {
        // In a choice, the compiler turns logic that it cannot read into text. No other text has a brace.
        if let Some(unread) = node.as_str().filter(|text| text.contains('{')) {
            let mut samples = self.prepared.collector.samples.iter().filter(|sample| sample.scope == self.scope);
            let is_it =
                |line: &str| line.split_once(" = ").is_some_and(|(_, code)| unread.contains(&format!("{{{code}")));
            let text = "the logic in this choice's braces is incomplete".to_owned();
            return Err(match samples.find(|sample| is_it(&sample.line)) {
                Some(sample) => sample.place.error(text),
                None => self.error("", text),
            });
        }
        let Some(members) = node.as_object() else { return Ok(node.as_str().and_then(guarded)) };
        self.check(members)?;
        if node["temp="] == DISCARD {
            return Ok(Some(json!("pop")));
        }
        let name = node["x()"].as_str().unwrap_or_default();
        let Some(function) = StoryFunction::named(name) else { return Ok(None) };
        let count = node["exArgs"].as_u64().unwrap_or(0);
        if !function.takes(count) {
            return Err(self.error(name, format!("`{name}` is written as {}", function.example())));
        }
        // The story stops between the two calls, while the game works out the answer.
        Ok(Some(json!([call(name, count), "pop", call("weft_answer", 0), null])))
    }

    fn check(&self, node: &Map<String, Json>) -> Result<(), Diagnostic> {
        let text = |key: &str| node.get(key).and_then(Json::as_str);
        let story = &self.prepared.story;
        let assigned = text("VAR=").filter(|_| node.contains_key("re"));
        let target = ["->", "->t->", "f()", "^->", "CNT?"].into_iter().find_map(text);
        let is_variable = node.contains_key("var");
        if let Some(name) = text("VAR?").or(assigned).or(text("^var")).or(target.filter(|_| is_variable))
            && !self.globals.contains(name)
            && !self.locals.contains(name)
        {
            let near = match name {
                "key" => "; to show the control of an action, escape the braces: `\\{key:jump\\}`".into(),
                _ => suggestion(name, self.globals.iter().chain(&self.locals).chain(story.knots.keys())),
            };
            return Err(self.error(name, format!("there is no variable `{name}`{near}")));
        }
        if let Some(name) = assigned.filter(|name| self.prepared.constants.contains(*name)) {
            return Err(self.error(name, format!("`{name}` is a constant, so it cannot change")));
        }
        let first_step = target.filter(|_| !is_variable).and_then(|path| path.split('.').next());
        if let Some(name) = first_step.filter(|step| !step.is_empty() && step.parse::<usize>().is_err())
            && !story.knots.contains_key(name)
        {
            let functions =
                story.own_functions.iter().map(Name::as_str).chain(StoryFunction::ALL.map(|(name, _)| name));
            if let Some(path) = text("CNT?").filter(|path| path.contains('.')) {
                let text = format!("there is no knot `{name}`; a field of the game is read as get(\"{path}\")");
                return Err(self.error(path, text));
            }
            let text = match text("f()") {
                Some(_) => format!("there is no function `{name}`{}", suggestion(name, Vec::from_iter(functions))),
                None => format!("there is no knot `{name}` to go to from here{}", suggestion(name, story.entries())),
            };
            return Err(self.error(name, text));
        }
        let mut items = node.get("list").and_then(Json::as_object).into_iter().flat_map(Map::keys);
        match items.find(|item| !story.list_items.contains_key(item.as_str())) {
            Some(item) => Err(self.error(item, format!("`{item}` stands in brackets as an item, and no list has it"))),
            None => Ok(()),
        }
    }

    /// An error at the first line that has `name` in its logic, in the knot in hand if it can be.
    fn error(&self, name: &str, text: String) -> Diagnostic {
        let samples = self.prepared.collector.samples.iter();
        let has_name =
            |line: &str| line.split(|letter| !is_name_char(letter) && letter != '.').any(|word| word == name);
        let found = samples
            .filter(|sample| has_name(&sample.line))
            .min_by_key(|sample| (sample.line.starts_with("VAR "), sample.scope != self.scope));
        let top = || StoryPlace { file: self.prepared.story.files[0].clone(), line: 1 };
        found.map_or_else(top, |sample| sample.place.clone()).error(text)
    }

    /// A path holds indices, which an edit shifts. So a count is saved under its knot and its label or its words.
    fn name_counter(&mut self, container: &Json, path: &str, step: &str) {
        let is_counted = container.as_array().and_then(|all| all.last()?.get("#f")).is_some();
        if !is_counted || step.starts_with("g-") {
            return;
        }
        let prepared = &mut *self.prepared;
        let phrases = &prepared.collector.phrases;
        let key_from = |first: usize| {
            let mut of_line = phrases.iter().skip(first).take_while(|phrase| phrase.place == phrases[first].place);
            of_line.find(|phrase| phrase.speaker.is_none()).map(|phrase| phrase.key.clone())
        };
        let own = if step.starts_with("c-") {
            let choice = find_within(container, &mut place_number).and_then(|number| prepared.choices.get(&number));
            let name = choice.and_then(|choice| choice.clone().map_or_else(key_from, Some));
            format!("*{}", name.unwrap_or_default())
        } else if step.parse::<usize>().is_ok() {
            let first_key = find_within(container, &mut |node| match story_pieces(node.as_str()?).get(1)? {
                StoryPiece::Segment { phrase, .. } => key_from(*phrase),
                StoryPiece::Value(_) => None,
            });
            format!("~{}", first_key.unwrap_or_default())
        } else if self.scope == path {
            String::new()
        } else {
            format!(":{step}")
        };
        let story = &mut prepared.story;
        let file = prepared.knot_assets.get(&self.scope).unwrap_or(&story.files[0]).clone();
        let base = format!("{}{own}", self.scope);
        let numbered = (2..).map(|number| format!("{base}#{number}"));
        let free = std::iter::once(base.clone()).chain(numbered).find(|name| !story.counter_paths.contains_key(name));
        let name = free.unwrap_or_default();
        story.counter_paths.insert(name.clone(), path.into());
        story.counters.insert(path.into(), (file, name));
    }
}
