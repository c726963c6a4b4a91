//! Duplicates types, worlds, components and assets within their project.

use weft_engine::content::split_addon;

use super::part::{ProjectPart, TakenNames};
use super::references::check_parses;
use super::renamed::{FileToCopy, NewNames};
use crate::document::edits::Draft;
use crate::document::error::{Edited, TransferError};
use crate::document::mentions::Symbol;

impl Draft {
    /// Copies each symbol under a free name, with its files in the add-ons. Where the originals name themselves or each
    /// other, the copies name the copies. Returns the copies.
    pub fn duplicate_symbols(&mut self, symbols: &[Symbol]) -> Edited<Vec<Symbol>> {
        let model = self.model.clone();
        let mut taken = TakenNames::of(&model);
        let mut names = NewNames::new();
        let mut copies = Vec::new();
        let mut originals = Vec::new();
        for (symbol, part) in symbols.iter().filter_map(|symbol| Some((symbol, ProjectPart::of_symbol(symbol)?))) {
            let mut files = part.ready_made_files(&model);
            if files.is_empty() {
                model.check_owned(symbol)?;
                files = model.own_files(symbol);
            }
            let free = part.numbered().skip(1).find(|copy| taken.is_free(&model, copy));
            let copy = free.ok_or_else(|| TransferError::NoFreeName(part.name.clone()))?;
            taken.insert(&copy);
            copies.extend(copy.symbol());
            names.insert(part.clone(), copy.name);
            originals.extend(files.into_iter().map(|file| (part.clone(), file)));
        }
        for (part, file) in originals {
            check_parses(&file)?;
            let model = model.with_addon(split_addon(file.path()).0);
            let copy = FileToCopy::new(&model, file).copy(&model, &part, &names)?;
            self.put(&copy.path().clone(), Some(copy));
        }
        Ok(copies)
    }
}
