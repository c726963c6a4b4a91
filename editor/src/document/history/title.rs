//! What History shows for a step.

/// The words of a step. They may change during its gesture, unlike the label by which edits join the step.
pub struct StepTitle {
    pub text: String,
    /// The value that the gesture began with, in words, once it has changed one.
    first_value: Option<Option<String>>,
}

impl StepTitle {
    pub(super) fn new(label: &str) -> Self {
        Self { text: label.into(), first_value: None }
    }

    /// Tells of the change of a value, from where the gesture began.
    pub fn tell_change(&mut self, what: String, from: Option<String>, to: Option<String>) {
        self.text = match (self.first_value.get_or_insert(from), to) {
            (Some(from), Some(to)) => format!("{what} {from} to {to}"),
            (None, Some(to)) => format!("{what} to {to}"),
            (_, None) => what,
        };
    }
}
