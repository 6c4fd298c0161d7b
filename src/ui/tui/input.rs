//! Normalises a Windows console's key events to match those of other terminals.
//!
//! That console reports key releases, sends an Alt code as a release with no press, applies Caps
//! Lock to shortcuts, and sends a paste as a burst of keys.

use std::io;
use std::time::Duration;

use crossterm::event::{self, Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers};

/// Blocks until an event arrives. On Windows, also returns the events that arrived with it.
pub fn read_event_burst() -> io::Result<Vec<Event>> {
    let mut events = vec![event::read()?];
    while cfg!(windows) && event::poll(Duration::ZERO)? {
        events.push(event::read()?);
    }
    Ok(events)
}

#[derive(Default)]
pub struct WindowsKeyEventNormalizer {
    /// The characters whose keys are down, the earliest first.
    pressed_characters: Vec<char>,
}

impl WindowsKeyEventNormalizer {
    /// Returns `burst` with no key releases, or as one paste if it holds more than one character.
    pub fn normalize_burst(&mut self, burst: Vec<Event>) -> Vec<Event> {
        let events: Vec<_> = burst
            .into_iter()
            .filter_map(|event| self.normalize_event(event))
            .collect();
        let text: String = events.iter().filter_map(get_typed_character).collect();
        if text.chars().nth(1).is_some() {
            vec![Event::Paste(text)]
        } else {
            events
        }
    }

    fn normalize_event(&mut self, event: Event) -> Option<Event> {
        let Event::Key(key) = event else {
            return Some(event);
        };
        match (key.kind, key.code) {
            (KeyEventKind::Release, KeyCode::Char(character)) => self
                .record_release_and_check_unmatched(character, key.modifiers)
                .then(|| Event::Key(key.code.into())),
            (KeyEventKind::Release, _) => None,
            (_, KeyCode::Char(character)) => {
                if !self.pressed_characters.contains(&character) {
                    self.pressed_characters.push(character);
                }
                Some(Event::Key(normalize_altgr_and_control_key(
                    character,
                    key.modifiers,
                )))
            }
            _ => Some(event),
        }
    }

    /// Records the release of `character`, and returns whether it had no matching press.
    fn record_release_and_check_unmatched(
        &mut self,
        character: char,
        modifiers: KeyModifiers,
    ) -> bool {
        if let Some(index) = self
            .pressed_characters
            .iter()
            .position(|&pressed| pressed == character)
        {
            self.pressed_characters.remove(index);
            return false;
        }
        // If Shift or AltGr changes while a key is down, its release has another of that key's
        // characters.
        let has_modifier = modifiers.intersects(KeyModifiers::SHIFT | KeyModifiers::CONTROL);
        let can_be_on_keyboard = has_modifier || character.is_ascii() || character.is_alphabetic();
        if can_be_on_keyboard && !self.pressed_characters.is_empty() {
            self.pressed_characters.remove(0);
            return false;
        }
        // A terminal consumes the press of its own shortcuts, such as Ctrl-V, but not the release.
        !has_modifier && !character.is_ascii_alphabetic()
    }
}

fn normalize_altgr_and_control_key(character: char, modifiers: KeyModifiers) -> KeyEvent {
    // AltGr is reported as Ctrl and Alt together.
    if modifiers.contains(KeyModifiers::CONTROL | KeyModifiers::ALT)
        && !character.is_ascii_alphanumeric()
    {
        KeyCode::Char(character).into()
    } else if modifiers.contains(KeyModifiers::CONTROL) {
        KeyEvent::new(
            KeyCode::Char(character.to_ascii_lowercase()),
            modifiers - KeyModifiers::SHIFT,
        )
    } else {
        KeyEvent::new(KeyCode::Char(character), modifiers)
    }
}

