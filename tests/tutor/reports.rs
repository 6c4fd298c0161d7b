//! Tests the class report, which aggregates the CSV files that students submit.

use agent_tutor::export::class_report::ClassReportBuilder;
use agent_tutor::source::SourceFile;
use itertools::Itertools;

use crate::support::{TestDirectory, assert_contains};

const SQUARES_PACK: &str = "title = 'Squares'\n\
    [[questions]]\nid = 'nine'\nask = 'count'\nprompt = 'Square 3.'\nanswer = 9\n\
    mistakes = [{ id = 'doubles', answer = 6, why = 'That doubles it.' }]";
const TIME_COLUMN_INDEX: usize = 1;

/// Returns the CSV that `student_name` exports for `SQUARES_PACK` after giving `answers`. The
/// history also holds an attempt on a built-in question, which the export omits.
fn export_student_csv(student_name: &str, answers: &[u32]) -> String {
    let directory = TestDirectory::with_file("squares.toml", SQUARES_PACK);
    directory.run_expecting_success("pack add squares.toml", "");
    directory.run_expecting_success("practice --count 1", ":skip\n");
    for answer in answers {
        let input = format!("{answer}\n");
        directory.run_expecting_success("practice squares/nine:1 --count 1", &input);
    }
    let command_line = format!("stats --csv --pack squares --name={student_name}");
    directory.run_expecting_success(&command_line, "")
}

/// `files` holds the path and the text of each CSV file.
fn load_csv_files(files: &[(&str, &str)]) -> ClassReportBuilder {
    let mut builder = ClassReportBuilder::new(None);
    for &(path, text) in files {
        builder.add_csv_file(SourceFile::new(path, text)).unwrap();
    }
    builder
}

fn render_report(csv_texts: &[&str]) -> String {
    let files = csv_texts
        .iter()
        .map(|&text| ("file.csv", text))
        .collect_vec();
    load_csv_files(&files).finish().unwrap().render_html(&[])
}

#[derive(Debug, PartialEq)]
struct Counts {
    students: usize,
    attempts: usize,
}

fn count_students_and_attempts(files: &[(&str, &str)]) -> Counts {
    let report = load_csv_files(files).finish().unwrap();
    Counts {
        students: report.student_count(),
        attempts: report.attempt_count(),
    }
}

/// Returns `csv_text` with `delimiter` and CRLF line endings, as a spreadsheet might save it.
/// `rewrite_cell` maps the column index and the text of each cell below the header to new text.
fn rewrite_csv(
    csv_text: &str,
    delimiter: &str,
    rewrite_cell: impl Fn(usize, &str) -> String,
) -> String {
    let mut reader = csv::Reader::from_reader(csv_text.as_bytes());
    let mut lines = vec![reader.headers().unwrap().iter().join(delimiter)];
    for record in reader.records() {
        let record = record.unwrap();
        let mut cells = record
            .iter()
            .enumerate()
            .map(|(column_index, cell)| rewrite_cell(column_index, cell));
        lines.push(cells.join(delimiter));
    }
    lines.join("\r\n")
}

/// Returns `csv_text` with `delimiter`, and with `time` as the time of every attempt.
fn rewrite_times(csv_text: &str, delimiter: &str, time: &str) -> String {
    rewrite_csv(csv_text, delimiter, |column_index, cell| {
        if column_index == TIME_COLUMN_INDEX {
            time.into()
        } else {
            cell.into()
        }
    })
}

#[test]
fn a_report_aggregates_the_class_and_shows_its_most_frequent_mistake() {
    let directory = TestDirectory::with_file("squares.toml", SQUARES_PACK);
    directory.write_file("a.csv", &export_student_csv("Ada", &[9, 6, 6]));
    directory.write_file("b.csv", &export_student_csv("=<b>Bo", &[6, 9]));
    directory.run_expecting_success("report a.csv b.csv --pack squares.toml --out r.html", "");
    let html = directory.read_file("r.html");
    for expected in [
        "2 students made 5 attempts, and got 2 of 5 right (40%)",
        "3 times, by 2 students",
        "Square 3.",
        "That doubles it.",
        "<td>=&lt;b&gt;Bo</td><td>2</td><td>50%</td>",
        "<svg",
    ] {
        assert_contains(&html, expected);
    }
}

