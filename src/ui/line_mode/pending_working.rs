//! Collects the lines of an answer that is continued over several lines of input.

use crate::notation::MAX_INPUT_CHARACTERS;

#[derive(Default)]
pub(super) struct PendingWorking {
    /// Each line is followed by a newline.
    text: String,
    line_count: usize,
}

impl PendingWorking {
    /// Text that is already too long to parse does not grow any further.
    pub fn push_line(&mut self, line: &str) {
        if self.text.chars().nth(MAX_INPUT_CHARACTERS + 1).is_none() {
            self.text.extend([line, "\n"]);
        }
        self.line_count += 1;
    }

    /// Returns `None` unless an answer is being continued.
    pub fn format_continuation_prompt(&self) -> Option<String> {
        let line_number = self.line_count + 1;
        (line_number > 1).then(|| format!("  line {line_number} [or a blank line to finish]"))
    }

    pub fn is_empty(&self) -> bool {
        self.line_count == 0
    }

    /// Returns the collected lines followed by `last_line`, and clears them.
    pub fn take_text(&mut self, last_line: &str) -> String {
        if self.is_empty() {
            return last_line.into();
        }
        let text = std::mem::take(self).text + last_line;
        text.trim_end().into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_blank_last_line_adds_nothing() {
        let mut working = PendingWorking::default();
        working.push_line("p = 0.4;");
        assert_eq!(working.take_text(" "), "p = 0.4;");
        assert!(working.is_empty());
    }

    #[test]
    fn the_text_is_bounded_but_still_exceeds_the_input_limit() {
        let mut working = PendingWorking::default();
        for _ in 0..MAX_INPUT_CHARACTERS {
            working.push_line("1 +");
        }
        let length = working.take_text("").len();
        assert!((MAX_INPUT_CHARACTERS + 1..MAX_INPUT_CHARACTERS + 8).contains(&length));
    }
}
