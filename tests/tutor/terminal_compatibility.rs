//! Tests the interface with unusual terminal sizes and key events, and without colour or Unicode.

use std::collections::BTreeSet;

use agent_tutor::pack::Pack;
use agent_tutor::render::Theme;
use agent_tutor::rng::SeededRng;
use crossterm::event::{Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers};
use ratatui::backend::Backend;
use ratatui::style::Color;

use crate::support::session_driver::SessionDriver;
use crate::support::tui_driver::{Shortcut, TuiDriver};
use crate::support::{TestDirectory, get_example_path};

const MONOCHROME_ASCII_THEME: Theme = Theme {
    has_colour: false,
    is_ascii_only: true,
};

fn find_non_ascii_characters(text: &str) -> BTreeSet<char> {
    text.chars()
        .filter(|character| !character.is_ascii())
        .collect()
}

fn get_cursor_column(tui: &mut TuiDriver) -> u16 {
    tui.terminal.backend_mut().get_cursor_position().unwrap().x
}

fn resize_terminal(tui: &mut TuiDriver, width: usize, height: usize) {
    tui.terminal
        .backend_mut()
        .resize(width as u16, height as u16);
    tui.draw_frame();
}

/// Sends random keys, pastes and resizes, and calls `check` after each event.
fn send_random_events(
    tui: &mut TuiDriver,
    seed: u64,
    letters: &str,
    mut check: impl FnMut(&TuiDriver),
) {
    use KeyCode::*;
    let rng = &mut SeededRng::new("keys", seed);
    let navigation_keys = [
        Enter, Enter, Enter, Tab, BackTab, Up, Down, Down, Left, Right, PageUp, PageDown, Esc,
        Backspace, Home,
    ];
    for _ in 0..4000 {
        match rng.random_index(20) {
            // Continuing would write a file with a random name.
            _ if tui.get_screen_text().contains("Save as") => {
                tui.press_key(Esc);
            }
            0 if rng.random_bool_with_probability(1, 4) => {
                resize_terminal(tui, 1 + rng.random_index(45), 1 + rng.random_index(14));
            }
            0 | 1 => resize_terminal(tui, 40 + rng.random_index(130), 12 + rng.random_index(40)),
            2 | 3 => {
                tui.press_control_key(rng.choose_from_array(['n', 'n', 'p', 's', 'u', 'w', 'f']));
            }
            4 => {
                tui.advance_seconds(40);
            }
            5 => {
                tui.press_key(F(1 + rng.random_index(5) as u8));
            }
            6 => {
                tui.send_event(Event::Paste("1\r\nq\n".into()));
            }
            7..=9 => {
                tui.press_key(Char(rng.choose(letters.chars()).unwrap()));
            }
            _ => {
                tui.press_key(rng.choose_from_array(navigation_keys));
            }
        }
        check(tui);
    }
}

#[test]
fn random_events_reach_every_screen_and_never_draw_a_blank_frame() {
    let mut unseen_markers = BTreeSet::from([
        "All topics",
        "─ Working ─",
        "Summary",
        "Question 1 of",
        "[Diagram]",
        "Mastery",
        "too small",
    ]);
    for (seed, driver) in [
        (1, SessionDriver::new(Pack::built_in(), 1)),
        (2, SessionDriver::with_three_days_of_history()),
        (3, SessionDriver::with_three_days_of_history()),
    ] {
        let mut tui = TuiDriver::from_session_driver(driver);
        send_random_events(&mut tui, seed, "1y漢e\u{301}ptdrewlg?", |tui| {
            let text = tui.get_screen_text();
            assert!(!text.trim().is_empty());
            assert!(
                tui.terminal
                    .backend()
                    .buffer()
                    .content
                    .iter()
                    .all(|cell| cell.bg == Color::Reset),
                "{text}"
            );
            unseen_markers.retain(|marker| !text.contains(marker));
        });
    }
    assert_eq!(unseen_markers, BTreeSet::new());
}

#[test]
fn random_events_never_blank_the_explorer() {
    for name in ["reactor.toml", "thermostat.toml"] {
        let mut tui = TuiDriver::launch_world_explorer(get_example_path(name).as_ref());
        send_random_events(&mut tui, 4, "12 aecru?", |tui| {
            assert!(!tui.get_screen_text().trim().is_empty());
        });
    }
}

