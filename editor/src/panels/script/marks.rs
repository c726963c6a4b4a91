//! The problems of a script, at their places in the text as it is shown. A problem was found in some earlier version
//! of the text, so it follows its line, and is left out once that line has changed.

use std::ops::Range;
use std::sync::Arc;

use egui::Color32;
use lucide_icons::Icon;
use weft_engine::content::ProjectFile;
use weft_engine::prelude::{Diagnostic, Name};

use super::syntax::SyntaxCache;
use crate::document::{LineMap, TextBuffer};
use crate::play::script_in;
use crate::theme::ThemeColors;
use crate::workspace::{ScriptBuffer, Workspace};

/// A problem with the text to underline.
pub(super) struct ProblemMark {
    pub line: usize,
    pub range: Range<usize>,
    pub problem: Diagnostic,
}

impl ProblemMark {
    pub fn icon(&self, colors: &ThemeColors) -> (Icon, Color32) {
        if self.problem.is_error() { (Icon::CircleX, colors.error) } else { (Icon::TriangleAlert, colors.warning) }
    }
}

/// A problem, and the version of the script that has it.
type VersionedProblem = (Diagnostic, Arc<ProjectFile>);

#[derive(Default)]
pub(super) struct ProblemMarks {
    /// The faults of Play, each with the version that the game ran when the fault first showed.
    faults: Vec<VersionedProblem>,
    /// The problems and the revision that `marks` were made from.
    problems: Vec<VersionedProblem>,
    revision: u64,
    /// By line, the worst first.
    marks: Vec<ProblemMark>,
}

impl ProblemMarks {
    /// A new Play may meet the same fault in another version.
    pub fn forget_cleared_faults(&mut self, workspace: &Workspace) {
        self.faults.retain(|(fault, _)| workspace.play().console().diagnostics.contains(fault));
    }

    pub fn update(&mut self, workspace: &Workspace, path: &Name, buffer: &ScriptBuffer, syntax: &SyntaxCache) {
        let played = workspace.play().run().and_then(|run| script_in(run.game().program(), path));
        for fault in workspace.play().console().diagnostics.iter().filter(|fault| fault.file == *path) {
            if self.faults.iter().all(|(known, _)| known != fault) {
                self.faults.push((fault.clone(), played.unwrap_or(buffer.file()).clone()));
            }
        }
        let found = workspace.content_problems().filter(|problem| problem.file == *path);
        let problems: Vec<_> = found
            .map(|problem| (problem, buffer.file()))
            .chain(self.faults.iter().map(|(fault, version)| (fault, version)))
            .collect();
        let is_same = problems.len() == self.problems.len()
            && problems.iter().zip(&self.problems).all(|(new, old)| *new.0 == old.0 && Arc::ptr_eq(new.1, &old.1));
        if !is_same || self.revision != buffer.text().revision() {
            self.problems = problems.into_iter().map(|(problem, file)| (problem.clone(), file.clone())).collect();
            self.revision = buffer.text().revision();
            self.place(buffer.text(), syntax);
        }
    }

    fn place(&mut self, text: &TextBuffer, syntax: &SyntaxCache) {
        self.marks.clear();
        for group in self.problems.chunk_by(|one, other| Arc::ptr_eq(&one.1, &other.1)) {
            let map = LineMap::new(group[0].1.text().unwrap_or_default(), text.text());
            for (problem, _) in group {
                let Some(line) = map.unchanged(problem.line.saturating_sub(1)) else { continue };
                let line = line.min(text.line_count() - 1);
                let range = token_at(text, syntax, text.offset_at(line, problem.column.saturating_sub(1)));
                self.marks.push(ProblemMark { line, range, problem: problem.clone() });
            }
        }
        self.marks.sort_by_key(|mark| (mark.line, mark.problem.severity));
    }

    /// The problems of a line, the worst first.
    pub fn on_line(&self, line: usize) -> &[ProblemMark] {
        let rest = &self.marks[self.marks.partition_point(|mark| mark.line < line)..];
        &rest[..rest.partition_point(|mark| mark.line == line)]
    }

    /// All problems, by line.
    pub fn all(&self) -> &[ProblemMark] {
        &self.marks
    }
}

/// The text, word or sign at an offset, within its line. At the end of a line it is empty.
fn token_at(text: &TextBuffer, syntax: &SyntaxCache, offset: usize) -> Range<usize> {
    let line = text.line_range(text.line_of(offset));
    let token = syntax.span_at(offset).map_or_else(|| text.word_at(offset), |(span, _)| span.clone());
    if token.contains(&offset) {
        token.start.max(line.start)..token.end.min(line.end)
    } else {
        offset..text.text().ceil_char_boundary(offset + 1).min(line.end)
    }
}
