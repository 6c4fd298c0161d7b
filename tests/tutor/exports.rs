//! Tests the export of HTML worksheets and Moodle XML.

use agent_tutor::answer::AnswerValue;
use agent_tutor::export::MoodleQuiz;
use agent_tutor::model::Number;
use agent_tutor::notation::format_rounded_decimal;
use agent_tutor::pack::{Pack, QuestionInstance};
use itertools::Itertools;
use roxmltree::{Document, Node};

use crate::support::manual::read_manual_pack;
use crate::support::{TestDirectory, assert_contains, assert_not_contains};

/// A pack whose displayed fields contain HTML, Moodle cloze syntax and control characters.
const PACK_WITH_MARKUP: &str = r#"
title = "<script>alert(1)</script>"
[worlds.w]
story = "<img src=x> ]]> {1:SA:=x} \u001b[31m"
start = "e0"
transitions."e0 a0" = { e1 = 0.4, e2 = 0.6 }
utility = { e1 = 8, e2 = 2 }
agents."<u>" = { e0 = "a0" }
[[questions]]
id = "eu"
ask = "expected-utility"
world = "w"
show = "tree"
[[questions]]
id = "pick"
ask = "choice"
prompt = "<script>x</script> & \u0000 \uFFFF"
options = ["<img src=y> one", "two"]
answer = "two"
working = ["</li><img src=z>"]
"#;

/// Returns the text of the descendant of `node` at `path`, or "" if there is none.
fn get_text<'d>(node: Node<'d, '_>, path: &str) -> &'d str {
    let descendant = path.split('/').try_fold(node, |parent, tag_name| {
        parent.children().find(|child| child.has_tag_name(tag_name))
    });
    descendant.and_then(|node| node.text()).unwrap_or_default()
}

fn export_worksheet(directory: &TestDirectory, seed: u64, file_name: &str) -> String {
    let command_line = format!("export --format html --count 130 --seed {seed} --out {file_name}");
    directory.run_expecting_success(&command_line, "");
    directory.read_file(file_name)
}

#[test]
fn a_worksheet_is_deterministic_and_self_contained() {
    let directory = TestDirectory::new();
    let html = export_worksheet(&directory, 5, "1.html");
    let same_seed_html = export_worksheet(&directory, 5, "2.html");
    let other_seed_html = export_worksheet(&directory, 6, "3.html");
    assert!(
        html == same_seed_html,
        "seed 5 gave two different worksheets"
    );
    assert!(
        html != other_seed_html,
        "seeds 5 and 6 gave the same worksheet"
    );
    assert_contains(&html, "<svg");
    assert_contains(&html, "<var>e</var><sub>0</sub>");
    for external_reference in ["//", "src=", "href=", "url(", "<script"] {
        assert_not_contains(&html, external_reference);
    }
    assert!(html.find("Question 130").unwrap() < html.find("Solution 1 ").unwrap());
}

#[test]
fn markup_in_a_pack_is_escaped() {
    let directory = TestDirectory::with_file("p.toml", PACK_WITH_MARKUP);
    directory.run_expecting_success("export --pack p.toml --format html --out p.html", "");
    directory.run_expecting_success("export --pack p.toml --format moodle --out p.xml", "");
    let xml = directory.read_file("p.xml");
    let document = Document::parse(&xml).unwrap();
    let moodle_html: String = document
        .descendants()
        .filter(Node::is_text)
        .filter_map(|node| node.text())
        .collect();
    assert_not_contains(&moodle_html, "{");
    for html in [directory.read_file("p.html"), moodle_html] {
        assert_contains(&html, "&lt;img src=x&gt;");
        for markup in ["<script", "<img", "<u>", "\u{1b}", "\0"] {
            assert_not_contains(&html, markup);
        }
    }
}

#[test]
fn moodle_export_has_a_category_per_template_and_reports_omitted_templates() {
    let directory = TestDirectory::with_file("week1.toml", &read_manual_pack());
    let output = directory.run_tutor(
        "export --pack week1.toml --format moodle --seed 1 --out q.xml",
        "",
    );
    for omitted_id in ["courier-paper", "why-a-set", "any-trace", "runs-tau"] {
        assert_contains(&output.stderr, omitted_id);
    }
    let xml = directory.read_file("q.xml");
    let document = Document::parse(&xml).unwrap();
    let outline = document
        .root_element()
        .children()
        .filter(Node::is_element)
        .map(|node| match node.attribute("type").unwrap() {
            "category" => get_text(node, "category/text").rsplit('/').next().unwrap(),
            question_type => question_type,
        })
        .dedup_with_count()
        .map(|(count, label)| format!("{count} {label}"))
        .join(", ");
    assert_eq!(
        outline,
        "1 courier-eu, 10 numerical, 1 eu-two-steps, 10 numerical, 1 two-steps, 10 numerical, \
         1 what-reacts, 6 multichoice"
    );
}

#[derive(Debug, PartialEq)]
struct MoodleGrade<'d> {
    /// The percentage of the marks that is awarded.
    fraction: &'d str,
    feedback: &'d str,
}

