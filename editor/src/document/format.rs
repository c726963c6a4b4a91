//! Puts every content file into the canonical layout and the plain spelling.

use std::collections::BTreeMap;

use weft_engine::prelude::Diagnostic;
use weft_engine::tooling::{File, format};

use super::{Draft, Edited, plain};

impl Draft {
    /// Returns what is wrong with the files that had to be left as they are.
    pub fn format_all(&mut self) -> Edited<Vec<Diagnostic>> {
        let (model, mut respellings, mut faults) = (self.model.clone(), BTreeMap::<_, Vec<_>>::new(), Vec::new());
        model
            .program
            .engine()
            .respellings(&model.files)
            .into_iter()
            .for_each(|(file, path, value)| respellings.entry(file).or_default().push((path, value)));
        for file in model.files.iter().filter(|file| file.role().is_json()) {
            let Some(mut root) = file.valid_root().cloned() else {
                faults.extend_from_slice(file.syntax_errors());
                continue;
            };
            for (path, value) in respellings.remove(file.path()).unwrap_or_default() {
                plain::reach(&mut root, &path).into_iter().for_each(|written| *written = value.clone());
            }
            let text = format(file.edited(root).text().map_err(|fault| fault.to_string())?);
            if let Some(text) = text.filter(|text| file.bytes().is_ok_and(|bytes| **bytes != *text.as_bytes())) {
                self.put(file.path(), Some(File::new(file.path(), text)));
            }
        }
        Ok(faults)
    }
}
