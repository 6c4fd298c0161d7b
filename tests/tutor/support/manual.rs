//! Extracts the example code from the pages in `docs/`.

/// Returns the concatenated code blocks in `language` of `docs/{page_name}.md`.
pub fn read_code_blocks(page_name: &str, language: &str) -> String {
    let page = std::fs::read_to_string(format!("docs/{page_name}.md")).unwrap();
    page.split(&format!("```{language}\n"))
        .skip(1)
        .filter_map(|block| block.split("```").next())
        .collect()
}

/// Returns the TOML of the example pack in `docs/packs.md`.
pub fn read_manual_pack() -> String {
    read_code_blocks("packs", "toml")
}