const FULL_MARKS: MoodleGrade = MoodleGrade {
    fraction: "100",
    feedback: "",
};

/// Grades `response` as Moodle's documentation specifies: by the first `<answer>` of `question`
/// whose tolerance includes it.
fn grade_as_moodle<'d>(question: Node<'d, '_>, response: f64) -> Option<MoodleGrade<'d>> {
    let parse_child = |answer, tag_name| get_text(answer, tag_name).parse::<f64>().unwrap();
    let answer = question
        .children()
        .filter(|node| node.has_tag_name("answer"))
        .find(|&answer| {
            let error = (response - parse_child(answer, "text")).abs();
            error <= parse_child(answer, "tolerance") + 1e-13
        })?;
    Some(MoodleGrade {
        fraction: answer.attribute("fraction")?,
        feedback: get_text(answer, "feedback/text"),
    })
}

/// Returns the number of decimal places that the text of `question` requests, or 0 by default.
fn parse_decimal_places(question: Node) -> u32 {
    match get_text(question, "questiontext/text").split_once(" decimal places") {
        Some((prefix, _)) => prefix.rsplit(' ').next().unwrap().parse().unwrap(),
        None => 0,
    }
}

/// Returns `value` plus `offset` units in the last place, rounded to `decimal_places`.
fn round_with_offset(value: &AnswerValue, decimal_places: u32, offset: i64) -> f64 {
    let AnswerValue::Number(number) = value else {
        panic!("{value:?} is not a number")
    };
    let offset = Number::new(offset.into(), 10_i64.pow(decimal_places).into());
    format_rounded_decimal(&(number + offset), decimal_places as usize)
        .parse()
        .unwrap()
}

/// Asserts that `question`, the `numerical` export of `instance`, grades as `instance` does.
fn assert_numerical_grading(instance: &QuestionInstance, question: Node) {
    let code = &instance.code;
    let prompt = &instance.question.parts[0].prompt;
    let decimal_places = parse_decimal_places(question);
    let grade_value =
        |value, offset| grade_as_moodle(question, round_with_offset(value, decimal_places, offset));
    assert_eq!(grade_value(&prompt.expected, 0), Some(FULL_MARKS), "{code}");
    assert_ne!(grade_value(&prompt.expected, 2), Some(FULL_MARKS), "{code}");
    for wrong_answer in &prompt.known_wrong_answers {
        let grade = grade_value(&wrong_answer.value, 0)
            .unwrap_or_else(|| panic!("{code}: no <answer> matches {:?}", wrong_answer.value));
        assert_eq!(grade.fraction, "0", "{code}");
        assert_ne!(grade.feedback, "", "{code}");
    }
    assert_contains(get_text(question, "generalfeedback/text"), "<li>");
}

#[test]
fn moodle_matches_the_expected_and_known_wrong_answers_at_the_stated_precision() {
    let instances = Pack::built_in()
        .templates
        .iter()
        .flat_map(|template| (0..5).map(|seed| template.instantiate(seed).unwrap()));
    let mut checked_count = 0;
    for instance in instances {
        let mut quiz = MoodleQuiz::default();
        if quiz.add_question(&instance).is_err() {
            continue;
        }
        let xml = String::from_utf8(quiz.into_xml().unwrap()).unwrap();
        let document = Document::parse(&xml).unwrap();
        let numerical_question = document
            .descendants()
            .find(|node| node.attribute("type") == Some("numerical"));
        if let Some(question) = numerical_question {
            assert_numerical_grading(&instance, question);
            checked_count += 1;
        }
    }
    assert!(checked_count > 100, "{checked_count}");
}

#[test]
fn a_multi_part_question_exports_as_a_cloze_with_a_field_per_part() {
    let directory = TestDirectory::new();
    directory.run_expecting_success(
        "export --ask success --format moodle --count 1 --seed 1 --out q.xml",
        "",
    );
    let xml = directory.read_file("q.xml");
    assert_contains(&xml, r#"type="cloze""#);
    assert_eq!(xml.matches("{1:MULTICHOICE_V:").count(), 2);
}

#[test]
fn moodle_export_fails_and_writes_no_file_if_every_question_is_unsupported() {
    let directory = TestDirectory::new();
    let stderr =
        directory.run_expecting_failure("export --ask list-runs --format moodle --out none.xml");
    assert_contains(&stderr, "Left out");
    assert!(!directory.has_file("none.xml"));
}

#[test]
fn moodle_html_is_in_cdata_with_no_emoticons_or_custom_css_classes() {
    let directory = TestDirectory::new();
    directory.run_expecting_success(
        "export --format moodle --count 300 --seed 1 --out q.xml",
        "",
    );
    let xml = directory.read_file("q.xml");
    assert_not_contains(&xml, "&lt;var&gt;");
    assert_contains(&xml, "<![CDATA[<p>");
    assert_eq!(
        xml.matches("class=").count(),
        xml.matches("class=\"generaltable\"").count()
    );
    // Moodle replaces some sequences that contain a parenthesis with emoticons.
    assert_eq!(xml.matches(['(', ')']).count(), 0);
}
