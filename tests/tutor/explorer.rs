//! Tests the world explorer, opened by the `explore` command or from another screen.

use std::fs;
use std::path::Path;
use std::time::Duration;

use agent_tutor::rng::SeededRng;
use crossterm::event::KeyCode::{self, *};
use itertools::Itertools;

use crate::support::tui_driver::{Shortcut, TuiDriver};
use crate::support::{get_example_path, parse_world, run_tutor, solve_to_json};

fn open_example_world(name: &str) -> TuiDriver {
    TuiDriver::launch_world_explorer(get_example_path(&format!("{name}.toml")).as_ref())
}

/// Ticks until the file has been polled and background work has finished. Returns the screen text.
fn wait_until_idle(tui: &mut TuiDriver) -> String {
    while tui.advance_seconds(1).app.time_until_next_tick() < Some(Duration::from_millis(100)) {
        std::thread::sleep(Duration::from_millis(1));
    }
    tui.get_screen_text()
}

const RING_STATE_COUNT: usize = 200;

/// Opens a ring of states in which the utility of each state is its index. Action `byK` advances K
/// states, and the agent always chooses `by1`.
fn open_ring_world(start: &str) -> (tempfile::NamedTempFile, TuiDriver) {
    let states = 0..RING_STATE_COUNT;
    let transitions = states
        .clone()
        .cartesian_product(1..4)
        .map(|(index, distance)| {
            let successor = (index + distance) % RING_STATE_COUNT;
            format!("'e{index} by{distance}' = ['e{successor}']")
        })
        .join("\n");
    let utilities = states
        .clone()
        .map(|index| format!("e{index} = {index}"))
        .join(", ");
    let rules = states.map(|index| format!("e{index} = 'by1'")).join(", ");
    let world = format!(
        "start = {start}\nhorizon = 100\nutility = {{ {utilities} }}\n\
         agents.Ag = {{ {rules} }}\n[transitions]\n{transitions}"
    );
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, world).unwrap();
    let tui = TuiDriver::launch_world_explorer(file.path());
    (file, tui)
}

/// Writes a new file and renames it to `path`, as editors do.
fn save_atomically(path: &Path, text: &str) {
    let temporary_path = path.with_file_name("new");
    fs::write(&temporary_path, text).unwrap();
    fs::rename(&temporary_path, path).unwrap();
}

#[test]
fn the_explorer_draws_a_diagram_and_compares_agents() {
    let mut tui = open_example_world("two-agents");
    insta::assert_snapshot!("diagram", tui.get_screen_text());
    insta::assert_snapshot!(
        "agents",
        tui.press_key(BackTab).press_key(BackTab).get_screen_text()
    );
    insta::assert_snapshot!(
        "diagram-with-history",
        open_example_world("history-matters").get_screen_text()
    );
}

#[test]
fn a_tree_node_collapses_and_expands() {
    let mut tui = open_example_world("reactor");
    let expanded = tui.press_key(Tab).press_key(Down).get_screen_text();
    let collapsed = tui.press_key(Left).get_screen_text();
    assert!(expanded.contains("u = 6"), "{collapsed}");
    assert!(!collapsed.contains("u = 6"), "{collapsed}");
    assert!(collapsed.contains("├ 0.5 cool does run [+]"), "{collapsed}");
    assert_eq!(tui.press_key(Right).get_screen_text(), expanded);
}

#[test]
fn changing_a_choice_changes_expected_utility_and_success() {
    let mut tui = open_example_world("reactor");
    let before = tui
        .press_key(Tab)
        .press_key(Up)
        .press_key(Up)
        .get_screen_text();
    // After cool run hot, idling in place of melting down is worth 4 in all, and not −1.
    insta::assert_snapshot!(
        "changed",
        tui.press_shortcut(Shortcut::ChangeActionForRun)
            .get_screen_text()
    );
    assert_eq!(
        tui.press_shortcut(Shortcut::ChangeActionForRun)
            .get_screen_text(),
        before
    );
    // Idling whenever it is hot is what Careful does.
    tui.press_shortcut(Shortcut::ChangeActionForState)
        .assert_screen_contains("Bold with 1 change  4.5   1     yes");
    assert_eq!(
        tui.press_shortcut(Shortcut::ResetExplorer)
            .get_screen_text(),
        before
    );
}