fn get_typed_character(event: &Event) -> Option<char> {
    let key = event.as_key_event()?;
    match key.code {
        KeyCode::Char(character) if (key.modifiers - KeyModifiers::SHIFT).is_empty() => {
            Some(character)
        }
        KeyCode::Enter => Some('\n'),
        KeyCode::Tab => Some('\t'),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const NO_MODIFIERS: KeyModifiers = KeyModifiers::NONE;
    const SHIFT: KeyModifiers = KeyModifiers::SHIFT;
    const CONTROL: KeyModifiers = KeyModifiers::CONTROL;

    fn create_press_event(character: char, modifiers: KeyModifiers) -> Event {
        Event::Key(KeyEvent::new(KeyCode::Char(character), modifiers))
    }

    fn create_release_event(character: char, modifiers: KeyModifiers) -> Event {
        Event::Key(KeyEvent::new_with_kind(
            KeyCode::Char(character),
            modifiers,
            KeyEventKind::Release,
        ))
    }

    /// Returns the text that `events` type when they arrive one at a time.
    fn type_events_individually(events: &[Event]) -> String {
        let mut normalizer = WindowsKeyEventNormalizer::default();
        let events = events
            .iter()
            .flat_map(|event| normalizer.normalize_burst(vec![event.clone()]));
        events
            .filter_map(|event| get_typed_character(&event))
            .collect()
    }

    #[test]
    fn an_alt_code_is_typed_once() {
        for character in ['−', '-', 'α', '½'] {
            let events = [
                create_release_event(character, NO_MODIFIERS),
                create_press_event('3', NO_MODIFIERS),
                create_release_event('3', NO_MODIFIERS),
            ];
            assert_eq!(type_events_individually(&events), format!("{character}3"));
        }
    }

    #[test]
    fn a_minus_sign_is_typed_even_after_a_press_whose_release_was_lost() {
        assert_eq!(
            type_events_individually(&[
                create_press_event('=', NO_MODIFIERS),
                create_release_event('−', NO_MODIFIERS),
                create_press_event('3', NO_MODIFIERS)
            ]),
            "=−3"
        );
    }

    #[test]
    fn a_release_types_nothing_when_shift_changed_while_the_key_was_down() {
        assert_eq!(
            type_events_individually(&[
                create_press_event('(', SHIFT),
                create_release_event('9', NO_MODIFIERS)
            ]),
            "("
        );
        assert_eq!(
            type_events_individually(&[
                create_press_event('3', NO_MODIFIERS),
                create_release_event('£', SHIFT)
            ]),
            "3"
        );
        assert_eq!(
            type_events_individually(&[
                create_press_event('2', SHIFT),
                create_release_event('é', NO_MODIFIERS)
            ]),
            "2"
        );
    }

    #[test]
    fn the_release_of_a_shortcut_that_the_terminal_took_types_nothing() {
        assert_eq!(
            type_events_individually(&[
                create_release_event('v', CONTROL),
                create_release_event('v', NO_MODIFIERS)
            ]),
            ""
        );
    }

    #[test]
    fn a_burst_of_characters_is_a_paste() {
        let burst = vec![
            create_press_event('{', CONTROL | KeyModifiers::ALT),
            create_release_event('{', CONTROL | KeyModifiers::ALT),
            create_release_event('−', NO_MODIFIERS),
            create_press_event('3', NO_MODIFIERS),
            create_release_event('3', NO_MODIFIERS),
            Event::Key(KeyCode::Enter.into()),
        ];
        assert_eq!(
            WindowsKeyEventNormalizer::default().normalize_burst(burst),
            [Event::Paste("{−3\n".into())]
        );
    }

    #[test]
    fn a_burst_with_at_most_one_character_stays_keys() {
        let down = Event::Key(KeyCode::Down.into());
        let burst = vec![
            down.clone(),
            down,
            create_press_event('q', NO_MODIFIERS),
            create_press_event('c', CONTROL),
        ];
        assert_eq!(
            WindowsKeyEventNormalizer::default().normalize_burst(burst.clone()),
            burst
        );
    }

    #[test]
    fn caps_lock_does_not_change_a_control_key() {
        for modifiers in [CONTROL, CONTROL | SHIFT] {
            assert_eq!(
                WindowsKeyEventNormalizer::default()
                    .normalize_burst(vec![create_press_event('U', modifiers)]),
                [create_press_event('u', CONTROL)]
            );
        }
    }
}
