//! A transaction in the making. Nothing that it does shows unless all of it succeeds.

use std::collections::BTreeMap;
use std::sync::Arc;

use weft_engine::prelude::{FieldSchema, Name, Record, Value};
use weft_engine::tooling::{File, Step, nfc};

use super::model::{Changes, random_id};
use super::{FieldEdit, Model, Scope, Subject, plain};

/// An edit's result, or why it is refused, in words for a designer.
pub type Edited<T = ()> = Result<T, String>;

/// An edit to a running entity. Whoever runs the game decides where it goes.
pub struct LiveEdit {
    pub id: Name,
    pub component: Name,
    pub field: FieldSchema,
    pub edit: FieldEdit,
}

pub struct Draft {
    pub live_edits: Vec<LiveEdit>,
    /// The documents as of the start, or of the last [`Draft::refresh`].
    pub model: Arc<Model>,
    /// Entities that were written without an id, with the one that they have now.
    pub(super) named: BTreeMap<Subject, Subject>,
    /// The files that are being edited as values.
    roots: BTreeMap<Name, (Arc<File>, Value)>,
    /// What `model` does not have yet.
    pending: Changes,
    changes: Changes,
}

impl Draft {
    pub(super) fn new(model: Arc<Model>) -> Self {
        let (named, roots, pending, changes) = Default::default();
        Self { live_edits: Vec::new(), model, named, roots, pending, changes }
    }

    /// Resolves what has been done so far, so that a further step can build on it.
    pub fn refresh(&mut self) {
        self.flush();
        self.pending.retain(|path, file| !is_same(self.model.files.get(path), file.as_ref()));
        if !self.pending.is_empty() {
            self.model = Arc::new(self.model.changed(&self.pending));
            self.changes.append(&mut self.pending);
        }
    }

    pub(super) fn finish(&mut self) -> Changes {
        self.refresh();
        std::mem::take(&mut self.changes)
    }

    fn flush(&mut self) {
        let edited = std::mem::take(&mut self.roots).into_iter();
        let changed = edited.filter(|(_, (file, root))| file.root() != Some(root));
        self.pending.extend(changed.map(|(path, (file, root))| (path, Some(file.edited(root)))));
    }

    pub(super) fn file(&mut self, path: &str) -> Option<Arc<File>> {
        self.flush();
        self.unedited(path)
    }

    fn unedited(&self, path: &str) -> Option<Arc<File>> {
        self.pending.get(&*nfc(path)).cloned().unwrap_or_else(|| self.model.files.get(path).cloned())
    }

    /// Replaces a file, or with `None` deletes it.
    pub(super) fn put(&mut self, path: &str, file: Option<Arc<File>>) {
        let path = Name::from(nfc(path));
        self.roots.remove(&path);
        self.pending.insert(path, file);
    }

    /// The value at a place in a JSON file, to change. Missing members are made.
    pub fn at(&mut self, file: &str, path: &[Step]) -> Edited<&mut Value> {
        if !self.roots.contains_key(file) {
            let found = self.unedited(file).ok_or_else(|| format!("{file} no longer exists"))?;
            let root = found.valid_root().filter(|root| root.as_record().is_some());
            let root = root.ok_or_else(|| format!("{file} is not valid JSON; mend it in a text editor first"))?.clone();
            self.roots.insert(file.into(), (found, root));
        }
        let root = self.roots.get_mut(file).map(|(_, root)| root);
        root.and_then(|root| plain::reach(root, path)).ok_or_else(|| format!("{file} no longer has that"))
    }

    /// Writes a member of the object at `path`, or with `None` takes it out.
    pub fn set_member(&mut self, file: &str, path: &[Step], key: &str, value: Option<Value>) -> Edited {
        let record = plain::record(self.at(file, path)?);
        match value {
            Some(value) => {
                plain::set_before(record, key, value.to_plain(), &["fields", "components", "children", "entities"])
            }
            None => _ = record.remove(key),
        }
        Ok(())
    }

    /// Takes out what stands at `path` if it is an empty object or list, and likewise each of its `levels` parents.
    pub fn prune(&mut self, file: &str, path: &[Step], levels: usize) -> Edited {
        for end in (0..path.len()).rev().take(levels + 1) {
            if let (Step::Key(key), Some(true)) =
                (&path[end], plain::lookup(self.at(file, &[])?, &path[..=end]).map(plain::is_blank))
            {
                self.set_member(file, &path[..end], key, None)?;
            }
        }
        Ok(())
    }

