//! Moodle XML, with one category for each template.
//!
//! A question of one part is `numerical` or `multichoice`. One of several parts is `cloze`, whose
//! answers are written into its text.

mod field;
mod html;

use std::io;

use indexmap::IndexMap;
use itertools::Itertools;
use maud::{Html, html};
use quick_xml::Writer;
use quick_xml::events::{BytesCData, BytesDecl, BytesText, Event};

use self::field::{MoodleAnswer, MoodleAnswerField};
use self::html::to_moodle_html;
use crate::document::{Document, SymbolTracker, Text, text};
use crate::pack::QuestionInstance;
use crate::question::{Part, Question};
use crate::render::render_html;

type XmlWriter = Writer<Vec<u8>>;

/// The XML of the questions so far, by category.
#[derive(Default)]
pub struct MoodleQuiz(IndexMap<String, XmlWriter>);

impl MoodleQuiz {
    /// Returns the reason why Moodle cannot mark `question` as the tutor does, if there is one.
    pub fn find_unsupported_reason(question: &Question) -> Option<String> {
        question
            .parts
            .iter()
            .find_map(|part| MoodleAnswerField::from_part(part).err())
    }

    /// Returns whether `question` has follow-through marks, which Moodle does not award.
    pub fn has_follow_through_marks(question: &Question) -> bool {
        question.parts.len() > 1 && question.parts.iter().any(Part::has_follow_through)
    }

    /// The error is the message of [`Self::find_unsupported_reason`].
    pub fn add_question(&mut self, instance: &QuestionInstance) -> Result<(), String> {
        let fields: Vec<_> = instance
            .question
            .parts
            .iter()
            .map(MoodleAnswerField::from_part)
            .try_collect()?;
        let category = format!(
            "$course$/top/{}/{}",
            instance.template.pack_id, instance.template.id
        );
        let xml = self
            .0
            .entry(category)
            .or_insert_with(|| Writer::new_with_indent(Vec::new(), ' ', 2));
        write_question_element(xml, instance, &fields).map_err(|error| error.to_string())
    }

    pub fn into_xml(self) -> io::Result<Vec<u8>> {
        let mut xml = Writer::new_with_indent(Vec::new(), ' ', 2);
        xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
        xml.create_element("quiz").write_inner_content(|xml| {
            for (category, questions) in self.0 {
                xml.create_element("question")
                    .with_attribute(("type", "category"))
                    .write_inner_content(|xml| {
                        write_plain_text_element(xml, "category", &category)
                    })?;
                xml.get_mut().push(b'\n');
                xml.get_mut().extend(questions.into_inner());
            }
            Ok(())
        })?;
        let mut bytes = xml.into_inner();
        bytes.push(b'\n');
        Ok(bytes)
    }
}

fn write_leaf_element(xml: &mut XmlWriter, name: &str, content: &str) -> io::Result<()> {
    let escaped = quick_xml::escape::partial_escape(content);
    xml.create_element(name)
        .write_text_content(BytesText::from_escaped(escaped))
        .map(drop)
}

fn write_plain_text_element(xml: &mut XmlWriter, name: &str, text: &str) -> io::Result<()> {
    xml.create_element(name)
        .write_inner_content(|xml| write_leaf_element(xml, "text", text))
        .map(drop)
}

fn write_html_element(xml: &mut XmlWriter, name: &str, html: &str) -> io::Result<()> {
    let element = xml.create_element(name).with_attribute(("format", "html"));
    element
        .write_inner_content(|xml| write_cdata_text(xml, html))
        .map(drop)
}

/// Outside CDATA, Moodle's parser drops any white space between two escaped tags. `html` cannot
/// hold `]]>`, because every `>` in its text is escaped.
fn write_cdata_text(xml: &mut XmlWriter, html: &str) -> io::Result<()> {
    xml.create_element("text")
        .write_cdata_content(BytesCData::new(html))
        .map(drop)
}

