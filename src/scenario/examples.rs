//! The example worlds that are built into the program.

use crate::source::SourceFile;

pub struct ExampleWorld {
    /// Commands accept this in place of a file name.
    pub name: &'static str,
    pub title: &'static str,
    text: &'static str,
}

pub const EXAMPLE_WORLDS: [ExampleWorld; 4] = [
    ExampleWorld {
        name: "thermostat",
        title: "the thermostat",
        text: include_str!("../../assets/worlds/thermostat.toml"),
    },
    ExampleWorld {
        name: "two-agents",
        title: "the two agents",
        text: include_str!("../../assets/worlds/two-agents.toml"),
    },
    ExampleWorld {
        name: "reactor",
        title: "the reactor",
        text: include_str!("../../assets/worlds/reactor.toml"),
    },
    ExampleWorld {
        name: "tileworld",
        title: "a small Tileworld",
        text: include_str!("../../assets/worlds/tileworld.toml"),
    },
];

impl ExampleWorld {
    pub fn to_source_file(&self) -> SourceFile {
        SourceFile::new(self.name, self.text)
    }

    /// Returns the example whose name is `path`, unless a file has that path.
    pub fn find_unless_file_exists(path: &std::path::Path) -> Option<&'static Self> {
        EXAMPLE_WORLDS
            .iter()
            .find(|example| path == example.name && !path.is_file())
    }
}
