//! Reads the files that say how recordings are played.

use std::collections::BTreeMap;
use std::sync::Arc;

use weft_data::draw::SoundCue;
use weft_data::schema::{Field, FieldSchema, FieldType, Name, Value};

use crate::diagnostic::Diagnostic;
use crate::files::ProjectFile;
use crate::json::MemberPart;
use crate::resolve::index::ProjectIndex;
use crate::resolve::reader::ValueReader;

/// Every cue, by path.
pub(crate) fn read_sound_cues(index: &ProjectIndex, diagnostics: &mut Vec<Diagnostic>) -> BTreeMap<Name, SoundCue> {
    let read = |(path, file): (&Name, &Arc<ProjectFile>)| {
        let mut reader = ValueReader::new(file, index);
        let cue = read_file(&mut reader).unwrap_or_default();
        diagnostics.extend(reader.finish());
        (path.clone(), cue)
    };
    index.assets.iter().filter(|(path, _)| SoundCue::is_at(path)).map(read).collect()
}

fn read_file(reader: &mut ValueReader<'_>) -> Option<SoundCue> {
    let FieldType::Record(fields) = SoundCue::field_type() else { return None };
    let root = reader.root(&Vec::from_iter(fields.iter().map(|field| field.name.as_str())));
    let mut values = FieldSchema::defaults(&fields);
    for field in fields.iter().filter(|field| field.name != "files") {
        let read = |reader: &mut ValueReader<'_>, written: &Value| reader.value(field, written, &field.default);
        if let Some(value) = reader.member(&root, &field.name, read) {
            values.set(&field.name, value);
        }
    }
    let files = reader.member(&root, "files", |reader, written| match written {
        Value::Text(_) => Some(vec![reader.parse(written)?]),
        _ => reader.items(written, ValueReader::parse),
    });
    let cue = SoundCue { files: files.unwrap_or_default(), ..SoundCue::from_value(&Value::Record(values))? };
    if cue.paths().next().is_none() && reader.diagnostic_count() == 0 && reader.file().syntax_errors().is_empty() {
        reader.report(Diagnostic::warning("", "this cue is silent until `files` lists a recording"), MemberPart::Value);
    }
    Some(cue)
}
