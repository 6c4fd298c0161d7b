//! A worksheet followed by its solutions, as one HTML page.

use maud::{Html, html};

use crate::answer::AnswerFormat;
use crate::document::{SymbolTracker, Text, text};
use crate::pack::QuestionInstance;
use crate::question::{Part, Question};
use crate::render::{render_html, render_html_page, render_inline_html};

pub struct Worksheet {
    title: String,
    seed: u64,
    questions: Vec<Html>,
    solutions: Vec<Html>,
    total_marks: usize,
}

impl Worksheet {
    pub fn new(title: String, seed: u64) -> Self {
        Self {
            title,
            seed,
            questions: Vec::new(),
            solutions: Vec::new(),
            total_marks: 0,
        }
    }

    pub fn add_question(&mut self, instance: &QuestionInstance) {
        let number = self.question_count() + 1;
        // The solution's legends omit the symbols that the question's legend has defined.
        let mut symbols = SymbolTracker::default();
        self.total_marks += instance.question.total_marks();
        self.questions
            .push(render_question(instance, number, &mut symbols));
        self.solutions
            .push(render_solution(instance, number, &mut symbols));
    }

    pub fn question_count(&self) -> usize {
        self.questions.len()
    }

    pub fn into_html(self) -> String {
        let marks = text!(
            ", for {}",
            Text::format_count_with_noun(self.total_marks, "mark")
        )
        .include_if(self.total_marks > 0);
        let body = html! {
            h1 { (self.title) }
            p {
                (Text::format_count_with_noun(self.question_count(), "question")) (marks)
                ". The solutions follow on a new page."
            }
            p.blank { "Name" }
            @for question in &self.questions { (question) }
            div.solutions {
                h1 { "Solutions" }
                p { (self.title) }
                @for solution in &self.solutions { (solution) }
                footer {
                    "Made by agent-tutor " (env!("CARGO_PKG_VERSION"))
                    " with --seed " (self.seed) "."
                }
            }
        };
        render_html_page(&self.title, body)
    }
}

/// Returns the parts to print, with their indexes. The deferred parts of a self-check are omitted,
/// because on paper the student compares their answer with the solution.
fn list_printable_question_parts(question: &Question) -> Vec<(usize, &Part)> {
    let parts = question.parts.iter().enumerate();
    parts
        .filter(|(_, part)| part.deferred_content.is_none())
        .collect()
}

fn render_question(
    instance: &QuestionInstance,
    number: usize,
    symbols: &mut SymbolTracker,
) -> Html {
    let question = &instance.question;
    let parts = list_printable_question_parts(question);
    let total_marks = question.total_marks();
    let marks_label = text!("{} · ", Text::format_count_with_noun(total_marks, "mark"))
        .include_if(total_marks > 0);
    html! {
        section.question {
            h2 { "Question " (number) " " small { (marks_label) (instance.code) } }
            (render_html(&question.statement))
            @for &(index, part) in &parts {
                @if parts.len() > 1 {
                    (render_html(&question.format_prompt(index)))
                    (render_answer_space(part, Some(part.marks)))
                } @else {
                    (render_html(&part.prompt.to_document()))
                    (render_answer_space(part, None))
                }
            }
            (render_html(&question.build_symbol_legend(symbols)))
        }
    }
}

/// Renders a blank for the answer, followed by `marks` and any hint about the answer's format.
fn render_answer_space(part: &Part, marks: Option<u16>) -> Html {
    let format = &part.prompt.format;
    let format_hint = match format {
        AnswerFormat::Number {
            must_be_evaluated: false,
            ..
        }
        | AnswerFormat::Choice(_)
        | AnswerFormat::FreeText => Text::default(),
        _ => Text::verbatim(format.input_hint()),
    };
    let marks_label =
        marks.map(|marks| text!("[{}]", Text::format_count_with_noun(marks.into(), "mark")));
    let caption = Text::join([format_hint, marks_label.into()], " ");
    let is_multiline = matches!(format, AnswerFormat::FreeText | AnswerFormat::RunSet(_));
    let label = Text::from(part.prompt.label.as_str());
    html! {
        p.blank.roomy[is_multiline] { span { (render_inline_html(&label)) } }
        p.how { (render_inline_html(&caption)) }
    }
}

fn render_solution(
    instance: &QuestionInstance,
    number: usize,
    symbols: &mut SymbolTracker,
) -> Html {
    let question = &instance.question;
    html! {
        section {
            h2 { "Solution " (number) " " small { (instance.code) } }
            @if !question.is_self_check() {
                div.answer {
                    @for (index, _) in list_printable_question_parts(question) {
                        p { (render_inline_html(&format_expected_answer(question, index))) }
                    }
                }
            }
            ol {
                @for step in question.build_steps_with_legends(symbols) {
                    li { (render_html(&step.content)) }
                }
            }
        }
    }
}

fn format_expected_answer(question: &Question, part_index: usize) -> Text {
    let part = &question.parts[part_index];
    let prefix = if part.has_validator() {
        "One right answer: "
    } else {
        "Answer: "
    };
    question.format_part_label(part_index)
        + Text::strong(prefix)
        + part.prompt.format.format_value(&part.prompt.expected)
}
