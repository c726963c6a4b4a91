//! The Languages menu: keys, languages, their CSV files, and the language that is shown.

use lucide_icons::Icon;
use weft_engine::content::PSEUDO_LANGUAGE;

use super::Action;
use crate::flows::translations;
use crate::workspace::{Command, Panel, Workspace};

const SHOW: Action = Action::new("Show the translations", Icon::Languages, |workspace| {
    workspace.send(Command::Show(Panel::Translations))
});
pub const NEW_KEY: Action = Action::new("New key", Icon::Plus, translations::ask_new_key);
pub const NEW_LANGUAGE: Action = Action::new("New language", Icon::Globe, translations::ask_new_language);
pub const EXPORT: Action =
    Action::new("Export translations as CSV", Icon::FileOutput, |workspace| translations::ask_export(workspace, None));
pub const IMPORT: Action = Action::new("Import translations from CSV", Icon::FileInput, translations::ask_import);
const STRETCH: Action = Action::new("Show a stretched fake language", Icon::MoveHorizontal, |workspace| {
    let code = if is_stretched(workspace) { "" } else { PSEUDO_LANGUAGE };
    translations::preview(workspace, code);
})
.checked_when(is_stretched);
const NEXT: Action = Action::new("Show the next language", Icon::ArrowRight, show_next)
    .when(|workspace| workspace.project().model().translations().languages().len() > 1);

pub(super) const MENU: &[&[Action]] = &[&[SHOW, NEW_KEY, NEW_LANGUAGE], &[EXPORT, IMPORT], &[NEXT, STRETCH]];

fn is_stretched(workspace: &Workspace) -> bool {
    workspace.views().language == PSEUDO_LANGUAGE
}

fn show_next(workspace: &mut Workspace) {
    let model = workspace.model();
    let shown = model.translations().shown(&workspace.views().language);
    let mut later = model.translations().languages().iter().skip_while(|language| language.code != shown).skip(1);
    let code = later.next().map(|language| language.code.clone()).unwrap_or_default();
    translations::preview(workspace, &code);
    workspace.shell_mut().show_info(model.language_label(&model.translations().shown(&code)));
}