#[test]
fn reformatted_or_duplicate_files_give_the_same_report() {
    let ada_csv = export_student_csv("Ada", &[9, 6, 6, 6]);
    let bo_csv = export_student_csv("Bo", &[9]);
    let variants = [
        ada_csv.clone(),
        rewrite_times(&ada_csv, ";", "05.01.2027 09:30") + "\r\n;;;;\r\n\r\n",
        rewrite_times(&ada_csv, "\t", "1/5/27"),
        rewrite_csv(&ada_csv, ",", |_, cell| format!("\" {cell}\"")),
        format!("sep=,\n{}", ada_csv.replacen("name", "Name", 1)),
        ada_csv.repeat(2),
    ];
    let expected = render_report(&[&ada_csv, &bo_csv]);
    assert_contains(&expected, "2 students made 5 attempts");
    for variant in &variants {
        assert_eq!(render_report(&[&bo_csv, variant]), expected, "{variant}");
        assert_eq!(
            render_report(&[variant, &bo_csv, &ada_csv, variant]),
            expected,
            "{variant}"
        );
    }
    let earlier_csv = ada_csv.lines().take(3).join("\n");
    assert_eq!(render_report(&[&earlier_csv, &ada_csv, &bo_csv]), expected);
}

#[test]
fn an_attempt_reclassified_as_a_typo_is_not_a_mistake_in_either_file_order() {
    let earlier_csv = export_student_csv("Ada", &[6, 6]);
    let later_csv = earlier_csv.replacen(",wrong,", ",typo,", 1);
    let expected = render_report(&[&later_csv]);
    assert_contains(&expected, "1 time, by 1 student");
    assert_eq!(render_report(&[&earlier_csv, &later_csv]), expected);
    assert_eq!(render_report(&[&later_csv, &earlier_csv]), expected);
}

#[test]
fn an_invalid_file_is_reported_with_its_name_and_no_report_is_written() {
    let csv = export_student_csv("Ada", &[9]);
    let cases = [
        (csv.replace(",right,", ",ok,"), "“ok” is not a verdict"),
        (csv.replace("verdict", "x"), "no column “verdict”"),
        ("a,b\n1,2".into(), "no row of headings"),
    ];
    for (text, expected_message) in cases {
        let directory = TestDirectory::with_file("a.csv", &text);
        let stderr = directory.run_expecting_failure("report a.csv --out r.html");
        assert_contains(&stderr, expected_message);
        assert_contains(&stderr, "a.csv");
        assert!(!directory.has_file("r.html"), "{stderr}");
    }
}

#[test]
fn partial_credit_is_shown_beside_accuracy_and_inapplicable_flags_are_rejected() {
    let directory = TestDirectory::with_file(
        "a.csv",
        "name,pack,code,topic,verdict,marks,out of\ns1,p,paper:1,tasks,wrong,9,12\n",
    );
    directory.run_expecting_success("report a.csv --out class.html", "");
    assert_contains(
        &directory.read_file("class.html"),
        "0%, 0 of 1; 75% of the marks",
    );
    for command_line in [
        "report a.csv --out other.html --topic tasks",
        "stats --level 2",
    ] {
        let output = directory.run_tutor(command_line, "");
        assert_eq!(output.exit_code, 2, "{command_line}");
    }
}

