//! Finds the symbols that a page uses without explaining them.

use agent_tutor::document::{Document, TextRole, course_glossary};
use agent_tutor::render::render_plain_text;
use itertools::Itertools;

const TOKEN_SEPARATORS: &str = " ,.:;?!()[]{}=+−×÷/<>≤“”%";
/// The text that can follow the symbol at the start of a legend entry.
const LEGEND_CONNECTIVES: [&str; 6] = [" is ", " (", " gives ", " means ", " stands ", " group "];

/// Returns the symbols in the prose of `page` that none of its legends explains. The search is
/// independent of `SymbolTracker`, so that it can serve as an oracle for it.
pub fn find_unexplained_symbols(page: &Document) -> Vec<String> {
    let explained_symbols = list_explained_symbols(page);
    page.collect_texts()
        .into_iter()
        .flat_map(|text| text.spans())
        .filter(|span| matches!(span.role, TextRole::Prose | TextRole::Strong))
        .flat_map(|span| {
            span.text
                .split(|character| TOKEN_SEPARATORS.contains(character))
        })
        .flat_map(|token| token.split_inclusive('⟨'))
        .map(|token| token.trim_end_matches("'s").trim_end_matches('⟩'))
        .filter(|token| is_symbol(token))
        .filter(|token| !is_explained(token, &explained_symbols))
        .map(String::from)
        .unique()
        .collect()
}

fn list_explained_symbols(page: &Document) -> Vec<&'static str> {
    let page_text = render_plain_text(page);
    course_glossary()
        .iter()
        .filter_map(|term| term.symbol.as_deref())
        .filter(|symbol| has_legend_entry(&page_text, symbol))
        .flat_map(|symbol| symbol.split(' '))
        .collect()
}

fn has_legend_entry(page_text: &str, symbol: &str) -> bool {
    LEGEND_CONNECTIVES
        .iter()
        .any(|connective| page_text.contains(&format!("\n  {symbol}{connective}")))
}

fn is_symbol(token: &str) -> bool {
    let letter_count = token.chars().filter(char::is_ascii_alphabetic).count();
    !token.is_ascii()
        || (token.contains(['^', '|']) && letter_count > 0)
        || (token.len() == 1 && letter_count == 1 && !["a", "A"].contains(&token))
        || ["EU", "Ac", "Ag", "Env", "Per"].contains(&token)
}

fn is_explained(token: &str, explained_symbols: &[&str]) -> bool {
    explained_symbols.contains(&token)
        || token
            .split('^')
            .all(|part| part.is_empty() || explained_symbols.contains(&part))
}