    pub fn file_of(&self, scope: &Scope) -> Edited<Name> {
        self.model
            .files_of(scope)
            .first()
            .map(|file| file.path().clone())
            .ok_or_else(|| match scope {
                Scope::Live => "Only values can be changed in the running game. The inspector's pencil leads to the entity as it is written".into(),
                _ => format!("`{scope}` no longer exists"),
            })
    }

    /// The subject under an id that lasts. One that was written without an id gets one.
    pub fn lasting(&mut self, subject: &Subject) -> Edited<Subject> {
        if subject.id.starts_with('@') {
            self.site(subject, None)?;
        }
        Ok(renamed(&self.named, subject))
    }

    /// The file and place of the layer that an edit to `subject`, or to one of its components, goes to.
    pub(super) fn site(&mut self, subject: &Subject, component: Option<&str>) -> Edited<(Name, Vec<Step>)> {
        if let Some((parent, name)) = subject.as_part() {
            let (file, path) = self.site(&parent, None)?;
            return Ok((file, [path, plain::steps(["children", name])].concat()));
        }
        let Scope::World(world) = &subject.scope else {
            // An edit beneath an add-on's value would not show.
            let writes =
                |file: &&Arc<File>| component.and_then(|name| file.root()?.get("components")?.get(name)).is_some();
            let topmost = self.model.files_of(&subject.scope).iter().rfind(writes).map(|file| file.path().clone());
            return Ok((topmost.map_or_else(|| self.file_of(&subject.scope), Ok)?, Vec::new()));
        };
        let (model, id) = (self.model.clone(), renamed(&self.named, subject).id);
        let source =
            model.worlds.get(world).and_then(|world| world.source_of(&id).or_else(|| world.source_of(&subject.id)));
        let (file, place) = source.map_or_else(
            || self.file_of(&subject.scope).map(|file| (file, 0)),
            |(file, place)| Ok((file.path().clone(), place)),
        )?;
        let entries = plain::items(self.at(&file, &plain::steps(["entities"]))?);
        let has_id = |entry: &Value| entry.get("id").and_then(Value::as_text) == Some(&id);
        let place = match entries.get_mut(place) {
            Some(entry) if has_id(entry) => place,
            Some(entry) if id.starts_with('@') && source.is_some() => {
                let id = random_id();
                plain::set_before(plain::record(entry), "id", Value::Text(id.clone()), &ENTRY_ORDER);
                self.named.insert(subject.clone(), subject.scope.subject(&id));
                place
            }
            _ => entries.iter().position(has_id).ok_or_else(|| format!("`{subject}` no longer exists"))?,
        };
        Ok((file, vec!["entities".into(), place.into()]))
    }

    pub(super) fn layer(&mut self, subject: &Subject) -> Edited<&mut Record> {
        let (file, path) = self.site(subject, None)?;
        Ok(plain::record(self.at(&file, &path)?))
    }

    /// Writes one of an entity's own keys, such as `name` or `type`, in its usual place.
    pub fn set_key(&mut self, subject: &Subject, key: &str, value: Option<Value>) -> Edited {
        let later =
            ENTRY_ORDER.iter().position(|known| *known == key).map_or(&[][..], |place| &ENTRY_ORDER[place + 1..]);
        match (self.layer(subject)?, value) {
            (layer, Some(value)) => plain::set_before(layer, key, value.to_plain(), later),
            (layer, None) => _ = layer.remove(key),
        }
        self.tidy(subject)
    }

    /// Takes out what an edit has left empty, so that reverting an override leaves no trace.
    pub(super) fn tidy(&mut self, subject: &Subject) -> Edited {
        let (file, path) = self.site(subject, None)?;
        for key in ["tags", "components", "children"] {
            self.prune(&file, &[&path[..], &[key.into()]].concat(), 0)?;
        }
        match subject.as_part() {
            Some((parent, _)) if self.model.layers(subject).is_inherited_part() => {
                self.prune(&file, &path, 0)?;
                self.tidy(&parent)
            }
            _ => Ok(()),
        }
    }
}

pub(super) const ENTRY_ORDER: [&str; 9] =
    ["id", "extends", "type", "name", "parent", "order", "tags", "components", "children"];

/// `subject`, with the id that its instance has been given, if any.
pub(super) fn renamed(named: &BTreeMap<Subject, Subject>, subject: &Subject) -> Subject {
    let whole = subject.whole();
    named
        .get(&whole)
        .map_or_else(|| subject.clone(), |new| new.scope.subject(&subject.id.replacen(whole.id.as_str(), &new.id, 1)))
}

/// Whether two versions of a file are the very same, or both absent.
pub(super) fn is_same(one: Option<&Arc<File>>, other: Option<&Arc<File>>) -> bool {
    one.map(Arc::as_ptr) == other.map(Arc::as_ptr)
}
