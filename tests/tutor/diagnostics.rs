//! Diagnostics for invalid files. Each file in `tests/faulty/` has a snapshot of its report.

use agent_tutor::pack::Pack;
use agent_tutor::scenario::WorldFile;
use agent_tutor::source::SourceFile;
use tempfile::NamedTempFile;

use crate::support::run_tutor;

#[test]
fn each_invalid_file_gets_every_diagnostic_with_its_line_message_and_fix() {
    for entry in std::fs::read_dir("tests/faulty").unwrap() {
        let file_name = entry.unwrap().file_name().into_string().unwrap();
        let path = format!("tests/faulty/{file_name}");
        let output = if file_name.starts_with("pack") {
            run_tutor(&["topics", "--pack", &path], "")
        } else {
            run_tutor(&["solve", &path, "--json"], "")
        };
        assert_eq!(output.exit_code, 1, "{file_name}");
        assert_eq!(output.stdout, "", "{file_name}");
        let control_character = output.stderr.chars().find(|&c| c.is_control() && c != '\n');
        assert_eq!(control_character, None, "{file_name}");
        insta::assert_snapshot!(file_name.trim_end_matches(".toml"), output.stderr);
    }
}

#[test]
fn at_most_a_hundred_diagnostics_are_listed() {
    let scores: String = (0..500).map(|index| format!("x{index} = 1\n")).collect();
    let text = format!("start = 'e'\n[transitions]\n[utility]\n{scores}");
    let source = SourceFile::new("many.toml", text);
    let report = WorldFile::parse_scenario(&source).unwrap_err().to_string();
    assert_eq!(report.matches("error:").count(), 100);
    assert!(report.ends_with("many.toml has more than 100 faults; these are the first."));
}

#[test]
fn a_file_over_the_size_limit_is_rejected() {
    let file = NamedTempFile::new().unwrap();
    file.as_file().set_len((16 << 20) + 1).unwrap();
    let report = SourceFile::open(file.path()).unwrap_err().to_string();
    assert!(report.contains("limit of 16 MiB"));
}

#[test]
fn a_missing_file_is_reported_by_name() {
    let report = Pack::open("no-such-pack.toml".as_ref()).err().unwrap();
    assert!(
        report
            .to_string()
            .contains("no-such-pack.toml cannot be read")
    );
}

#[test]
fn a_byte_order_mark_is_removed() {
    let file = NamedTempFile::new().unwrap();
    std::fs::write(&file, "\u{FEFF}start = 'e0'").unwrap();
    let source = SourceFile::open(file.path()).unwrap();
    assert_eq!(&*source.text, "start = 'e0'");
}
