//! The terminal interface: an event becomes a command, the command updates the app, and the app is
//! drawn.
//!
//! `keymap` is the one table of key bindings. Each of the `screens` reads the session and returns a
//! request from `navigation`. Only `app` changes the session. Screens are built from `widgets`.

mod app;
mod file_watcher;
mod input;
mod keymap;
mod navigation;
mod screens;
mod terminal;
mod widgets;

pub use self::app::App;
pub use self::file_watcher::WorldFileWatcher;
pub use self::screens::explorer::ExplorerScreen;
pub use self::screens::home::InstalledPackLoadResult;
pub use self::terminal::{initialize_terminal, run_event_loop};
