//! Brings files from outside into the project: assets as they are, and other tools' work through an importer.

use std::path::Path;
use std::rc::Rc;

use weft_engine::tooling::File;

use super::{Browse, Dialog, Panel, Request, Workspace};
use crate::document::{Edited, Imported, Kind, Scope, read_outside};

impl Workspace {
    pub fn ask_import_asset(&mut self) {
        let dialog = Dialog::new(
            "Add an asset",
            "A file, or a folder of them. It is copied into the project, and can also be dropped on the window.",
        );
        self.dialog = Some(
            dialog
                .path(Path::new(""), Browse::OpenFile)
                .answer("Add", |workspace, path| workspace.take_file(Path::new(path))),
        );
    }

    pub fn ask_import(&mut self) {
        let dialog = Dialog::new(
            "Import",
            "A file of Tiled, LDtk, Aseprite or TexturePacker. It can also be dropped on the window.",
        );
        self.dialog = Some(
            dialog
                .path(Path::new(""), Browse::OpenFile)
                .answer("Import", |workspace, path| workspace.take_file(Path::new(path))),
        );
    }

    fn take_folder(&mut self, path: &Path) -> Edited {
        let count = self.try_edit("Add assets", |draft| draft.add_asset_folder(path))?;
        self.tell(format!("Images, sounds and fonts added: {count}"));
        self.requests.push(Request::Show(Panel::Assets));
        Ok(())
    }

    pub fn take_file(&mut self, path: &Path) -> Edited {
        if path.is_dir() {
            return self.take_folder(path);
        }
        let (bytes, name) = (read_outside(path)?, path.file_name().unwrap_or_default().to_string_lossy().into_owned());
        let file = File::new(&name, &bytes);
        if name.ends_with(".json") && file.root().is_some_and(|root| root.get("ticks").or(root.get("inputs")).is_some())
        {
            return self.open_playtest(&file, None);
        }
        if weft_import::is_importable(path) {
            let (engine, path) = (weft_engine::Engine::from(self.model().program.engine().clone()), path.to_owned());
            self.start_job(
                format!("Importing {name}"),
                move || Imported::read(&engine, &path),
                move |workspace, result| match result {
                    Ok(imported) => workspace.offer_import(name, imported),
                    Err(cause) => workspace.dialog = Some(Dialog::new("Nothing was imported", cause)),
                },
            );
            return Ok(());
        }
        let added = self.try_edit("Add assets", |draft| draft.add_asset("assets", &name, &bytes))?;
        self.inspect(Kind::Asset.named(&added));
        self.requests.push(Request::Show(Panel::Assets));
        Ok(())
    }

    fn offer_import(&mut self, name: String, imported: Imported) {
        let (lines, work) = (imported.clashes(&self.model()), Rc::new((name, imported)));
        let answer = |replaces| {
            let work = work.clone();
            move |workspace: &mut Self, _: &str| workspace.finish_import(&work.0, &work.1, replaces)
        };
        if lines.is_empty() {
            let result = answer(false)(self, "");
            self.report(result);
        } else {
            let dialog = Dialog::new("Replace these files?", "The project has them already, with other content.");
            self.dialog =
                Some(Dialog { lines, ..dialog }.answer("Keep mine", answer(false)).answer("Replace", answer(true)));
        }
    }

    fn finish_import(&mut self, name: &str, imported: &Imported, replaces: bool) -> Edited {
        self.try_edit(&format!("Import {name}"), |draft| draft.import(imported, replaces))?;
        match (
            &imported.world,
            imported.files.iter().find(|file| file.path().starts_with("assets/") && file.path().ends_with(".json")),
        ) {
            (Some(world), _) => {
                self.open(Scope::World(world.clone()));
                self.wants_framing = true;
            }
            (None, Some(asset)) => self.inspect(Kind::Asset.named(asset.path())),
            (None, None) => {}
        }
        let rest =
            if imported.notes.is_empty() { "Nothing was left out." } else { "These did not come in as they were:" };
        let dialog = Dialog::new(format!("Imported {name}"), format!("{}. {rest}", imported.summary));
        self.dialog = Some(Dialog { lines: imported.notes.clone(), ..dialog });
        Ok(())
    }
}