#[test]
fn the_monochrome_ascii_theme_draws_no_colour_and_no_unicode() {
    send_random_events(
        &mut TuiDriver::from_session_driver_with_theme(
            SessionDriver::with_three_days_of_history(),
            MONOCHROME_ASCII_THEME,
        ),
        5,
        "1yptdrewlg?",
        |tui| {
            assert_eq!(
                find_non_ascii_characters(&tui.get_screen_text()),
                BTreeSet::new(),
                "{}",
                tui.get_screen_text()
            );
            let cells = &tui.terminal.backend().buffer().content;
            assert!(
                cells
                    .iter()
                    .all(|cell| (cell.fg, cell.bg) == (Color::Reset, Color::Reset))
            );
        },
    );
    for template in &Pack::built_in().templates {
        let mut tui = TuiDriver::launch_app_with_theme(
            Some(&format!("{}:1", template.id)),
            MONOCHROME_ASCII_THEME,
        );
        resize_terminal(&mut tui, 160, 150);
        let displayed_text = tui.get_screen_text()
            + &tui.press_shortcut(Shortcut::SkipQuestion).get_screen_text()
            + &tui
                .press_shortcut(Shortcut::OpenQuestionLesson)
                .get_screen_text();
        assert_eq!(
            find_non_ascii_characters(&displayed_text),
            BTreeSet::new(),
            "{}",
            template.id
        );
    }
}

#[test]
fn the_ascii_option_gives_ascii_output_and_valid_json() {
    let directory = TestDirectory::new();
    let topic_options: String = agent_tutor::pack::all_topics()
        .iter()
        .map(|topic| format!(" --topic {}", topic.id))
        .collect();
    let input = ":hint\n:lesson\n:glossary\nnonsense\n:skip\n".repeat(12);
    for command_line in [
        &format!("generate --count 600{topic_options}"),
        "practice",
        "solve reactor",
        "stats",
        "show nothing:1",
    ] {
        let output = directory.run_tutor(&format!("{command_line} --ascii --seed 1"), &input);
        assert!(output.stdout.len() + output.stderr.len() > 20);
        assert_eq!(
            find_non_ascii_characters(&(output.stdout + &output.stderr)),
            BTreeSet::new(),
            "{command_line}"
        );
    }
    assert!(
        directory.run_and_parse_json("show runs-ideas:1 --json --ascii")["working"][0]
            .as_str()
            .unwrap()
            .contains("Not '")
    );
}

#[test]
fn a_draft_survives_resizing() {
    let mut tui = TuiDriver::launch_app(Some("eu-one-step:1"));
    tui.type_text("12 +");
    for (width, height) in [(1, 1), (39, 24), (200, 3), (30, 10)] {
        resize_terminal(&mut tui, width, height);
    }
    tui.assert_screen_contains("too small");
    resize_terminal(&mut tui, 80, 24);
    tui.type_text(" 3").assert_screen_contains("Read as 12 + 3");
}

#[test]
fn a_paste_of_several_lines_submits_nothing_and_is_no_shortcut() {
    let mut tui = TuiDriver::launch_app(Some("eu-one-step:1"));
    tui.send_event(Event::Paste("1 +\r\n2\n".into()))
        .assert_screen_contains("Read as 1 + 2");
    let mut home = TuiDriver::launch_app(None);
    let before = home.get_screen_text();
    assert_eq!(
        home.send_event(Event::Paste("d\nq\n".into()))
            .get_screen_text(),
        before
    );
    assert!(!home.app.should_quit());
}

#[test]
fn key_release_events_are_ignored_and_altgr_inserts_text() {
    let mut tui = TuiDriver::launch_app(Some("eu-one-step:1"));
    for (character, modifiers) in [
        ('2', KeyModifiers::NONE),
        ('^', KeyModifiers::CONTROL | KeyModifiers::ALT),
        ('3', KeyModifiers::NONE),
    ] {
        for kind in [KeyEventKind::Press, KeyEventKind::Release] {
            tui.send_event(Event::Key(KeyEvent::new_with_kind(
                KeyCode::Char(character),
                modifiers,
                kind,
            )));
        }
    }
    tui.assert_screen_contains("❯ 2^3\n");
}

#[test]
fn the_cursor_tracks_wide_and_combining_characters_and_readline_keys_edit() {
    let mut tui = TuiDriver::launch_app(Some("eu-one-step:1"));

    let start_column = get_cursor_column(&mut tui);
    assert_eq!(
        get_cursor_column(tui.type_text("漢e\u{301}x")),
        start_column + 4
    );
    assert_eq!(
        get_cursor_column(tui.press_key(KeyCode::Left).press_key(KeyCode::Left)),
        start_column + 2
    );
    assert_eq!(
        get_cursor_column(
            tui.press_shortcut(Shortcut::MoveToLineEnd)
                .type_text(&"漢".repeat(90))
        ) / 4,
        19
    );
    tui.press_shortcut(Shortcut::ClearInput)
        .type_text("1 + 2 + 99")
        .press_shortcut(Shortcut::DeleteWord)
        .type_text("3")
        .press_shortcut(Shortcut::MoveToLineStart)
        .press_key(KeyCode::Delete)
        .type_text("7");
    tui.assert_screen_contains("Read as 7 + 2 + 3");
}
