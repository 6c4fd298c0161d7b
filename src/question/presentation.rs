//! The documents that show a question: its prompts, legend, hints and solution.

use super::{Question, SolutionStep};
use crate::document::{Block, Document, SymbolTracker};

impl Question {
    /// Returns the statement, every prompt, and the legend of symbols that are new to `symbols`.
    pub fn to_document(&self, symbols: &mut SymbolTracker) -> Document {
        self.statement
            .clone()
            .append(self.format_all_prompts())
            .append(self.build_symbol_legend(symbols))
    }

    pub fn format_prompt(&self, part_index: usize) -> Document {
        let text = self.parts[part_index].prompt.to_document();
        text.with_prefix(self.format_part_label(part_index))
    }

    pub fn format_all_prompts(&self) -> Document {
        (0..self.parts.len())
            .map(|part_index| self.format_prompt(part_index))
            .fold(Document::new(), Document::append)
    }

    /// Defines each symbol in the statement, prompts and labels that is new to `symbols`.
    pub fn build_symbol_legend(&self, symbols: &mut SymbolTracker) -> Document {
        symbols.mark_as_defined(&self.withheld_symbols);
        let labels: Vec<_> = self
            .parts
            .iter()
            .map(|part| Document::from(strip_label_arguments(&part.prompt.label)))
            .collect();
        let prompts: Vec<_> = self
            .parts
            .iter()
            .map(|part| part.prompt.to_document())
            .collect();
        symbols.build_legend_for_new_symbols(
            std::iter::once(&self.statement)
                .chain(&prompts)
                .chain(&labels),
        )
    }

    /// Returns the solution steps without their prompts, each with a legend of its new symbols.
    pub fn build_steps_with_legends(&self, symbols: &mut SymbolTracker) -> Vec<SolutionStep> {
        let mut steps = Vec::new();
        for step in &self.solution_steps {
            steps.push(SolutionStep {
                content: symbols.append_legend(step.content.clone()),
                highlights: step.highlights.clone(),
                prompt: None,
                is_key_step: step.is_key_step,
                calculations: step.calculations.clone(),
            });
        }
        if let Some(last_step) = steps.last_mut()
            && !self.withheld_symbols.is_empty()
        {
            let legend = Block::Legend(self.withheld_symbols.clone());
            last_step.content = std::mem::take(&mut last_step.content).with_block(legend);
        }
        steps
    }

    /// Returns the key steps of the solution, or its last step if it has none.
    pub fn build_key_steps_summary(&self) -> Document {
        let mut steps: Vec<_> = self
            .solution_steps
            .iter()
            .filter(|step| step.is_key_step)
            .collect();
        if steps.is_empty() {
            steps.extend(self.solution_steps.last());
        }
        let contents = steps.into_iter().map(|step| step.content.clone());
        contents.fold(Document::new(), Document::append)
    }

    /// Returns the steps of the part's section, up to the last one that has a prompt.
    pub fn guided_steps(&self, part_index: usize) -> &[SolutionStep] {
        let steps = &self.solution_steps[self.section_for_part(part_index).step_range];
        match steps.iter().rposition(|step| step.prompt.is_some()) {
            Some(last_index) => &steps[..=last_index],
            None => &[],
        }
    }

    /// Returns the hint that follows `shown_count` others. The final hint is the first solution
    /// step, or only its prompt if it has one.
    pub fn next_hint(&self, part_index: usize, shown_count: usize) -> Option<Document> {
        let section = self.section_for_part(part_index);
        let hints = &self.hints[section.hint_range];
        if shown_count != hints.len() {
            return hints.get(shown_count).cloned();
        }
        // A solution of one step would give the answer.
        let [first_step, _, ..] = &self.solution_steps[section.step_range] else {
            return None;
        };
        if first_step.is_key_step {
            return None;
        }
        let content = match &first_step.prompt {
            Some(prompt) => prompt.to_document(),
            None => first_step.content.clone(),
        };
        Some(content.with_prefix("The first step: "))
    }
}

/// In a label such as `EU(Ag1)`, the argument is a name and not a symbol.
fn strip_label_arguments(label: &str) -> &str {
    label
        .split_once('(')
        .map_or(label, |(function, _)| function)
}