#[test]
fn a_change_to_a_large_world_shows_immediately_and_stale_results_are_discarded() {
    let (_file, mut tui) = open_ring_world("'e0'");
    let before = tui.press_key(Tab).get_screen_text();
    let pending = tui
        .press_shortcut(Shortcut::ChangeActionForRun)
        .get_screen_text();
    assert!(pending.contains("e0 does by2"), "{pending}");
    assert!(pending.contains("Ag with 1 change  to come"), "{pending}");
    assert!(
        wait_until_idle(&mut tui).contains("Ag with 1 change  101"),
        "{}",
        tui.get_screen_text()
    );
    // Each change supersedes the previous one, whether or not its computation has finished.
    for _ in 0..20 {
        let superseded = tui
            .press_shortcut(Shortcut::ResetExplorer)
            .press_shortcut(Shortcut::ChangeActionForRun)
            .press_shortcut(Shortcut::ChangeActionForRun)
            .get_screen_text();
        assert!(
            superseded.contains("Working out the new EU."),
            "{superseded}"
        );
        let text = wait_until_idle(&mut tui);
        assert!(text.contains("Ag with 1 change  102"), "{text}");
        assert!(text.contains("That raises EU by 2."), "{text}");
    }
    tui.press_shortcut(Shortcut::ResetExplorer)
        .press_shortcut(Shortcut::ChangeActionForRun)
        .press_key(Tab)
        .press_key(Tab);
    assert!(
        wait_until_idle(&mut tui).contains("Ag with 1 change  101"),
        "{}",
        tui.get_screen_text()
    );
    tui.press_key(BackTab)
        .press_key(BackTab)
        .press_shortcut(Shortcut::ChangeActionForRun)
        .press_shortcut(Shortcut::ResetExplorer);
    assert_eq!(wait_until_idle(&mut tui), before);
    tui.press_key(Tab)
        .press_key(Tab)
        .assert_screen_lacks("change");
}

#[test]
fn every_row_of_a_long_list_can_be_reached() {
    let (_file, mut tui) = open_ring_world(&format!(
        "[{}]",
        (0..RING_STATE_COUNT)
            .map(|index| format!("'e{index}'"))
            .join(", ")
    ));
    tui.press_key(Tab);
    for index in 0..RING_STATE_COUNT {
        assert_eq!(
            tui.get_highlighted_text()
                .split_whitespace()
                .skip(1)
                .join(" "),
            format!("e{index} does by1 [+]")
        );
        tui.press_key(Down);
    }
    insta::assert_snapshot!(
        "far-down-a-tree",
        tui.press_key(Up)
            .press_key(Up)
            .press_key(Right)
            .press_key(PageDown)
            .get_screen_text()
    );
    tui.press_key(Tab)
        .press_shortcut(Shortcut::SwapRoles)
        .press_shortcut(Shortcut::NextAgent)
        .press_key(Up);
    assert!(
        tui.get_highlighted_text().contains("e199"),
        "{}",
        tui.get_screen_text()
    );
    tui.press_enter()
        .assert_screen_contains("Pick the next state.");
    assert!(tui.get_highlighted_text().contains("e0"));
}

#[test]
fn a_run_is_stepped_through_as_the_environment_or_as_the_agent() {
    let mut tui = open_example_world("thermostat");
    tui.press_key(Tab)
        .press_key(Tab)
        .press_shortcut(Shortcut::SwapRoles)
        .press_shortcut(Shortcut::NextAgent)
        .press_key(Down)
        .press_enter()
        .press_enter()
        .press_enter();
    insta::assert_snapshot!("as-environment", tui.get_screen_text());
    tui.press_enter()
        .assert_screen_contains("The run is over. Its probability is 0.2. Its utility is −9.");
    insta::assert_snapshot!(
        "as-agent",
        tui.press_key(Left)
            .press_shortcut(Shortcut::SwapRoles)
            .press_enter()
            .get_screen_text()
    );
}

