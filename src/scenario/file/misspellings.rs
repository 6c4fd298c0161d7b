//! Finds names that exist only because of a typo. A successor, an action or a percept needs no
//! declaration, so a misspelt one would silently become a new name and change the answers.

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::symbol_uses::{SymbolContext, SymbolKind, SymbolUse};
use crate::notation::{TypoIndex, is_likely_typo, is_same_stem_or_anagram, normalize_name};
use crate::source::{TomlEntry, TomlReader, TomlValue};

/// Reports each name whose spelling no other use confirms, and that is one typo away from exactly
/// one other name. `uses` must be in file order.
pub(super) fn report_misspellings(uses: &[SymbolUse], reader: &mut TomlReader) {
    let mut symbols_by_name = IndexMap::<_, SymbolUseGroup, FxBuildHasher>::default();
    for symbol_use in uses {
        let key = (symbol_use.kind, &symbol_use.normalized_name);
        symbols_by_name
            .entry(key)
            .or_default()
            .uses
            .push(symbol_use);
    }
    for kind in [SymbolKind::State, SymbolKind::Action, SymbolKind::Percept] {
        let symbols = symbols_by_name
            .values()
            .filter(|symbol| symbol.first_use().kind == kind && symbol.is_declared())
            .collect_vec();
        let unconfirmed_indices = symbols
            .iter()
            .positions(|symbol| symbol.is_spelling_unconfirmed())
            .collect_vec();
        if unconfirmed_indices.is_empty() {
            continue;
        }
        let typo_index = TypoIndex::new(symbols.iter().map(|symbol| symbol.spelling()).collect());
        for index in unconfirmed_indices {
            let intended = find_intended_symbol(&symbols, &typo_index, index)
                .or_else(|| find_similar_transition_action(&symbols, symbols[index]));
            if let Some(intended) = intended {
                report_misspelling(symbols[index].first_use(), intended.spelling(), reader);
            }
        }
    }
}

/// Reports each value of `next` in `agent_table` that has no action, and is one typo away from an
/// internal state that has one.
pub(super) fn report_misspelt_internal_states(agent_table: &TomlValue, reader: &mut TomlReader) {
    let initial_state = agent_table.get("start").and_then(TomlValue::as_text);
    let action_keys = agent_table
        .get_entries("action")
        .iter()
        .map(|entry| entry.key.as_str());
    let known_names = initial_state.into_iter().chain(action_keys).collect_vec();
    let normalized_names: FxHashSet<_> = known_names.iter().copied().map(normalize_name).collect();
    for TomlEntry { value, .. } in agent_table.get_entries("next") {
        if let Some(name) = value.as_text()
            && !normalized_names.contains(&normalize_name(name))
            && let Some(intended) = known_names.iter().find(|known| is_likely_typo(name, known))
        {
            let message = format!("the memory “{name}” has no action");
            let fix = format!("did you mean “{intended}”? If not, give it an action");
            reader.report_error(&value.span, message, fix);
        }
    }
}

/// All uses of one name, in file order. There is at least one.
#[derive(Default)]
struct SymbolUseGroup<'a> {
    uses: Vec<&'a SymbolUse>,
}

