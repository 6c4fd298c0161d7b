//! Makes one error in a calculation, and writes out the result as a simulated learner's working.
//!
//! It shares no code with the tutor's own list of edits.

use agent_tutor::answer::{AnswerFormat, NumberKind};
use agent_tutor::calculation::{Calculation, GivenKind, Operator};
use agent_tutor::document::Text;
use agent_tutor::model::{Number, integer, ratio};
use agent_tutor::notation::MathFunction;
use agent_tutor::rng::SeededRng;
use itertools::Itertools;
use num_traits::{Signed, Zero};

pub const INJECTED_ERRORS: [&str; 8] = [
    "term-omitted",
    "term-repeated",
    "wrong-operand",
    "operands-swapped",
    "decimal-point",
    "sign",
    "intermediate-value",
    "arithmetic",
];

pub struct InjectedError {
    pub error: &'static str,
    /// The names of the items whose terms contain the error, outermost first.
    pub item_names: Vec<String>,
    /// The names of the other items, apart from any that has the same value as one of those.
    pub other_item_names: Vec<String>,
    /// The error leaves one number where a sum belongs, so it looks like a wrong number.
    pub looks_like_wrong_number: bool,
    pub calculation: Calculation,
    /// For a slip in the arithmetic, the right expression and the wrong result.
    pub false_line: Option<String>,
}

/// A node, with the position of each node on the way to it among its parent's operands.
#[derive(Clone)]
struct Site<'a> {
    node: &'a Calculation,
    parent_operator: Option<Operator>,
    sibling_count: usize,
    path: Vec<usize>,
    item_names: Vec<String>,
}

fn list_sites(root: &Calculation) -> Vec<Site<'_>> {
    let mut sites = Vec::new();
    let root_site = Site {
        node: root,
        parent_operator: None,
        sibling_count: 0,
        path: Vec::new(),
        item_names: Vec::new(),
    };
    collect_sites(root_site, &mut sites);
    sites
}

fn collect_sites<'a>(mut site: Site<'a>, sites: &mut Vec<Site<'a>>) {
    site.item_names
        .extend(site.node.item().map(|item| item.name.to_string()));
    sites.push(site.clone());
    for (position, operand) in site.node.operands().iter().enumerate() {
        let child = Site {
            node: operand,
            parent_operator: Some(site.node.operator()),
            sibling_count: site.node.operands().len() - 1,
            path: [&site.path[..], &[position]].concat(),
            item_names: site.item_names.clone(),
        };
        collect_sites(child, sites);
    }
}

/// Replaces the node at `path` with `replacements`, and keeps the names of its ancestors.
fn splice_nodes(
    root: &Calculation,
    path: &[usize],
    replacements: Vec<Calculation>,
) -> Option<Calculation> {
    let Some((&position, rest)) = path.split_first() else {
        return replacements.into_iter().exactly_one().ok();
    };
    let mut operands = root.operands().to_vec();
    if rest.is_empty() {
        operands.splice(position..=position, replacements);
    } else {
        operands[position] = splice_nodes(&operands[position], rest, replacements)?;
    }
    let rebuilt = Calculation::try_new(root.operator(), operands)?.with_label(root.label());
    Some(match root.item() {
        Some(item) => rebuilt.with_item(item.noun, &item.name),
        None => rebuilt,
    })
}

fn replace_value(root: &Calculation, site: &Site, value: Number) -> Option<Calculation> {
    let leaf = Calculation::constant(value).with_label(site.node.label());
    splice_nodes(root, &site.path, vec![leaf])
}

fn choose<T: Clone>(items: impl Iterator<Item = T>, rng: &mut SeededRng) -> Option<T> {
    let items = items.collect_vec();
    (!items.is_empty()).then(|| items[rng.random_index(items.len())].clone())
}

/// Returns `None` if `root` has no place for `error`, or if the error leaves its value unchanged.
pub fn inject_error(
    root: &Calculation,
    error: &'static str,
    rng: &mut SeededRng,
) -> Option<InjectedError> {
    let sites = list_sites(root);
    let site = choose(sites.iter().filter(|site| can_have_error(site, error)), rng)?;
    let node = site.node;
    let mut item_names = site.item_names.clone();
    let peers = sites.iter().filter(|peer| {
        peer.node.operator() == node.operator() && peer.node.value() != node.value()
    });
    let calculation = match error {
        "term-omitted" => splice_nodes(root, &site.path, Vec::new())?,
        "term-repeated" => splice_nodes(root, &site.path, vec![node.clone(); 2])?,
        "wrong-operand" => {
            let values = if node.operator() == Operator::Given(GivenKind::Probability) {
                vec![integer(1) - node.value()]
            } else {
                peers.map(|peer| peer.node.value().clone()).collect()
            };
            let confusables = node.confusables().iter().map(|other| other.value.clone());
            let values = values.into_iter().chain(confusables);
            replace_value(
                root,
                site,
                choose(values.filter(|value| !value.is_zero()), rng)?,
            )?
        }
        "operands-swapped" => {
            let peer = choose(peers, rng)?;
            item_names.extend_from_slice(&peer.item_names);
            let half_swapped = replace_value(root, site, peer.node.value().clone())?;
            replace_value(&half_swapped, peer, node.value().clone())?
        }
        "decimal-point" => {
            let scale = choose([ratio(1, 10), integer(10)].into_iter(), rng)?;
            replace_value(root, site, node.value() * scale)?
        }
        "arithmetic" => replace_value(root, site, miscalculate(node.value(), rng)?)?,
        "sign" if node.operator() == Operator::Negation => {
            splice_nodes(root, &site.path, node.operands().to_vec())?
        }
        "sign" => replace_value(root, site, -node.value())?,
        _ => node.clone(),
    };
    let false_line = (error == "arithmetic").then(|| format_false_line(site, &calculation));
    let other_item_names = list_other_item_names(&sites, &item_names);
    (calculation.value() != root.value()).then_some(InjectedError {
        error,
        item_names,
        other_item_names,
        looks_like_wrong_number: error == "term-omitted" && site.sibling_count == 1,
        calculation,
        false_line,
    })
}