#[test]
fn saving_the_file_reloads_it_and_an_error_keeps_the_last_valid_world() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("world.toml");
    let text = fs::read_to_string(get_example_path("two-agents.toml")).unwrap();
    save_atomically(&path, &text);
    let mut tui = TuiDriver::launch_world_explorer(&path);
    tui.press_key(Tab)
        .press_shortcut(Shortcut::NextAgent)
        .assert_screen_contains("Ag2    4.6");
    assert!(!tui.app.handle_tick());
    save_atomically(&path, &text.replace("e3 = 5", "e3 = 15"));
    assert!(wait_until_idle(&mut tui).contains("Ag2    13.6"));
    save_atomically(&path, &(text.replace("0.9", "9/10") + "# saved again"));
    let error_text = wait_until_idle(&mut tui);
    assert!(error_text.contains("Ag2    13.6"), "{error_text}");
    assert!(
        error_text.contains("a fraction or a percentage needs quotes"),
        "{error_text}"
    );
    fs::remove_file(&path).unwrap();
    assert!(wait_until_idle(&mut tui).contains("Ag2    13.6"));
    save_atomically(&path, &text);
    assert!(wait_until_idle(&mut tui).contains("Ag2    4.6"));
    tui.assert_screen_lacks("fault");
}

#[test]
fn the_built_in_worlds_open_from_home() {
    let mut tui = TuiDriver::launch_app(None);
    tui.press_key(Up).press_key(Up).press_key(Up);
    for title in ["thermostat", "Two agents", "reactor", "Tileworld"] {
        let text = tui.press_enter().get_screen_text();
        assert!(text.contains("[Diagram]"), "{text}");
        assert!(text.contains(title), "{text}");
        tui.press_key(Esc).press_key(Right);
    }
}

#[test]
fn the_world_of_an_answered_question_opens_and_saves_without_overwriting() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("saved.toml");
    let path_input = format!("{}\n", path.display());
    let mut tui = TuiDriver::launch_app(Some("eu-two-steps:4821"));
    let solution_text = tui.press_shortcut(Shortcut::SkipQuestion).get_screen_text();
    tui.press_shortcut(Shortcut::OpenWorld)
        .press_shortcut(Shortcut::SaveWorld)
        .assert_screen_contains("eu-two-steps-4821.toml");
    tui.press_shortcut(Shortcut::ClearInput)
        .type_text(&path_input)
        .assert_screen_contains("The world is saved");
    tui.press_key(Esc)
        .press_shortcut(Shortcut::SaveWorld)
        .press_shortcut(Shortcut::ClearInput)
        .type_text(&path_input)
        .assert_screen_contains("cannot be made");
    assert_eq!(
        tui.press_key(Esc).press_key(Esc).get_screen_text(),
        solution_text
    );
    let saved = fs::read_to_string(&path).unwrap();
    assert_eq!(
        solve_to_json(&parse_world(&saved))["agents"]["Ag1"]["expected_utility"],
        "127/50"
    );

    fs::remove_file(&path).unwrap();
    run_tutor(
        &["practice", "eu-two-steps:4821"],
        &format!(":world {path_input}:skip\n:world {path_input}"),
    );
    assert_eq!(fs::read_to_string(&path).unwrap(), saved);
}

#[test]
fn random_keys_at_random_sizes_never_break_the_explorer() {
    let keys: Vec<KeyCode> = [Enter, Enter, Tab, Up, Down, Down, Left, Right, PageDown]
        .into_iter()
        .chain("cccsuar".chars().map(Char))
        .collect();
    let mut rng = SeededRng::new("keys", 1);
    for name in ["thermostat", "history-matters", "last-chance", "past-paper"] {
        let mut tui = open_example_world(name);
        for _ in 0..1000 {
            match rng.random_index(20) {
                0 => tui.terminal.backend_mut().resize(
                    35 + rng.random_index(120) as u16,
                    10 + rng.random_index(30) as u16,
                ),
                _ => {
                    tui.press_key(keys[rng.random_index(keys.len())]);
                }
            }
            tui.draw_frame();
            assert!(
                tui.get_screen_text().contains("Diagram")
                    || tui.get_screen_text().contains("small")
            );
        }
    }
}