/// `fields` has one entry for each part of the question.
fn write_question_element(
    xml: &mut XmlWriter,
    instance: &QuestionInstance,
    fields: &[MoodleAnswerField],
) -> io::Result<()> {
    let question = &instance.question;
    let mut symbols = SymbolTracker::default();
    let question_html = render_statement_and_prompts(question, fields, &mut symbols);
    let solution_html = render_solution(question, &mut symbols);
    let question_type = match fields {
        [field] if field.is_numeric() => "numerical",
        [_] => "multichoice",
        _ => "cloze",
    };
    let element = xml
        .create_element("question")
        .with_attribute(("type", question_type));
    element.write_inner_content(|xml| {
        write_plain_text_element(xml, "name", &instance.code.to_string())?;
        write_html_element(xml, "questiontext", &question_html)?;
        write_html_element(xml, "generalfeedback", &solution_html)?;
        if let [field] = fields {
            write_leaf_element(xml, "defaultgrade", &question.total_marks().to_string())?;
            write_single_part_answers(xml, field)?;
        }
        for hint in &question.hints {
            write_html_element(xml, "hint", &to_moodle_html(render_html(hint)))?;
        }
        Ok(())
    })?;
    Ok(())
}

/// Returns the statement, each part's prompt and cloze code, and the symbol legend.
fn render_statement_and_prompts(
    question: &Question,
    fields: &[MoodleAnswerField],
    symbols: &mut SymbolTracker,
) -> String {
    let mut output = to_moodle_html(render_html(&question.statement));
    for (index, (part, field)) in question.parts.iter().zip(fields).enumerate() {
        let prompt = part
            .prompt
            .stem
            .clone()
            .with_prefix(question.format_part_label(index))
            .with_paragraph(field.describe_required_number_format());
        output += &to_moodle_html(render_html(&prompt));
        if fields.len() > 1 {
            let cloze_code = Html::from_already_escaped(field.to_cloze_code(part.marks));
            output += &html! { p { (cloze_code) } }.into_string();
        }
    }
    let legend = render_html(&question.build_symbol_legend(symbols));
    output + &to_moodle_html(html! { small { (legend) } })
}

fn render_solution(question: &Question, symbols: &mut SymbolTracker) -> String {
    to_moodle_html(html! {
        ol {
            @for step in question.build_steps_with_legends(symbols) {
                li { (render_html(&step.content)) }
            }
        }
        (render_html(&describe_multi_part_mistakes(question)))
    })
}

/// Writes the answers of a question that has one part.
fn write_single_part_answers(xml: &mut XmlWriter, field: &MoodleAnswerField) -> io::Result<()> {
    if !field.is_numeric() {
        write_leaf_element(xml, "single", "true")?;
        // The solution may refer to an option by its letter.
        write_leaf_element(xml, "shuffleanswers", "false")?;
        write_leaf_element(xml, "answernumbering", "abc")?;
    }
    for answer in &field.answers {
        write_answer_element(xml, field, answer)?;
    }
    Ok(())
}

fn write_answer_element(
    xml: &mut XmlWriter,
    field: &MoodleAnswerField,
    answer: &MoodleAnswer,
) -> io::Result<()> {
    let fraction = if answer.is_correct { "100" } else { "0" };
    let format = if field.is_numeric() {
        "moodle_auto_format"
    } else {
        "html"
    };
    let attributes = [("fraction", fraction), ("format", format)];
    let element = xml.create_element("answer").with_attributes(attributes);
    element.write_inner_content(|xml| {
        write_cdata_text(xml, &field.format_answer(answer))?;
        write_html_element(xml, "feedback", &answer.render_feedback())?;
        if let Some(tolerance) = field.format_tolerance() {
            write_leaf_element(xml, "tolerance", &tolerance)?;
        }
        Ok(())
    })?;
    Ok(())
}

/// Moodle marks each part separately, so a mistake that spans parts is described in the solution.
fn describe_multi_part_mistakes(question: &Question) -> Document {
    let mut document = Document::new();
    for mistake in &question.multi_part_mistakes {
        if !question.can_detect_mistake_kind(&mistake.kind) {
            continue;
        }
        let answers = question.parts[mistake.first_part_index..]
            .iter()
            .zip(&mistake.values)
            .map(|(part, value)| part.prompt.format.format_value(value));
        let answers = Text::join(answers, " and then ");
        document =
            document.with_paragraph(text!("If you answered {}: {}", answers, &mistake.feedback));
    }
    document
}