#[test]
fn an_unbalanced_quote_or_a_rounded_student_id_is_an_error() {
    let csv = export_student_csv("Ada", &[9, 6, 6])
        .replace(",doubles,doubles,", ",doubles,\"doubles, twice\",");
    let mut without_last_quote = csv.clone();
    without_last_quote.remove(csv.rfind('"').unwrap());
    let cases = [
        (csv.replacen("twice\"", "twice", 1), "a.csv:3:"),
        (csv.replacen("\"doubles", "doubles", 1), "a.csv:3:"),
        (without_last_quote, "a.csv:4:"),
        (
            csv.replace("Ada", "1.23457E+11"),
            "a spreadsheet has rounded",
        ),
    ];
    for (text, expected_message) in cases {
        let directory = TestDirectory::with_file("a.csv", &text);
        let stderr = directory.run_expecting_failure("report a.csv --out r.html");
        assert_contains(&stderr, expected_message);
    }
}

#[test]
fn student_ids_that_differ_only_in_leading_zeros_are_one_student() {
    let original = export_student_csv("00123", &[9, 6]);
    let resaved = rewrite_times(&original, ",", "1/5/27").replace("00123", "123");
    assert_eq!(
        count_students_and_attempts(&[("a.csv", &original), ("b.csv", &resaved)]),
        Counts {
            students: 1,
            attempts: 2
        }
    );
    assert_eq!(
        render_report(&[&resaved, &original]),
        render_report(&[&original])
    );
}

#[test]
fn names_that_differ_by_a_space_are_two_students() {
    let first_csv = export_student_csv("Lina", &[9]);
    let second_csv = first_csv.replace("Lina", "Li Na");
    assert_eq!(
        count_students_and_attempts(&[("a.csv", &first_csv), ("b.csv", &second_csv)]),
        Counts {
            students: 2,
            attempts: 2
        }
    );
}

#[test]
fn anonymous_files_are_distinguished_by_their_attempts_and_not_their_file_names() {
    let first = export_student_csv("", &[9, 6]);
    let second = export_student_csv("", &[9, 6]);
    let first_resaved = rewrite_times(&first, ",", "1/5/27 9:30");
    let second_resaved = rewrite_times(&second, ",", "1/5/27 9:31");
    let first_truncated = first.lines().take(2).join("\n");
    let count_pair = |left: &str, right: &str| {
        count_students_and_attempts(&[("a/stats.csv", left), ("b/stats.csv", right)])
    };
    let one_student = Counts {
        students: 1,
        attempts: 2,
    };
    let two_students = Counts {
        students: 2,
        attempts: 4,
    };
    assert_eq!(count_pair(&first, &second), two_students);
    assert_eq!(count_pair(&first_resaved, &second_resaved), two_students);
    assert_eq!(count_pair(&first, &first_resaved), one_student);
    assert_eq!(count_pair(&first_truncated, &first), one_student);
}

#[test]
fn a_totals_row_is_skipped_with_a_warning() {
    let csv = export_student_csv("Ada", &[9, 6]) + "\nTotal,,,,,,,,Sum:,2,4,,,,,,\n";
    let output = TestDirectory::with_file("a.csv", &csv).run_tutor("report a.csv --out r.html", "");
    assert_eq!(
        output.stdout,
        "Wrote r.html, on 1 student and 2 attempts.\n"
    );
    assert_eq!(
        output.stderr,
        "Line 5 of a.csv is not an attempt, so it is left out.\n"
    );
}

#[test]
fn blank_exam_answers_lower_the_marks_but_not_the_mastery() {
    let mut pack_text = String::from("title = 'T'\n");
    for index in 0..6 {
        pack_text += &format!(
            "[[questions]]\nid = 'q{index}'\nask = 'count'\nprompt = '{index}?'\nanswer = 1\n"
        );
    }
    let directory = TestDirectory::with_file("p.toml", &pack_text);
    directory.run_expecting_success("exam --pack p.toml", "1\n:submit\n");
    directory.run_expecting_success("stats --csv --name Ada --out a.csv", "");
    directory.run_expecting_success("report a.csv --out r.html", "");
    assert_contains(
        &directory.read_file("r.html"),
        "<td>Ada</td><td>6</td><td>17%</td><td>17%</td>",
    );
    assert_eq!(directory.run_and_parse_json("stats --json")["attempts"], 1);
}