impl SymbolUseGroup<'_> {
    fn first_use(&self) -> &SymbolUse {
        self.uses[0]
    }

    fn spelling(&self) -> &str {
        &self.first_use().spelling
    }

    fn iter_use_contexts(&self) -> impl Iterator<Item = &SymbolContext> {
        self.uses.iter().map(|symbol_use| &symbol_use.context)
    }

    fn is_declared(&self) -> bool {
        self.uses.iter().any(|symbol_use| symbol_use.is_declaration)
    }

    fn has_context(&self, context: &SymbolContext) -> bool {
        self.iter_use_contexts().contains(&context)
    }

    /// Returns whether the name is used in only one way, so that nothing confirms its spelling.
    fn is_spelling_unconfirmed(&self) -> bool {
        match self.first_use().context {
            SymbolContext::Successor { .. } => self
                .iter_use_contexts()
                .all(|context| matches!(context, SymbolContext::Successor { .. })),
            SymbolContext::RuleAction { .. } => self
                .iter_use_contexts()
                .all(|context| matches!(context, SymbolContext::RuleAction { .. })),
            SymbolContext::TransitionAction { .. } | SymbolContext::Percept => self.uses.len() == 1,
            SymbolContext::Other => false,
        }
    }

    fn is_used_as_misspelling_of(&self, similar: &Self) -> bool {
        if !self.is_spelling_unconfirmed() {
            return false;
        }
        match &self.first_use().context {
            // Two successors of one transition are meant to differ.
            SymbolContext::Successor { .. } => !self
                .iter_use_contexts()
                .any(|context| similar.has_context(context)),
            // An agent takes the similar action in this state, where τ does not list it.
            context @ SymbolContext::TransitionAction { state_name } => {
                let state_name = state_name.clone();
                similar.has_context(&SymbolContext::RuleAction { state_name })
                    && !similar.has_context(context)
            }
            SymbolContext::RuleAction { .. } | SymbolContext::Percept => true,
            SymbolContext::Other => false,
        }
    }
}

/// Returns the symbol of which `symbols[index]` is a misspelling.
fn find_intended_symbol<'a>(
    symbols: &[&'a SymbolUseGroup<'a>],
    typo_index: &TypoIndex,
    index: usize,
) -> Option<&'a SymbolUseGroup<'a>> {
    // Several similar names are a deliberate scheme, such as hht, hth and thh.
    let other_index = typo_index
        .find_likely_typo_indexes(index)
        .into_iter()
        .exactly_one()
        .ok()?;
    let is_pair = typo_index.find_likely_typo_indexes(other_index).len() == 1;
    let symbol = symbols[index];
    let other = symbols[other_index];
    let is_reported_at_other = other_index > index && other.is_used_as_misspelling_of(symbol);
    (is_pair && symbol.is_used_as_misspelling_of(other) && !is_reported_at_other).then_some(other)
}

/// If only agents use the action `symbol`, returns a similar action that τ lists. An agent seldom
/// means to take an action that τ never lists, so the test of similarity is looser.
fn find_similar_transition_action<'a>(
    symbols: &[&'a SymbolUseGroup<'a>],
    symbol: &SymbolUseGroup,
) -> Option<&'a SymbolUseGroup<'a>> {
    if !matches!(symbol.first_use().context, SymbolContext::RuleAction { .. }) {
        return None;
    }
    symbols.iter().copied().find(|other| {
        let is_in_transition = other
            .iter_use_contexts()
            .any(|context| matches!(context, SymbolContext::TransitionAction { .. }));
        is_in_transition && is_same_stem_or_anagram(symbol.spelling(), other.spelling())
    })
}

fn report_misspelling(symbol_use: &SymbolUse, intended: &str, reader: &mut TomlReader) {
    const LIST_STATES: &str =
        "give it a score, or list every state at the top, as in states = [\"e0\", \"e1\"]";
    const LIST_ACTIONS: &str = "list every action at the top, as in actions = [\"a0\", \"a1\"]";
    let name = &symbol_use.spelling;
    let (message, alternative_fix): (_, &str) = match symbol_use.context {
        SymbolContext::Successor { .. } => (
            format!("the outcome “{name}” has no transition, score or other use"),
            LIST_STATES,
        ),
        SymbolContext::RuleAction { .. } => (
            format!("no transition has the action “{name}”"),
            LIST_ACTIONS,
        ),
        SymbolContext::TransitionAction { .. } => (
            format!("the action “{name}” is used nowhere else"),
            LIST_ACTIONS,
        ),
        SymbolContext::Percept | SymbolContext::Other => (
            format!("the percept “{name}” is used nowhere else"),
            &format!("add it to a rule, or rename “{intended}”"),
        ),
    };
    let fix = format!("did you mean “{intended}”? If not, {alternative_fix}");
    reader.report_error(&symbol_use.span, message, fix);
}
