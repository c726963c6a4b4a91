//! `weft test`.

use std::sync::Arc;

use weft_engine::prelude::{Diagnostic, Game, Program, Saves, Start};
use weft_engine::tooling::{File, Runner, suggestion};

use super::{Failure, say};

/// Returns whether all passed. A name may also be a folder of playtests.
pub fn test(program: &Arc<Program>, names: &[String]) -> Result<bool, Failure> {
    program.diagnostics.iter().for_each(|diagnostic| eprintln!("{diagnostic}"));
    if program.has_errors() {
        return Err(Failure::Other("no playtest was run, because of the errors above".into()));
    }
    let all = program.playtests();
    let selects = |wanted: &str, name: &str| {
        name.strip_prefix(wanted.trim_end_matches(".json").trim_end_matches('/'))
            .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    };
    if let Some(unknown) = names.iter().find(|wanted| !all.keys().any(|name| selects(wanted, name))) {
        return Err(Failure::WrongCall(format!("there is no playtest `{unknown}`{}", suggestion(unknown, all.keys()))));
    }
    let (mut passed, mut failed) = (0, 0);
    for (name, file) in
        all.iter().filter(|(name, _)| names.is_empty() || names.iter().any(|wanted| selects(wanted, name)))
    {
        let faults = play(program, file);
        say(format_args!("{} {name}", if faults.is_empty() { "ok  " } else { "FAIL" }));
        faults.iter().for_each(|fault| say(format_args!("     {fault}")));
        *if faults.is_empty() { &mut passed } else { &mut failed } += 1;
    }
    say(format_args!("{passed} passed, {failed} failed"));
    Ok(failed == 0)
}

/// All that makes the playtest fail: errors in its file, expectations that do not hold, and scripts that fail.
fn play(program: &Arc<Program>, file: &File) -> Vec<String> {
    let errors = |diagnostics: &[Diagnostic]| -> Vec<String> {
        diagnostics.iter().for_each(|diagnostic| eprintln!("{diagnostic}"));
        diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).map(Diagnostic::to_string).collect()
    };
    let (playtest, diagnostics) = program.read_playtest(file);
    let mut faults = errors(&diagnostics);
    match Game::new(program, &Start::from(&playtest)) {
        Ok(game) if faults.is_empty() => {
            let mut runner = Runner::new(game, Saves::default(), Some(playtest));
            faults.extend(runner.play_through().iter().map(ToString::to_string));
            let outbox = runner.game.take_outbox();
            outbox.log.iter().for_each(|line| eprintln!("{line}"));
            faults.extend(errors(&outbox.diagnostics));
        }
        Ok(_) => {}
        Err(error) => faults.push(error.to_string()),
    }
    faults
}