/// Changes the last digit of `value`. Returns `None` if that happens to round it correctly.
fn miscalculate(value: &Number, rng: &mut SeededRng) -> Option<Number> {
    let wrong_value = value + integer(1 + rng.random_index(3)) / value.denom();
    let format = AnswerFormat::from_number_kind(NumberKind::Any);
    let response = format.parse(&format_value(&wrong_value)).ok()?;
    (!response.matches(&value.into())).then_some(wrong_value)
}

fn format_false_line(site: &Site, wrong_root: &Calculation) -> String {
    let positions = site.path.iter();
    let wrong_node = positions.fold(wrong_root, |node, &position| &node.operands()[position]);
    format!(
        "{} = {}",
        site.node.format_expression(),
        format_value(wrong_node.value())
    )
}

/// Terms can be typed in any order, so two with the same value cannot be told apart.
fn list_other_item_names(sites: &[Site], item_names: &[String]) -> Vec<String> {
    let items = sites
        .iter()
        .filter_map(|site| Some((site.node.item()?.name.to_string(), site.node.value())));
    let (own, others): (Vec<_>, Vec<_>) = items.partition(|(name, _)| item_names.contains(name));
    let (twins, distinct): (Vec<_>, Vec<_>) = others
        .into_iter()
        .partition(|(_, value)| own.iter().any(|(_, own_value)| own_value == value));
    let names = distinct.into_iter().map(|(name, _)| name);
    names
        .filter(|name| twins.iter().all(|(twin, _)| twin != name))
        .collect()
}

fn can_have_error(site: &Site, error: &str) -> bool {
    let node = site.node;
    let Some(parent_operator) = site.parent_operator else {
        return error == "arithmetic"
            && node.operands().len() > 1
            && node.operator() != Operator::Solution;
    };
    let is_given = matches!(node.operator(), Operator::Given(_));
    match error {
        "term-omitted" | "term-repeated" => {
            parent_operator == Operator::Sum
                && site.sibling_count > 0
                && node.operator() != Operator::Constant
        }
        "wrong-operand" => is_given,
        "operands-swapped" => {
            is_given && node.operator() != Operator::Given(GivenKind::Probability)
        }
        "decimal-point" => !node.has_unknown() && node.is_named() && !node.value().is_integer(),
        "sign" => node.operator() == Operator::Negation || (is_given && node.value().is_negative()),
        _ => node.is_named() && node.operands().len() > 1 && !node.has_unknown(),
    }
}

/// Writes `calculation` as working, in a random order and with random detail. Parts of `original`
/// that have no error may be given only as their values.
pub fn write_working(
    calculation: &Calculation,
    original: &Calculation,
    rng: &mut SeededRng,
) -> String {
    let mut writer = WorkingWriter {
        original,
        has_several_lines: rng.random_index(2) == 0,
        rng,
        lines: Vec::new(),
    };
    let value = format_value(calculation.value());
    let last_line = match (calculation.operator(), calculation.operands()) {
        (Operator::Solution, [left, right]) => {
            let unknown = left
                .iter_nodes()
                .find(|node| node.operator() == Operator::Unknown);
            let symbol = unknown.and_then(Calculation::symbol).unwrap();
            let [left, right] = [left, right].map(|side| writer.write_operand(side));
            format!("{left} = {right} so {symbol} = {value}")
        }
        _ => format!("{} = {value}", writer.write_operation(calculation)),
    };
    writer.lines.push(last_line);
    writer.lines.join("\n")
}

pub fn format_value(value: &Number) -> String {
    Text::from(value).to_string().replace('−', "-")
}

struct WorkingWriter<'a> {
    original: &'a Calculation,
    has_several_lines: bool,
    rng: &'a mut SeededRng,
    lines: Vec<String>,
}

impl WorkingWriter<'_> {
    fn write_operand(&mut self, node: &Calculation) -> String {
        let value = format_value(node.value());
        let is_result = node.is_named() && node.operands().len() > 1 && !node.has_unknown();
        let text =
            if is_result && self.original.contains_node(node) && self.rng.random_index(3) == 0 {
                value
            } else if is_result && self.has_several_lines {
                let expression = self.write_operation(node);
                self.lines.push(format!("{expression} = {value}"));
                value
            } else {
                self.write_operation(node)
            };
        if text.contains([' ', '-', '/', '^']) {
            format!("({text})")
        } else {
            text
        }
    }

    fn write_operation(&mut self, node: &Calculation) -> String {
        let operands = node.operands().iter();
        let operands = operands
            .map(|operand| self.write_operand(operand))
            .collect_vec();
        match node.operator() {
            Operator::Unknown => node.symbol().unwrap().into(),
            _ if operands.is_empty() => format_value(node.value()),
            Operator::Sum => self.rng.shuffle_items(operands).join(" + "),
            Operator::Product => self.rng.shuffle_items(operands).join(" * "),
            Operator::Negation => format!("-{}", operands[0]),
            Operator::Quotient => operands.join(" / "),
            Operator::Power => operands.join("^"),
            Operator::Function(MathFunction::Factorial) => format!("{}!", operands[0]),
            Operator::Function(function) => format!("{}({})", function.name(), operands.join(", ")),
            _ => format_value(node.value()),
        }
    }
}
