//! Checks the questions after a wrong number, and which errors of execution reach the history.

use agent_tutor::pack::Pack;
use agent_tutor::session::StartActivityRequest;
use agent_tutor::tutor::ActivityInput;

use crate::support::session_driver::SessionDriver;
use crate::support::tui_driver::TuiDriver;
use crate::support::{TestDirectory, assert_contains, assert_not_contains, instantiate_question};

/// Its runs give 0.16 × 3, 0.24 × (−2), 0.36 × (−2) and 0.24 × 7, which total 0.96.
const FOUR_RUNS: &str = "eu-losses:89470";
const ONE_RUN_SHORT: &str = "0.16*3 + 0.24*(-2) + 0.24*7 = 1.68";
const OMISSION_DESCRIPTION: &str = "leaving out a run";

fn list_recorded_mistakes(tui: &TuiDriver) -> Vec<String> {
    let profile = tui.app.session().study_context().profile;
    let mistakes = profile.list_mistakes().into_iter();
    mistakes
        .map(|mistake| mistake.kind.id.to_string())
        .collect()
}

#[test]
fn a_cause_that_fits_is_recorded_only_once_it_is_confirmed() {
    let mut tui = TuiDriver::launch_app(Some(FOUR_RUNS));
    tui.submit_text("2.64")
        .assert_screen_contains("Is that what happened?");
    tui.assert_screen_lacks("0.96");
    assert_eq!(list_recorded_mistakes(&tui), [""; 0]);
    tui.submit_text("yes")
        .assert_screen_contains("The answer is 0.96");
    assert_eq!(list_recorded_mistakes(&tui), ["term-repeated"]);
}

#[test]
fn declining_shows_the_working_and_records_no_cause() {
    let mut tui = TuiDriver::launch_app(Some(FOUR_RUNS));
    tui.submit_text("2.64").press_enter();
    tui.assert_screen_contains("The answer is 0.96");
    assert_eq!(list_recorded_mistakes(&tui), [""; 0]);
}

#[test]
fn three_questions_lead_from_an_unexplained_value_to_a_misread_given() {
    let mut tui = TuiDriver::launch_app(Some(FOUR_RUNS));
    tui.submit_text("1.11")
        .assert_screen_contains("What did you get for each of these?");
    tui.submit_text("0.48, -0.48, -0.72, 1.83");
    tui.submit_text("0.261, 7");
    tui.submit_text("0.6, 0.435")
        .assert_screen_contains("your 0.435 should be 0.4");
    assert_eq!(list_recorded_mistakes(&tui), ["wrong-operand"]);
}

#[test]
fn a_confirmed_cause_is_stored() {
    let pack = Pack::built_in();
    let mut driver = SessionDriver::new(pack, 1);
    let request = StartActivityRequest::Practice {
        first_question: Some(instantiate_question(pack, FOUR_RUNS).into()),
        question_count: None,
    };
    driver.start_activity(request, &Default::default());
    for reply in ["2.64", "yes"] {
        driver.send_input(ActivityInput::Answer(reply.into()));
    }
    driver.restart_after_days(0);
    let mistakes = driver.session.study_context().profile.list_mistakes();
    assert_eq!(mistakes[0].kind.id.as_str(), "term-repeated");
}

#[test]
fn a_piped_script_is_asked_no_follow_up() {
    let directory = TestDirectory::new();
    let output =
        directory.run_expecting_success(&format!("practice {FOUR_RUNS} --count 1"), "2.64\n");
    assert_contains(&output, "2.64 is what you get if");
    assert_contains(&output, "The answer is 0.96");
    assert_not_contains(&output, "Is that what happened?");
}

#[test]
fn a_shown_error_reaches_the_summary_the_mistakes_review_and_the_class_report() {
    let directory = TestDirectory::new();
    let command = format!("practice {FOUR_RUNS} --count 1");
    let output = directory.run_expecting_success(&command, &format!("{ONE_RUN_SHORT}\n"));
    assert_contains(&output, OMISSION_DESCRIPTION);
    let stats = directory.run_and_parse_json("stats --json");
    assert_eq!(stats["mistakes"][0]["id"], "term-omitted");
    let review = directory.run_expecting_success("review --mistake term-omitted", "");
    assert_contains(&review, "Question 1 [eu-");
    directory.run_expecting_success("stats --csv --name student --out student.csv", "");
    directory.run_expecting_success("report student.csv --out class.html", "");
    let report = directory.read_file("class.html").to_lowercase();
    assert_contains(&report, OMISSION_DESCRIPTION);
    assert_contains(&report, "is missing from your sum");
}
